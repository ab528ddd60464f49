// Package sample keeps a few of a saved batch's trials in memory, to stand for
// the others while each is examined.
package sample

import (
	"sync"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Sample is a batch's first passed trial and its first three failed ones.
type Sample struct {
	// Trials loads them at its first call, as far as they can be read.
	Trials func() []windtunnel.Trial
}

// Of returns the sample of a batch.
func Of(b store.Batch) Sample {
	trials := b.Trials
	return Sample{sync.OnceValue(func() []windtunnel.Trial {
		var loaded []windtunnel.Trial
		room := map[windtunnel.Verdict]int{windtunnel.Pass: 1, windtunnel.Fail: 3}
		for _, s := range trials {
			if room[s.Verdict] == 0 {
				continue
			}
			if trial, err := store.Load(s.Path); err == nil { // Load reports the error to whoever needs this trial
				loaded = append(loaded, trial)
				room[s.Verdict]--
			}
		}
		return loaded
	})}
}

// Load is [store.Load], but does not read a trial of the sample again.
func (s Sample) Load(path string) (windtunnel.Trial, error) {
	for _, trial := range s.Trials() {
		if trial.Path == path {
			return trial, nil
		}
	}
	return store.Load(path)
}
