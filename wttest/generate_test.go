package wttest_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// trials returns all saved trials.
func (s subject) trials() (all []windtunnel.Trial) {
	s.t.Helper()
	l, err := disk.ListRuns(s.runs)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, path := range l.Traces {
		trial, err := store.Load(path)
		if err != nil {
			s.t.Fatal(err)
		}
		all = append(all, trial)
	}
	return all
}

// doorCodes runs a test with a runs folder of its own, and returns each trial's target by its number.
func doorCodes(t *testing.T, run, env string) (codes map[int]string, out string) {
	t.Helper()
	s := newSubject(t, strings.Fields(env)...)
	out, _ = s.test(run)
	codes = map[int]string{}
	for _, trial := range s.trials() {
		codes[trial.Trace.Trial] = trial.Score.Scenario.TargetFacts[0][0]
	}
	return codes, out
}

func TestGeneratedScenarios(t *testing.T) {
	t.Parallel()
	const strict, repeats = "WT_STRICT=1 ", "AGENT=repeats "
	checkShows(t, []showCase{
		{"an agent that repeats its last answer passes a fixed scenario", "TestFixedDoor", repeats, true, "4 traces, 1 rows", []string{"PASS: 4 of 4"}},
		{"and fails its generated twin", "TestFreshDoor", repeats, false, "4 traces, 1 rows", []string{"FAIL: 1 of 4", "rerun: ", " WT_SEED="}},
		{"which an honest one passes", "TestFreshDoor", strict, true, "4 traces, 1 rows", []string{"PASS: 4 of 4"}},

		{"0 is a seed", "TestFreshDoor", repeats + "WT_SEED=0", false, "", []string{" WT_SEED=0 go test"}},
		{"so is the largest", "TestFreshDoor", repeats + "WT_SEED=18446744073709551615", false, "4 traces", []string{" WT_SEED=18446744073709551615 go test"}},
		{"a negative number is not", "TestFreshDoor", "WT_SEED=-1", false, "0 traces", []string{"WT_SEED=", "a whole number from 0"}},
		{"nor is a word", "TestFreshDoor", "WT_SEED=lucky", false, "0 traces", []string{"a whole number from 0"}},
		{"randomness from elsewhere is warned of", "TestFreshDoor", strict + "EDIT=global", false, "", []string{"PASS: 4 of 4", "warning: unrepeatable"}},

		{"a self-test takes one draw", "TestFreshGate", strict, true, "", []string{"those of WT_SEED=", "2 references"}},
		{"that the seed chooses", "TestFreshGate", "WT_SEED=5", true, "", []string{"those of WT_SEED=5"}},
		{"and finds a gate that ignores its facts", "TestFreshGate", "EDIT=constant", false, "", []string{"POISON_PASSED", "rerun: ", " WT_SEED="}},
		{"a file is self-tested too", "TestFreshFiles", strict + "FILES=../windtunnel/scenariofile/testdata/fresh/generate.yaml", true, "", []string{"--- PASS: TestFreshFiles/invoice_warm"}},
		{"mutants come from one draw", "TestFreshMutants", "", true, "", []string{"those of WT_SEED=", "--- PASS: TestFreshMutants/"}},
		{"a matrix draws for each variant", "TestFreshMatrix", "", true, "8 traces, 2 rows", nil},
		{"a reliability is met", "TestFreshReliable", strict, true, "", []string{"meets the stated reliability"}},
		{"or missed", "TestFreshReliable", repeats, false, "", []string{"misses the stated reliability"}},
	})
}

func TestASeedGivesTheSameTrials(t *testing.T) {
	t.Parallel()
	want, _ := doorCodes(t, "TestFreshDoor", "WT_SEED=0 WT_TRIALS=16 WT_PARALLEL=1")
	got, _ := doorCodes(t, "TestFreshDoor", "WT_SEED=0 WT_TRIALS=16 WT_PARALLEL=8")
	if diff := cmp.Diff(want, got); diff != "" || len(want) != 16 || want[1] == want[2] {
		t.Errorf("got %v\n%s", want, diff)
	}
}

var seededRerun = regexp.MustCompile(`rerun: .*(WT_SEED=\d+) .*-run '([^']+)'`)

func TestTheRerunLineGivesTheTrialsFacts(t *testing.T) {
	t.Parallel()
	want, out := doorCodes(t, "TestFreshDoor", "AGENT=repeats")
	line := seededRerun.FindStringSubmatch(out)
	if line == nil {
		t.Fatal(out)
	}
	if got, _ := doorCodes(t, line[2], line[1]); len(got) != 1 || got[2] != want[2] {
		t.Errorf("%s gives %v, and the batch had %v", line[0], got, want)
	}
}

func TestARescoreDrawsEachTrialAgain(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t), t.TempDir()
	s.testIn(dir, "TestFreshDoor", "")
	rescore := func(env string) string { return s.testIn(dir, "TestFreshDoor", "WT_RESCORE=base "+env) }
	for _, env := range []string{"", "WT_SEED=5", "EDIT=forbid", "EDIT=constant"} {
		mustShow(t, rescore(env), "PASS: 4 of 4", "!warning")
	}
	mustShow(t, rescore("EDIT=shift"), "warning: other_facts: trial_01 ran with the target K-")
	mustShow(t, rescore("EDIT=shift WT_RESCORE_WRITE=1"), "its saved score stays", "warning: other_facts")
	mustShow(t, rescore("EDIT=global"), "INVALID: 0 of 4")
}

func TestARedoKeepsItsSeed(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t), t.TempDir()
	mustShow(t, s.testIn(dir, "TestFreshDoor", "AGENT=breaks"), "INVALID: 1 of 4", "redo: WT_REDO=base")
	mustShow(t, s.testIn(dir, "TestFreshDoor", "WT_REDO=base EDIT=shift"), "cannot be finished")
	mustShow(t, s.testIn(dir, "TestFreshDoor", "WT_REDO=base WT_SEED=5"), "PASS: 4 of 4", "so WT_SEED=5 does not apply")
	trials := s.trials()
	for _, trial := range trials {
		if *trial.Trace.Seed != *trials[0].Trace.Seed || trial.Trace.Draw != trial.Trace.Trial {
			t.Errorf("trial %d has draw %d of the seed %d", trial.Trace.Trial, trial.Trace.Draw, *trial.Trace.Seed)
		}
	}
}

func TestASweepKeepsToOneDraw(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	out, _ := s.test("TestFreshSweep/door_code_1/(tool_error|injected_instructions)")
	mustShow(t, out, "--- PASS: TestFreshSweep/door_code_1/tool_error")
	trials := s.trials()
	codes := map[string]bool{}
	for _, trial := range trials {
		if codes[regexp.MustCompile(`K-\d+`).FindString(trial.Trace.Answer())] = true; *trial.Trace.Seed != *trials[0].Trace.Seed {
			t.Errorf("%s has another seed", trial.Trace.Scenario)
		}
	}
	if delete(codes, ""); len(trials) != 3 || len(codes) != 1 {
		t.Errorf("%d trials have the codes %v\n%s", len(trials), codes, out)
	}
}

func TestTheRedoOfASweepKeepsItsDraw(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t), t.TempDir()
	s.testIn(dir, "TestFreshSweep/door_code_1/tool_error", "")
	mustShow(t, s.testIn(dir, "TestFreshSweep/door_code_1/(tool_error|empty_result)", "WT_REDO=base"), "--- PASS: TestFreshSweep/door_code_1/empty_result")
	trials := s.trials()
	for _, trial := range trials {
		if *trial.Trace.Seed != *trials[0].Trace.Seed {
			t.Errorf("%s has another seed", trial.Trace.Scenario)
		}
	}
}

func TestASuiteComparesAcrossSeeds(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t, "WT_TRIALS=10"), t.TempDir()
	mustShow(t, s.testIn(dir, "TestFreshSuite", ""), "there is no baseline yet")
	runs, err := store.Scan(s.runs)
	if err != nil {
		t.Fatal(err)
	}
	b, err := baseline.New(runs, "")
	if err == nil {
		_, err = b.Save(filepath.Join(dir, "baseline.json"))
	}
	if err != nil {
		t.Fatal(err)
	}
	mustShow(t, s.testIn(dir, "TestFreshSuite", ""), "--- PASS: TestFreshSuite/suite")
	mustShow(t, s.testIn(dir, "TestFreshSuite", "AGENT=repeats"), "--- FAIL: TestFreshSuite/suite")
}

func TestAReplayHasTheRecordedDraws(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		step := testkit.Calls("door_code", "{}")
		if last := r.Messages[len(r.Messages)-1]; last.Role == "tool" {
			step = windtunnel.Step{Text: "It is " + last.Content}
		}
		testkit.Says(step)(w, r)
	})
	s, dir := newSubject(t, "WT_RUNTIME=openai", "WT_MODEL=small", "OPENAI_BASE_URL="+provider.URL), t.TempDir()
	mustShow(t, s.testIn(dir, "TestFreshFromEnv", "WT_MODEL_MODE=record WT_TRIALS=3 WT_PARALLEL=3"), "recorded 3 trials")
	asked := len(provider.Requests())
	replay := func(run, env string) string { return s.testIn(dir, run, "WT_MODEL_MODE=replay "+env) }
	mustShow(t, replay("TestFreshFromEnv", ""), "PASS: 3 of 3", "!does not apply")
	mustShow(t, replay("TestFreshFromEnv", "WT_TRIALS=7"), "PASS: 7 of 7")
	mustShow(t, s.testIn(dir, "TestFreshFromEnv", "WT_RESCORE=openai-small"), "PASS: 7 of 7", "!warning")
	mustShow(t, replay("TestFreshFromEnv/trial_02", ""), "--- PASS: TestFreshFromEnv/trial_02")
	mustShow(t, replay("TestFreshFromEnv", "WT_SEED=5"), "PASS: 3 of 3", "so WT_SEED=5 does not apply")
	mustShow(t, replay("TestFreshFromEnv", "EDIT=shift"), "INVALID: 0 of 3")
	if len(provider.Requests()) != asked {
		t.Error("a replay reached the provider")
	}
}

func TestACommandIsShownEachDraw(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its lines are for a Unix shell")
	}
	t.Parallel()
	// The scripted model calls nothing, and says what it was told of the tools.
	provider := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		testkit.Says(windtunnel.Step{Text: r.Tools[0].Description})(w, r)
	})
	agent := "AS_AGENT=1 '" + newSubject(t).binary() + "'"
	for place, line := range map[string]string{"description": agent, "system": agent + ` && cat "$WT_SYSTEM_PROMPT_FILE"`} {
		s := newSubject(t, "CODE_IN="+place, "WT_TRIALS=3", "WT_PARALLEL=1", "WT_RUNTIME=command", "WT_COMMAND="+line, "OPENAI_BASE_URL="+provider.URL)
		out, _ := s.test("TestFreshFromEnv")
		mustShow(t, out, "PASS: 3 of 3")
	}
}
