package wttest

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// rescore scores a label's saved traces against today's scenario. The latest
// batch gives the subtests and the verdict, as it does in reports.
func rescore(t *testing.T, s windtunnel.Scenario, o Options, label string) windtunnel.Batch {
	t.Helper()
	p := newPlan(t, s, o)
	p.requireSelected(t)
	p.requireWellWritten(t)
	env := &envReader{}
	write := env.flag("WT_RESCORE_WRITE")
	batches, err := savedBatches(store.DefaultDir(), s.Name, label, p.options.Test)
	if err := errors.Join(append(env.errs, err)...); err != nil {
		fatalf(t, "%v", err)
	}
	logf(t, "%s: scoring the saved traces of %s; no agent runs", s.Name, label)
	for _, saved := range batches[:len(batches)-1] {
		b := rescoreBatch(t, s, saved, write)
		logf(t, "the batch of %s, which does not decide this test: %s", b.Started.Format(time.RFC3339), p.verdictLine(b))
	}
	latest := rescoreBatch(t, s, batches[len(batches)-1], write)
	for _, trial := range latest.Trials {
		trial.Trace.Bill = trial.Trace.Bill.Priced(p.settings.prices)
	}
	r := p.newReporter(latest.Planned)
	r.reportAll(t, latest.Trials)
	p.reportVerdict(t, latest, r.groups, p.driftWarnings(t, latest))
	return latest
}

func skipIfRescoring(t *testing.T, what string) {
	t.Helper()
	if getenv("WT_RESCORE") != "" {
		skipf(t, "%s runs the agent, which WT_RESCORE rules out", what)
	}
}

// rescoreBatch scores each trace of a batch that the store has put together.
func rescoreBatch(t *testing.T, s windtunnel.Scenario, saved store.Batch, write bool) windtunnel.Batch {
	start := time.Now()
	b := windtunnel.Batch{
		BatchRef: saved.BatchRef, Broken: saved.Broken, Scenario: s, Agent: saved.Agent, Label: saved.Label, Model: saved.Model, Source: saved.Source,
	}
	for i, summary := range slices.Concat(saved.Trials, saved.Unscored) {
		summary.Trial = cmp.Or(summary.Trial, i+1) // the files of other tools have no number
		trial, err := rescoreTrial(t, s, summary, write)
		if err != nil {
			fatalf(t, "%v", err)
		}
		b.Trials = append(b.Trials, trial)
		b.Count(trial.Score.Verdict)
	}
	slices.SortFunc(b.Trials, func(x, y windtunnel.Trial) int { return x.Trace.Trial - y.Trace.Trial })
	b.Verdict, b.Elapsed = b.Judge(), time.Since(start)
	return b
}

func rescoreTrial(t *testing.T, s windtunnel.Scenario, saved store.Summary, write bool) (trial windtunnel.Trial, err error) {
	if trial.Trace, err = store.LoadTrace(saved.Path); err != nil {
		return trial, err
	}
	trial.Path, trial.Trace.Trial = saved.Path, saved.Trial
	trial.Score, err = windtunnel.ScoreTrace(t.Context(), s, trial.Trace)
	if err == nil && saved.Verdict == windtunnel.Fail && trial.Score.Verdict == windtunnel.Pass && hasMaskedDeeds(trial.Trace) {
		trial.Trace.Broken = "it failed when it ran, and what failed it may be a credential that is masked in its trace; run the agent again"
		trial.Score, err = windtunnel.ScoreTrace(t.Context(), s, trial.Trace)
	}
	if err != nil || !write {
		return trial, err
	}
	// A changed prompt or a judge that is down is no reason to lose a sound score.
	if trial.Score.Verdict == windtunnel.Invalid && saved.Verdict != "" && saved.Verdict != windtunnel.Invalid {
		logf(t, "run %s is INVALID today, so its saved score stays", saved.RunID)
		return trial, nil
	}
	if otherFacts(s, trial) != "" {
		logf(t, "the seed of run %s gives other facts today, so its saved score stays", saved.RunID)
		return trial, nil
	}
	return trial, store.SaveScore(saved.Path, trial.Score)
}

// hasMaskedDeeds reports whether a credential was masked in what the agent said, sent or left behind.
func hasMaskedDeeds(t *windtunnel.Trace) bool {
	return slices.ContainsFunc(t.Warnings, func(w string) bool {
		return w == secret.MaskedAgentText || w == secret.MaskedCalls || w == secret.MaskedState
	})
}
