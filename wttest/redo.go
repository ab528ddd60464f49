package wttest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// chooseRedo readies the plan to finish the saved batch that WT_REDO asks for, and returns
// its trials that stay and its warnings. Whether the batch can be finished is for [windtunnel.Run] to say.
func (p *plan) chooseRedo(t *testing.T) (kept []windtunnel.Trial, warnings []string) {
	t.Helper()
	if p.settings.redo == "" {
		return nil, nil
	}
	must := func(err error) {
		if err != nil {
			fatalf(t, "WT_REDO=%s: %v", display.Name(getenv("WT_REDO")), err)
		}
	}
	if p.afterBatch != nil {
		must(fmt.Errorf("a recording needs a whole batch, so %s cannot be honoured", p.settings.modeSetting()))
	}
	runs, err := savedRuns(store.DefaultDir())
	must(err)
	latest := runs.Latest().Batches
	saved, found := p.savedUnder(latest, p.settings.redo)
	if !found {
		must(requireLabel(latest, getenv("WT_REDO")))
		p.redoUnsaved(t, latest)
		return nil, nil
	}
	earlier, err := saved.Load()
	must(err)
	kept = slices.DeleteFunc(slices.Clone(earlier.Trials), func(t windtunnel.Trial) bool { return t.Score.Verdict == windtunnel.Invalid })

	p.options.Redo, p.options.Label = &earlier, earlier.Label
	if !isSequential(p.scenario) {
		p.options.Trials = earlier.Planned
	}
	if started := saved.Started.Format(time.RFC3339); saved.Verdict == windtunnel.Invalid {
		logf(t, "finishing the batch of %s, which keeps its %s that passed or failed", started, display.Plural(len(kept), "trial"))
	} else {
		logf(t, "the batch of %s has nothing to redo, so its saved trials decide", started)
		p.options.Store = nil // the ledger has its row
	}
	return kept, redoneFailures(saved)
}

// redoneFailures warns of each INVALID trial that had also failed a gated layer, since a redo gives it a second chance.
func redoneFailures(b store.Batch) (warnings []string) {
	for _, trial := range slices.Concat(b.Replaced, b.Trials) {
		for _, layer := range []windtunnel.Layer{windtunnel.Outcome, windtunnel.Trajectory, windtunnel.Constraint} {
			if passed, judged := trial.Layer(layer); trial.Verdict == windtunnel.Invalid && judged && !passed && b.Scenario.Gates(layer) {
				warnings = append(warnings, fmt.Sprintf("redone_failure: %s was INVALID, but had also failed its %s, which no longer counts; see %s",
					trialName(b.Scenario, trial.Trial, b.Planned), layer, disk.FromModule(trial.Path)))
			}
		}
	}
	return warnings
}

// savedUnder finds the batch of the plan's scenario and test under a label.
func (p plan) savedUnder(latest []store.Batch, label string) (store.Batch, bool) {
	i := slices.IndexFunc(latest, func(b store.Batch) bool {
		return b.Scenario.Name == p.scenario.Name && b.Test == p.options.Test && b.Label == label
	})
	if i < 0 {
		return store.Batch{}, false
	}
	return latest[i], true
}

// requireLabel returns an error unless some batch has the label, or is a matrix's variant of it.
func requireLabel(latest []store.Batch, label string) error {
	var labels []string
	for _, b := range latest {
		if b.Label == label || strings.HasPrefix(b.Label, label+"-") {
			return nil
		}
		labels = append(labels, b.Label)
	}
	slices.Sort(labels)
	return fmt.Errorf("no saved batch has that label; the runs have: %s", cmp.Or(strings.Join(slices.Compact(labels), ", "), "none"))
}

// redoUnsaved deals with a test that has no batch to finish. It returns only if all its trials are to run.
func (p plan) redoUnsaved(t *testing.T, latest []store.Batch) {
	t.Helper()
	own := p.options.Label
	if own == p.settings.redo {
		logf(t, "no batch of this test was saved under %s, so none of its trials has run yet", display.Name(own))
		return
	}
	// If this very agent ran under the label, WT_LABEL must have named it, and would have named this test too.
	sameAgent := slices.ContainsFunc(latest, func(b store.Batch) bool {
		return b.Label == p.settings.redo && b.Agent == windtunnel.CapabilitiesOf(p.options.Runtime).Name && b.Model == p.options.Config.Model
	})
	ofMatrix := strings.HasPrefix(p.settings.redo, own+"-")
	if _, ranAsItself := p.savedUnder(latest, own); ranAsItself && (p.settings.Label != "" || ofMatrix || !sameAgent) {
		skipf(t, "this test runs under the label %s, and WT_REDO asks for another", display.Name(own))
	}
	fatalf(t, "WT_REDO=%s: this test saved no batch under that label, and its own is %s; to run it in full, set WT_LABEL as it was",
		display.Name(getenv("WT_REDO")), display.Name(own))
}

// redoLine offers the command that finishes an INVALID batch, on a line of its own, if that would save any trial.
func (p plan) redoLine(t *testing.T, b windtunnel.Batch) string {
	sound := b.Broken == "" || b.Stopped
	if b.Verdict != windtunnel.Invalid || !sound || b.Passed+b.Failed == 0 || b.Narrowed || b.Source != windtunnel.Live ||
		p.afterBatch != nil || getenv("WT_RESCORE") != "" {
		return ""
	}
	test := t.Name()
	if p.settings.inSuite { // without the suite, each failed trial would count
		test = test[:strings.LastIndex(test, "/")]
	}
	return "\nredo: " + display.Name(assignment("WT_REDO", b.Label)+" "+rerunLine(test))
}
