package report

import (
	"iter"
	"slices"

	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// mostPassing is about how many passing trials the page can open. All others always can.
const mostPassing = 1000

// A job is a trial to put in the page.
type job struct {
	opener
	trial store.Summary
}

// chooseTrials shares the passing trials out evenly, if there are too many.
func (v *view) chooseTrials() {
	each := mostPassing
	if v.Passed > mostPassing {
		each = max(1, mostPassing/len(v.Cells))
	}
	v.Opens = []string{}
	for _, l := range v.Labels {
		for _, r := range l.Scenarios {
			o, room := r.opener(v.Priced), each
			for _, t := range r.batch.Trials {
				if t.Verdict == windtunnel.Pass {
					if room--; room < 0 {
						v.LeftOut++
						continue
					}
					v.Opens = append(v.Opens, t.RunID)
				}
				v.jobs = append(v.jobs, job{o, t})
			}
		}
	}
}

// Details yields the chosen trials by run id, a few at a time, so that only those
// few are ever in memory, here and in the browser.
func (v *view) Details() iter.Seq[map[string]detail] {
	return func(yield func(map[string]detail) bool) {
		for chunk := range slices.Chunk(v.jobs, 256) {
			opened, byID := make([]detail, len(chunk)), map[string]detail{}
			routine.ForEach(len(chunk), func(i int) { opened[i] = chunk[i].open(chunk[i].trial) })
			for i, j := range chunk {
				byID[j.trial.RunID] = opened[i]
			}
			if clear(chunk); !yield(byID) {
				return
			}
		}
	}
}
