package wttest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// with returns the subject with further settings, and the same runs folder.
func (s subject) with(env string) subject {
	s.env = slices.Concat(s.env, strings.Fields(env))
	return s
}

func TestAStatedReliability(t *testing.T) {
	t.Parallel()
	checkShows(t, []showCase{
		{"trials run until it is met", "TestReliable", "PLAY=a=P", true, "14 traces, 1 rows, 0 unfinished",
			[]string{"up to 45 trials", "the 5 that were asked for do not apply", "PASS: 14 of 14 trials passed; that meets the stated reliability (accept 95%, reject 75%, risk 5%)", "!interval"}},
		{"a failure that is outweighed skips", "TestReliable", "PLAY=a=FP", true, "22 traces", []string{"--- SKIP: TestReliable/trial_01/outcome", "PASS_WITH_VARIANCE: 21 of 22"}},
		{"a poor agent is soon red", "TestReliable", "PLAY=a=F", false, "2 traces, 1 rows, 0 unfinished", []string{"--- FAIL: TestReliable/trial_02/outcome", "that misses"}},
		{"trials at once end alike", "TestReliable", "PLAY=a=P WT_PARALLEL=8", true, "14 traces", nil},
		{"an INVALID trial leaves it undecided", "TestReliable", "PLAY=a=PPI", false, "3 traces", []string{"undecided", "redo: "}},
		{"so does a budget", "TestReliable", "PLAY=a=P WT_TOKEN_BUDGET=500", false, "5 traces", []string{"INVALID", "undecided"}},
		{"one trial can be run again", "TestReliable/trial_30", "PLAY=a=F", false, "1 traces, 0 rows", []string{"trial_30/outcome"}},
		{"the verdict alone fails", "TestReliable/verdict", "PLAY=a=P", false, "0 traces", nil},
	})
}

func TestMoney(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(path, []byte(`{"heron": {"input_cost_per_token": 1e-3, "output_cost_per_token": 1e-3}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	priced := "PLAY=a=P,b=P WT_PRICES=" + path
	checkShows(t, []showCase{
		{"the verdict has the cost", "TestPlayed$", priced + " WT_MODEL=heron", true, "", []string{"10 out), $0.10\n", "50 out), $0.50\n"}},
		{"a price that is not known is not zero", "TestPlayed$", priced + " WT_MODEL=wren", true, "", []string{`cost unknown (no price for "wren")`, "!$0"}},
		{"without prices nothing is said of money", "TestPlayed$", "PLAY=a=P", true, "", []string{"!cost", "!$"}},
		{"one budget covers all scenarios", "TestPlayed$", priced + " WT_MODEL=heron WT_BUDGET_USD=0.7", false, "7 traces",
			[]string{"--- PASS: TestPlayed/a/verdict", "INVALID: 2 of 5", "$0.70 used, and WT_BUDGET_USD is 0.7"}},
		{"a budget stops at an unknown cost", "TestPlayed$", priced + " WT_MODEL=wren WT_BUDGET_USD=9", false, "1 traces", []string{"cannot be kept", `no price for "wren"`}},
		{"a budget needs prices", "TestPlayed$", "PLAY=a=P WT_BUDGET_USD=9", false, "0 traces", []string{"set WT_PRICES"}},
		{"bad values are named", "TestPlayed$", "PLAY=a=P WT_PRICES=none.json WT_BUDGET_USD=$5", false, "0 traces", []string{"WT_PRICES: ", "none.json", "WT_BUDGET_USD="}},
		{"a script is free", "TestUngated", priced + " WT_BUDGET_USD=0.01 WT_TRIALS=3", true, "3 traces", nil},
	})
}

func TestARedo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		run, first, second string
		green              bool
		saved              string
		shows              []string
	}{
		"runs only the INVALID trials": {"TestPlayed$", "PLAY=a=PIPIP,b=P", "PLAY=a=P,b=F", true, "12 traces, 3 rows, 0 unfinished",
			[]string{"keeps its 3 trials", "PASS: 5 of 5", "2 redone", "nothing to redo", "!warning", "--- PASS: TestPlayed/a/trial_01/outcome"}},
		"and those that never ran":         {"TestPlayed$", "PLAY=a=P,b=P WT_TOKEN_BUDGET=300", "PLAY=a=P,b=P", true, "10 traces, ", []string{"2 redone", "5 redone"}},
		"never a FAIL":                     {"TestPlayed$", "PLAY=a=PFIP", "PLAY=a=P", false, "6 traces", []string{"FAIL: 4 of 5", "--- FAIL: TestPlayed/a/trial_02/outcome"}},
		"nor a batch that failed":          {"TestPlayed$", "PLAY=a=PF", "PLAY=a=P", false, "5 traces, 1 rows", []string{"nothing to redo", "FAIL: 1 of 5"}},
		"can be INVALID again":             {"TestPlayed$", "PLAY=a=PI", "PLAY=a=PI", false, "9 traces", []string{"INVALID: 2 of 5", "redo: WT_REDO=v1 "}},
		"keeps the number of trials":       {"TestPlayed$", "PLAY=a=PIP", "PLAY=a=P WT_TRIALS=2", true, "6 traces", []string{"5 of 5"}},
		"goes on to a decision":            {"TestReliable", "PLAY=a=PPI", "PLAY=a=P", true, "15 traces", []string{"14 of 14", "12 redone"}},
		"runs a scenario that never began": {"TestPlayed$", "PLAY=a=P", "PLAY=a=F,b=P", true, "10 traces", []string{"none of its trials has run yet"}},
		"covers a matrix":                  {"TestPlayedMatrix", "PLAY=a=PIIP", "PLAY=a=P", true, "6 traces", nil},
		"or one of its variants":           {"TestPlayedMatrix", "PLAY=a=PIIP", "PLAY=a=P WT_REDO=v1-wren", true, "5 traces", []string{"!heron"}},

		"refuses to hide a failure":          {"TestJudgeDown", "PLAY=a=PFP DOWN=1", "PLAY=a=P", false, "5 traces", []string{"trial 2 is INVALID but had also failed"}},
		"but not for a judge's outage alone": {"TestJudgeDown", "PLAY=a=P DOWN=1", "PLAY=a=P", true, "10 traces", nil},
		"refuses the start of a label":       {"TestPlayed$", "PLAY=a=F WT_LABEL=v1-heron", "PLAY=a=F WT_LABEL=v1-heron", false, "5 traces", []string{"the runs have: v1-heron"}},
		"refuses another model":              {"TestPlayed$", "PLAY=a=PIP WT_MODEL=heron", "PLAY=a=P WT_MODEL=wren", false, "5 traces, 1 rows", []string{`the model "heron"`, "!trial_01"}},
		"refuses an unknown label":           {"TestPlayed$", "PLAY=a=PIP", "PLAY=a=P WT_REDO=v2", false, "5 traces", []string{"the runs have: v1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, "WT_LABEL=v1")
			s.with(c.first).test(c.run)
			out, green := s.with("WT_REDO=v1 " + c.second).test(c.run)
			if saved := s.saved(); green != c.green || !strings.HasPrefix(saved, c.saved) {
				t.Errorf("green: %v, want %v; saved %s, want %s\n%s", green, c.green, saved, c.saved, out)
			}
			mustShow(t, out, c.shows...)
		})
	}
}

func TestAFailedTrialCannotBeHiddenFromARedo(t *testing.T) {
	t.Parallel()
	s := newSubject(t, "WT_LABEL=v1")
	s.with("PLAY=a=FIP").test("TestPlayed$")
	redo := s.with("PLAY=a=P WT_REDO=v1")
	out, _ := redo.test("TestPlayed$/a/trial_02")
	mustShow(t, out, "--- FAIL: TestPlayed/a", "finishes whole batches")

	runs, err := store.Scan(s.runs)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(runs.Batches[0].Trials[0].Path); err != nil {
		t.Fatal(err)
	}
	out, _ = redo.test("TestPlayed$")
	mustShow(t, out, "--- FAIL: TestPlayed/a", "run it anew", "!trial_01")
}

func TestARedoTakesNoEarlierRunForTheOneThatWasCutShort(t *testing.T) {
	t.Parallel()
	s := newSubject(t, "WT_LABEL=v1")
	s.with("PLAY=a=P,b=P,c=P,d=P").test("TestPlayed$")
	s.with("PLAY=a=P,b=PIP,c=F,d=P").test("TestPlayed$", "-test.failfast")
	redo := s.with("PLAY=a=F,b=P,c=F,d=PIP WT_REDO=v1")
	redo.test("TestPlayed$/b") // this leaves no batch INVALID
	out, _ := redo.test("TestPlayed$")
	mustShow(t, out, "--- PASS: TestPlayed/a/verdict", "--- PASS: TestPlayed/b/verdict", "--- FAIL: TestPlayed/c/verdict", "never reached this test")

	// What a redo began is part of the same run, so the next one keeps all that is sound.
	out, _ = redo.with("PLAY=a=F,b=F,c=P,d=P").test("TestPlayed$")
	mustShow(t, out, "--- PASS: TestPlayed/a/verdict", "--- FAIL: TestPlayed/c/verdict", "--- PASS: TestPlayed/d/verdict", "!never reached")
}

func TestScenariosRunAtOnce(t *testing.T) {
	t.Parallel()
	checkShows(t, []showCase{
		{"if their agents are independent", "TestTogether", "WAIT_FOR=6", true, "6 traces, 6 rows", []string{"most at once: 6, returned: fedcba", "--- PASS: TestTogether/c/trial_01/outcome"}},
		{"within WT_PARALLEL", "TestTogether", "WAIT_FOR=2 WT_PARALLEL=2", true, "", []string{"most at once: 2,"}},
		{"which can keep them in turn", "TestTogether", "WT_PARALLEL=1", true, "", []string{"most at once: 1,"}},
		{"not if the agent may have a memory", "TestTogether", "SHARED=1", true, "", []string{"most at once: 1,"}},
		{"unless that is asked for", "TestTogether", "SHARED=1 WAIT_FOR=3 WT_PARALLEL=3", true, "", []string{"most at once: 3,"}},
		{"nor with a probe", "TestTogether", "PROBE=1", true, "", []string{"most at once: 1,"}},
		{"-run chooses among them", "TestTogether/^[be]$", "WAIT_FOR=2", true, "2 traces", []string{"returned: eb"}},
	})
}

func TestASuite(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "baseline.json")
	first := newSubject(t, "BASELINE="+path, "PLAY=a=P,b=PFP,c=P")
	out, _ := first.test("TestSuite")
	mustShow(t, out, "--- FAIL: TestSuite/suite", "no baseline yet", "go tool wtgen baseline --runs ")
	runs, err := store.Scan(first.runs)
	if err != nil {
		t.Fatal(err)
	}
	b, err := baseline.New(runs, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := b.Save(path); err != nil {
		t.Fatal(err)
	}
	play := "BASELINE=" + path + " PLAY="
	checkShows(t, []showCase{
		{"shows a failure, and passes", "TestSuite", play + "a=PFP,b=P,c=P", true, "15 traces, 3 rows",
			[]string{"--- SKIP: TestSuite/a/trial_02/outcome", `the suite decides`, `does not state "hello"`, "--- PASS: TestSuite/suite", "cannot tell", "!--- FAIL"}},
		{"fails for a collapse", "TestSuite", play + "a=F,b=P,c=P", false, "", []string{"--- FAIL: TestSuite/suite", "a fell from 5/5 to 0/5"}},
		{"for a scenario that left the list", "TestSuite", play + "a=P,b=P", false, "", []string{"c is missing"}},
		{"for an INVALID trial", "TestSuite", play + "a=PIP,b=P,c=P", false, "", []string{"a is INVALID", "redo: ", "-run '^TestSuite$'\n"}},
		{"and under its floor", "TestSuite", play + "a=PFP,b=P,c=P LEAST=0.95", false, "", []string{"95% must"}},
		{"lists a new scenario", "TestSuite", play + "a=P,b=P,c=P,d=PF", true, "", []string{"d: 1/5"}},
		{"misses none that a filter leaves out", "TestSuite", play + "a=P,b=P,c=P WT_SCENARIO=a,b", true, "10 traces", []string{"of 2 scenarios"}},
		{"or that -run does", "TestSuite/^(a|suite)$", play + "a=PFP,b=P,c=P", true, "5 traces", []string{"of 1 scenario "}},
		{"excuses nothing if it is left out itself", "TestSuite/^a$", play + "a=PFP,b=P,c=P", false, "", []string{"every trial must pass"}},
		{"cannot pass alone", "TestSuite/suite", play + "a=P,b=P,c=P", false, "0 traces", []string{"left out every scenario"}},
		{"nor on some of the trials", "TestSuite/./(trial_01|verdict)", play + "a=P,b=P,c=P", false, "", []string{"needs them all"}},
		{"misses a scenario under a new name too", "TestRenamedSuite", play + "a=P,b=P", false, "", []string{"c is missing", "of 2 scenarios"}},
		{"spends nothing if the baseline is damaged", "TestSuite", "PLAY=a=P BASELINE=noisy_test.go", false, "0 traces", []string{"cannot be read as a baseline"}},
		{"or its floor is wrong", "TestSuite", play + "a=P LEAST=90", false, "0 traces", []string{"a share from 0 to 1"}},
	})
}
