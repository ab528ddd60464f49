package wttest

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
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
	write := read(env, "WT_RESCORE_WRITE", "1 or 0", func(s string) (bool, bool) {
		v, err := strconv.ParseBool(s)
		return v, err == nil
	})
	batches, err := savedBatches(store.DefaultDir(), s.Name, label, p.run.Test)
	if err := errors.Join(append(env.errs, err)...); err != nil {
		fatalf(t, "%v", err)
	}
	logf(t, "%s: scoring the saved traces of %s; no agent runs", s.Name, label)
	for i := range batches {
		b := &batches[i]
		start := time.Now()
		b.Scenario = s
		for j := range b.Trials {
			if err := rescoreTrial(t, s, &b.Trials[j], write); err != nil {
				fatalf(t, "%v", err)
			}
			b.Count(b.Trials[j].Score.Verdict)
		}
		if b.Verdict, b.Elapsed = b.Decide(b.Planned, s.MinPassRate), time.Since(start); b.Broken != "" {
			b.Verdict = windtunnel.Invalid
		}
		if i < len(batches)-1 {
			logf(t, "the batch of %s, which does not decide this test: %s", b.Started.Format(time.RFC3339), verdictLine(*b))
		}
	}
	latest := batches[len(batches)-1]
	r := &reporter{s: s, planned: latest.Planned}
	for _, trial := range latest.Trials {
		t.Run(display.TrialName(trial.Trace.Trial, latest.Planned), func(t *testing.T) { r.report(t, trial) })
	}
	reportVerdict(t, latest)
	return latest
}

func skipIfRescoring(t *testing.T, what string) {
	t.Helper()
	if getenv("WT_RESCORE") != "" {
		skipf(t, "%s runs the agent, which WT_RESCORE rules out", what)
	}
}

func rescoreTrial(t *testing.T, s windtunnel.Scenario, trial *windtunnel.Trial, write bool) error {
	score, err := windtunnel.ScoreTrace(t.Context(), s, trial.Trace)
	if err != nil {
		return err
	}
	// A changed prompt or a judge that is down is no reason to lose a sound score.
	keep := score.Verdict == windtunnel.Invalid && trial.Score.Verdict != windtunnel.Invalid
	if trial.Score = score; !write {
		return nil
	}
	if keep {
		logf(t, "run %s is INVALID today, so its saved score stays", trial.Trace.RunID)
		return nil
	}
	return store.SaveScore(trial.Path, score)
}
