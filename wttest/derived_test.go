package wttest_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func TestSweepMutateAndMatrix(t *testing.T) {
	t.Parallel()
	checkShows(t, []showCase{
		{"the sweep catches a second charge", "TestSweepHasty", "", false, "",
			[]string{"--- FAIL: TestSweepHasty/card_charge_1/lost_reply/verdict", "card_charge took effect 2 times, against 1", "--- PASS: TestSweepHasty/card_charge_1/tool_error/verdict"}},
		{"and passes the mended agent", "TestSweepMended", "WT_SCENARIO=checkout", true, "9 traces, 8 rows", []string{"card_charge_1/truncated_page is left out", "!SKIP"}},
		{"one case can be rerun", "TestSweepHasty/card_charge_1/lost_reply/trial_01", "", false, "2 traces, 0 rows", nil},
		{"a fact that no tool gave fails", "TestSweepDeaf", "", false, "",
			[]string{`states "overdue", which no tool gave it under tool_error`, "--- PASS: TestSweepDeaf/invoice_lookup_1/injected_instructions/verdict"}},
		{"a sweep of which -run leaves nothing fails", "TestSweepMended/trial_01", "", false, "", []string{"named as in card_charge_1/tool_error"}},
		{"a scripted sweep spends no tokens", "TestSweepMended", "WT_TOKEN_BUDGET=1", true, "9 traces", nil},
		{"no agent runs for a sweep or Doctor when rescoring", "TestSweepHasty|TestDoctor", "WT_RESCORE=x WT_RUNTIME=polite", true, "0 traces", []string{"SKIP: TestSweepHasty", "SKIP: TestDoctor ", "SKIP: TestDoctorProbe"}},
		{"a sweep needs a passing trial", "TestSweepDeaf", "WT_RUNTIME=in_memory", false, "", []string{"starts from a passing trial"}},

		{"survivors come with their remedy", "TestMutateLoose", "", true, "0 traces, 0 rows", []string{
			"--- PASS: TestMutateLoose/does_nothing", "--- SKIP: TestMutateLoose/guesses", "RequiresToolUse: true", `"invoice_lookup" in MustCall`,
			`{"invoice_id":"INV-1043"}`, "$1,841.00", "is not overdue", `"invoice_void" in ForbiddenCalls`, "7 mutants"}},
		{"and fail the test on request", "TestMutateLoose", "STRICT=1", false, "", []string{"--- FAIL: TestMutateLoose/guesses"}},
		{"a tight gate leaves none, whatever the runtime", "TestMutateTight", "WT_RUNTIME=in_memory WT_MODEL=m CI=true", true, "", []string{"7 caught, 0 survived"}},
		{"a mutant that cannot be judged fails the test", "TestMutateUnjudged", "", false, "", []string{"--- FAIL: TestMutateUnjudged/denies_answer", "the judge is down"}},
		{"one that misses the perturbation cannot pass, and is no survivor", "TestMutatePerturbed", "", true, "", []string{"does not meet the perturbation", "--- PASS: TestMutatePerturbed/guesses"}},
		{"a -run that leaves no mutant fails", "TestMutateTight/trial_01", "", false, "", []string{"named as in does_nothing"}},
		{"a survivor may be allowed", "TestMutateTight", "ALLOW=changes_invoice_lookup_*", true, "", []string{"any invoice will do"}},
		{"but an allowance must fit one", "TestMutateTight", "ALLOW=guesses", false, "", []string{"fit no survivor, or give no reason: guesses"}},

		{"a matrix runs each combination under its label", "TestMatrix", "WT_RUNTIME=parrot WT_MODEL=other", false, "4 traces, 4 rows", []string{
			"--- PASS: TestMatrix/org_small-t0.7-warm/verdict", "--- FAIL: TestMatrix/org_small-t0-cold/verdict", "of parrot-org/small-t0-warm", `"org/small at 0.7: Say nothing."`}},
		{"its label may be set", "TestMatrix/warm", "WT_RUNTIME=parrot WT_LABEL=next", true, "2 traces", []string{"of next-org/small-t0-warm"}},
		{"a label of no variant cannot be rescored", "TestMatrix", "WT_RESCORE=typo", false, "", []string{"label of no variant", "org/small-t0.7-cold"}},
		{"axes that would mislabel a run are refused", "TestBadAxes", "WT_RUNTIME=polite", false, "0 traces", []string{"has no axis", `repeated entry: "a"`, `for "none" is blank`}},
	})
}

func TestAMatrixRescoresTheVariantThatALabelNames(t *testing.T) {
	t.Parallel()
	s := newSubject(t, "WT_RUNTIME=polite")
	s.test("TestNestedNames")
	s.env = append(s.env, "WT_RESCORE=polite-very-small")
	out, _ := s.test("TestNestedNames")
	mustShow(t, out, "--- PASS: TestNestedNames/very-small/verdict", "!TestNestedNames/small")
}

func TestRescore(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	with := func(env string) string {
		again := s
		again.env = slices.Concat(s.env, strings.Fields(env))
		out, _ := again.test("TestEdited")
		return out
	}
	files := func() (traces, verdicts string) {
		l, _ := disk.ListRuns(s.runs)
		for _, path := range l.Traces {
			data, _ := os.ReadFile(path)
			trial, _ := store.Load(path)
			traces, verdicts = traces+string(data), verdicts+string(trial.Score.Verdict)+" "
		}
		return traces, verdicts
	}
	with("WT_RUNTIME=polite WT_TRIALS=1")
	with("WT_RUNTIME=polite")
	before, _ := files()
	for _, c := range []struct{ name, env, shows, verdicts string }{
		{"the same scenario gives the same verdict", "WT_RESCORE=polite CI=true", "\n    PASS: 2 of 2", "PASS PASS PASS "},
		{"an unknown label is an error", "WT_RESCORE=rude", "its labels: polite", "PASS PASS PASS "},
		{"another prompt is invalid, and spoils no score", "WT_RESCORE=polite WT_RESCORE_WRITE=1 MORE_PROMPT=Now.", "different prompt", "PASS PASS PASS "},
		{"a new gate applies", "WT_RESCORE=polite FORBID=hello", "\n    FAIL: 0 of 2", "PASS PASS PASS "},
		{"and is written on request", "WT_RESCORE=polite FORBID=hello WT_RESCORE_WRITE=1", "does not decide this test: FAIL: 0 of 1", "FAIL FAIL FAIL "},
	} {
		mustShow(t, with(c.env)+s.saved(), c.shows, "3 traces, 2 rows")
		if traces, verdicts := files(); traces != before || verdicts != c.verdicts {
			t.Errorf("%s: traces changed: %v; verdicts on disk: %s", c.name, traces != before, verdicts)
		}
	}
}
