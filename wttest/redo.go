package wttest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/wttest/internal/sweep"
)

// chooseRedo readies the plan to finish the saved batch that WT_REDO asks for, and returns
// its trials that stay. Whether the batch can be finished is for [windtunnel.Run] to say.
func (p *plan) chooseRedo(t *testing.T) (kept []windtunnel.Trial) {
	t.Helper()
	if p.settings.redo == "" {
		return nil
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
	labelled, err := withLabel(latest, getenv("WT_REDO"))
	must(err)
	cut, began := lastCutShort(labelled)
	p.options.Invocation = cmp.Or(cut, invocation) // what runs now is part of that run
	saved, found := p.savedUnder(latest, p.settings.redo)
	if !found {
		p.redoUnsaved(t, latest)
		return nil
	}
	if saved.Verdict != windtunnel.Invalid && saved.Started.Before(began) {
		logf(t, "the run that is being finished never reached this test, whose saved batch is older, so all its trials run")
		p.options.Label = saved.Label
		return nil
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
	return kept
}

// withSeedOfSavedSweep returns the plan with the seed of the sweep that WT_REDO
// is finishing, so that its cases are made of the same draw as before.
func (p plan) withSeedOfSavedSweep() plan {
	if p.settings.redo == "" || p.scenario.Generator == nil {
		return p
	}
	runs, _ := savedRuns(store.DefaultDir()) // chooseRedo reports an error
	var latest store.Batch
	for _, b := range runs.Latest().Batches {
		ofSweep := strings.HasPrefix(b.Test, p.options.Test+"/") && sweep.BaseName(b.Scenario) == p.scenario.Name
		if ofSweep && b.Label == p.settings.redo && len(b.Trials) > 0 && b.Started.After(latest.Started) {
			latest = b
		}
	}
	if len(latest.Trials) > 0 {
		if trace, err := store.LoadTrace(latest.Trials[0].Path); err == nil {
			p.options.Seed = cmp.Or(trace.Seed, p.options.Seed)
		}
	}
	return p
}

// lastCutShort returns the id and the start of the go test command that a redo is finishing:
// the latest one with a batch that is INVALID or was already redone.
func lastCutShort(batches []store.Batch) (invocation string, began time.Time) {
	first := map[string]time.Time{}
	for _, b := range batches {
		if earliest, ok := first[b.Invocation]; !ok || b.Started.Before(earliest) {
			first[b.Invocation] = b.Started
		}
	}
	for _, b := range batches {
		cut := b.Verdict == windtunnel.Invalid || slices.ContainsFunc(b.Trials, func(s store.Summary) bool { return s.Redo })
		if cut && b.Invocation != "" && first[b.Invocation].After(began) {
			invocation, began = b.Invocation, first[b.Invocation]
		}
	}
	return invocation, began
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

// withLabel returns the batches that have the label, or are a matrix's variants of it. It is an error if there is none.
func withLabel(latest []store.Batch, label string) (batches []store.Batch, err error) {
	var others []string
	for _, b := range latest {
		if variant, ok := strings.CutPrefix(b.Label, label+"-"); b.Label == label || ok && isVariant(b.Test, variant) {
			batches = append(batches, b)
		}
		others = append(others, b.Label)
	}
	if slices.Sort(others); len(batches) == 0 {
		err = fmt.Errorf("no saved batch has that label; the runs have: %s", cmp.Or(strings.Join(slices.Compact(others), ", "), "none"))
	}
	return batches, err
}

// isVariant reports whether a test is the subtest of a matrix's variant. go test writes a space in a name as an underscore.
func isVariant(test, variant string) bool {
	return strings.HasSuffix(test, "/"+strings.ReplaceAll(subtestName(variant), " ", "_"))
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
	ofMatrix := strings.HasPrefix(p.settings.redo, own+"-") // the label is of a matrix's variant, and this is a plain test beside it
	if _, ranAsItself := p.savedUnder(latest, own); ranAsItself && (p.settings.Label != "" || ofMatrix || !sameAgent) {
		skipf(t, "this test runs under the label %s, and WT_REDO asks for another", display.Name(own))
	}
	fatalf(t, "WT_REDO=%s: this test saved no batch under that label, and its own is %s; to run it in full, set WT_LABEL as it was",
		display.Name(getenv("WT_REDO")), display.Name(own))
}

// redoLine offers the command that finishes an INVALID batch, on a line of its own, if that would save any trial.
func (p plan) redoLine(t *testing.T, b windtunnel.Batch) string {
	hidesFailure := func(trial windtunnel.Trial) bool {
		return trial.Score.Verdict == windtunnel.Invalid && slices.ContainsFunc([]windtunnel.Layer{windtunnel.Outcome, windtunnel.Trajectory, windtunnel.Constraint}, trial.Score.Against)
	}
	sound := (b.Broken == "" || b.Stopped) && !slices.ContainsFunc(b.Trials, hidesFailure)
	if b.Verdict != windtunnel.Invalid || !sound || b.Passed+b.Failed == 0 || b.Narrowed || b.Source != windtunnel.Live ||
		p.afterBatch != nil || getenv("WT_RESCORE") != "" {
		return ""
	}
	test := t.Name()
	if p.settings.inSuite { // without the suite, each failed trial would count
		test = parentTest(test)
	}
	return "\nredo: " + display.Name(assignment("WT_REDO", b.Label)+" "+rerunLine(test, nil))
}
