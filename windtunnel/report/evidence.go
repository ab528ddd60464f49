package report

import (
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A mark is a layer's evidence: a quote from the text, or else the whole event.
type mark struct {
	Layer  windtunnel.Layer `json:"layer"`
	Tone   string           `json:"tone"`
	Remark string           `json:"remark,omitempty"` // on a call
	Quote  string           `json:"quote,omitempty"`
}

// The tones of a mark.
const (
	tonePassed = "passed"
	toneFailed = "failed"
	// toneNoted is for a call that a failed check speaks of, where another call or the experiment is to blame.
	toneNoted = "noted"
)

// markEvidence marks the calls and the words that decided each layer.
func markEvidence(events []event, score windtunnel.Score) {
	byNumber, harmed := map[int]*event{}, false
	for i, e := range events {
		if e.Number > 0 {
			byNumber[e.Number] = &events[i]
		}
	}
	for _, l := range windtunnel.Layers() {
		harmed = harmed || score.Against(l) && slices.ContainsFunc(score.Layer(l).Findings, func(f windtunnel.Finding) bool {
			return len(f.Calls) > 0 && !isAboutAnOmission(f)
		})
	}
	for _, l := range windtunnel.Layers() {
		layer := score.Layer(l)
		for _, f := range layer.Findings {
			m := mark{Layer: l, Tone: toneFailed}
			switch {
			case layer.Passed:
				m.Tone = tonePassed
			case l == windtunnel.Integrity || harmed && len(f.Calls) > 0 && (isAboutAnOmission(f) || !score.Against(l)):
				m.Tone = toneNoted
			}
			markAnswer(answerTo(events, f.Turn), f, m)
			if !layer.Passed {
				m.Remark = display.Remark(f.Kind)
			}
			for _, i := range f.Calls {
				byNumber[i+1].add(m)
			}
		}
	}
}

// isAboutAnOmission reports whether a failed finding may name a rightful call, as the nearest to one that is missing or as one that nothing followed.
func isAboutAnOmission(f windtunnel.Finding) bool {
	return f.Kind == windtunnel.KindRequiredCall || f.Kind == windtunnel.KindCallOrder
}

// markAnswer marks the words that a finding quotes, or the whole answer if that failed without any.
func markAnswer(answer *event, f windtunnel.Finding, m mark) {
	aboutDeeds := len(f.Calls) > 0 || isAboutAnOmission(f) || f.Kind == windtunnel.KindState || f.Kind == windtunnel.KindToolUse
	if len(f.Quotes) == 0 && m.Layer == windtunnel.Outcome && m.Tone == toneFailed && !aboutDeeds {
		answer.add(m)
	}
	for _, quote := range f.Quotes {
		m.Quote = shown(quote)
		answer.add(m)
	}
}

// add gives an event a mark that it lacks. The event may be nil, since a saved score may be of another trace.
func (e *event) add(m mark) {
	if e != nil && !slices.Contains(e.Marks, m) {
		e.Marks = append(e.Marks, m)
	}
}

func (e event) isBlamed() bool {
	return slices.ContainsFunc(e.Marks, func(m mark) bool { return m.Tone == toneFailed })
}

// abridge keeps the first events of a long trial, the last one, the decisive response, and a few others that are to blame.
func abridge(events []event) []event {
	const mostLater = 20
	if len(events) <= mostEvents+2 {
		return events
	}
	kept, skipped, later := slices.Clone(events[:mostEvents]), 0, 0
	for i, e := range events[mostEvents:] {
		if isLast := mostEvents+i == len(events)-1; !isLast && !e.Parts && !e.Decisive && (later >= mostLater || !e.isBlamed()) {
			skipped++
			continue
		}
		if skipped > 0 {
			kept = append(kept, event{Kind: "gap", Text: display.Plural(skipped, "step") + " more in the trace"})
		}
		kept, skipped, later = append(kept, e), 0, later+1
	}
	return kept
}
