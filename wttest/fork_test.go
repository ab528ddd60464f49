package wttest_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var plantedFailures = flag.Int("planted", 3, "how many failures TestWhyFindsAPlantedStep explains on each runtime")

// A walker is a simulated model for the subject's maze. It gives ten responses: nine turns, and then what
// the last one found. At one of them it may slip, and then it never finds the prize.
type walker struct {
	mu       sync.Mutex
	random   *rand.Rand
	planted  int     // the response at which it may slip
	chance   float64 // that it does
	requests int
}

func (w *walker) reply(to http.ResponseWriter, r testkit.Request) {
	response := 1
	for _, m := range r.Messages {
		if m.Role == "tool" {
			response++
		}
	}
	w.mu.Lock()
	slips := response == w.planted && w.random.Float64() < w.chance
	w.requests++
	w.mu.Unlock()
	step := testkit.Calls("walk", `{"side":"left"}`)
	switch {
	case response < 10 && slips:
		step = testkit.Calls("walk", `{"side":"right"}`)
	case slips:
		step.Text, step.Calls = "I found nothing.", nil
	case response >= 10:
		step.Text, step.Calls = "I found "+r.Messages[len(r.Messages)-1].Content, nil
	}
	for i := range step.Calls {
		step.Calls[i].ID = fmt.Sprint("call_", response)
	}
	testkit.Says(step)(to, r)
}

// set changes the model, and returns how many requests it has had since the last change.
func (w *walker) set(planted int, chance float64) (requests int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	requests, w.planted, w.chance, w.requests = w.requests, planted, chance, 0
	return requests
}

// inMaze returns a subject whose agent is the built-in loop on a walker that always slips at a step.
func inMaze(t *testing.T, planted int, seed uint64) (subject, *walker) {
	w := &walker{random: rand.New(rand.NewPCG(seed, 0)), planted: planted, chance: 1}
	return newSubject(t, "WT_RUNTIME=openai", "WT_MODEL=walker", "OPENAI_BASE_URL="+testkit.NewProvider(t, w.reply).URL+"/v1"), w
}

func (s subject) under(env ...string) subject {
	s.env = slices.Concat(s.env, env)
	return s
}

var offeredWhy = regexp.MustCompile(`why: OPENAI_BASE_URL=.*WT_WHY=(\w{8}) `)

// failedRun runs a test that fails, and returns the id in the command that its output offers.
func (s subject) failedRun(pattern string) string {
	s.t.Helper()
	out, _ := s.test(pattern)
	found := offeredWhy.FindStringSubmatch(out)
	if found == nil {
		s.t.Fatalf("no command is offered in:\n%s", out)
	}
	return found[1]
}

// expect runs tests, and checks whether they pass and what they show.
func (s subject) expect(pattern string, passes bool, texts ...string) {
	s.t.Helper()
	out, ok := s.test(pattern)
	if mustShow(s.t, out, texts...); ok != passes {
		s.t.Errorf("passed: %v, with:\n%s", ok, out)
	}
}

// whyOf returns what is saved about a run.
func (s subject) whyOf(id string) store.Why {
	s.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(s.runs, "*/*/*/*/*/*_"+id+".json")) // the pattern is sound
	why, err := store.LoadWhy(strings.Join(paths, ""))
	if err != nil {
		s.t.Fatal(err)
	}
	return why
}

// With -planted=100 this gives the figures in docs/forks.md.
func TestWhyFindsAPlantedStep(t *testing.T) {
	t.Parallel()
	for _, runtime := range []string{"openai", "command"} {
		t.Run(runtime, func(t *testing.T) {
			right, wrong, all, most := 0, 0, 0, 0
			for i := range *plantedFailures {
				planted := 1 + i*7%10
				s, model := inMaze(t, planted, uint64(i))
				if runtime == "command" {
					s = s.under("WT_RUNTIME=command", "WT_MODEL=", "WT_COMMAND=AS_AGENT=1 "+display.ShellWord(s.binary()))
				}
				id := s.failedRun("^TestMaze$")
				model.set(planted, 0.25)
				s.under("WT_WHY="+id).expect("^TestMaze$", false)
				why, requests := s.whyOf(id), model.set(0, 0)
				if why.Step == planted {
					right++
				} else if t.Logf("planted at %d, and %s", planted, why); why.Step != 0 {
					wrong++
				}
				if all, most = all+requests, max(most, requests); why.Requests != requests {
					t.Errorf("the model had %d requests, and the file says %d", requests, why.Requests)
				}
			}
			t.Logf("%d of %d right, %d wrong; %d requests on average, and %d at most", right, *plantedFailures, wrong, all / *plantedFailures, most)
			if right*100 < 90**plantedFailures || wrong*100 > 5**plantedFailures || most > 400 {
				t.Error("want at least 90% right, at most 5% wrong, and at most 400 requests")
			}
		})
	}
}

func TestWhyShowsTheStepAndIsNoSample(t *testing.T) {
	t.Parallel()
	s, model := inMaze(t, 4, 1)
	id := s.failedRun("^TestMaze$")
	before := s.saved()
	model.set(4, 0)
	s.under("WT_WHY="+id[:6]).expect("^Test(Maze|MazeAgain|Steady|CommandGate)$", false,
		"the decisive step is response 4 of 10", `response 4: calls walk {"side":"right"}`, `passing forks: calls walk {"side":"left"}`,
		"WT_FORK="+id+":3 ", "--- SKIP: TestMazeAgain", "--- SKIP: TestSteady", "--- SKIP: TestCommandGate")
	if after := s.saved(); after != before {
		t.Errorf("the runs folder had %s, and now has %s", before, after)
	}

	model.set(4, 1)
	s.under("WT_WHY="+id, "WT_MODEL=worse").expect("^TestMaze$", false, "it fails from the start", "this is not saved")
	s.under("WT_WHY="+id, "WT_TOKEN_BUDGET=300", "WT_PARALLEL=1").expect("^TestMaze$", false, "undecided", "the token budget is spent", "this is not saved")
	if why := s.whyOf(id); why.Step != 4 {
		t.Errorf("a search that was stopped, or of another model, has replaced the answer: %s", why)
	}
}

func TestWhysOtherAnswers(t *testing.T) {
	t.Parallel()
	prices := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(prices, []byte(`{"walker":{"input_cost_per_token":0.001,"output_cost_per_token":0}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		env  []string
		want store.WhyAnswer
		text string
		most int // requests
	}{
		"the model always slips":   {nil, store.FailsFromStart, "it fails from the start", 0},
		"a tool has changed":       {[]string{"MAZE_CHANGED=b"}, store.FailsFromStart, "INVALID", 0},
		"the money runs out":       {[]string{"WT_PRICES=" + prices, "WT_BUDGET_USD=0.65", "WT_PARALLEL=1"}, store.Undecided, "the money budget is spent", 40},
		"the tokens run out":       {[]string{"WT_TOKEN_BUDGET=700", "WT_PARALLEL=1"}, store.Undecided, "the token budget is spent", 40},
		"the provider cannot help": {[]string{"OPENAI_BASE_URL=" + testkit.NewProvider(t, testkit.Raw(401, "no key")).URL}, store.Undecided, "no key", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, model := inMaze(t, 4, 1)
			id := s.failedRun("^TestMaze$")
			model.set(4, 1)
			s.under(append(c.env, "WT_WHY="+id)...).expect("^TestMaze$", false, c.text)
			if why, requests := s.whyOf(id), model.set(0, 0); why.Answer != c.want || why.Step != 0 || requests > cmp.Or(c.most, 400) {
				t.Errorf("after %d requests: %s", requests, why)
			}
		})
	}
}

func TestAForkSaysWhetherAFixSavesTheRun(t *testing.T) {
	t.Parallel()
	s, model := inMaze(t, 4, 1)
	id := s.failedRun("^TestMaze$")
	before := s.saved()
	model.set(0, 0)
	s = s.under("WT_MODEL=mended", "WT_MODEL_MODE=record", "WT_TRIALS=2")
	s.under("WT_FORK="+id+":3").expect("^TestMaze$", true, "2 of 2 trials passed", "with 3 of its 10 responses served", `the model "walker" (now "mended")`, "!recorded")
	if requests := model.set(0, 0); requests != 14 {
		t.Errorf("the model had %d requests", requests)
	}
	s.under("WT_FORK="+id+":4").expect("^TestMaze$", false, "0 of 2 trials passed", "WT_FORK="+id+":4 ", "!WT_WHY")
	s.under("WT_FORK="+id+":3", "MAZE_CHANGED=b").expect("^TestMaze$", false, "INVALID: the fork departs from the saved trial after response 1")
	s.under("WT_FORK="+id+":3").expect("^TestMazeAgain$", true, "2 of 2 trials passed")
	if after := s.saved(); after != before {
		t.Errorf("the runs folder had %s, and now has %s", before, after)
	}
}

func TestForksFindTheirScenarioWhereverItRuns(t *testing.T) {
	t.Parallel()
	for pattern, texts := range map[string][]string{
		"TestMazeAfterAnother":    {"!greeting"},
		"TestMazeList/fresh_maze": {"--- SKIP: TestMazeList/maze", "--- PASS: TestMazeList/fresh_maze"},
		"TestMazeOnTwoAgents":     {"!of second"},
		"TestMazeOnOwnSteps":      nil,
		"TestMazeSuite":           {"!baseline"},
		"TestMazeMatrix/t1":       {"--- SKIP: TestMazeMatrix/t0", "--- PASS: TestMazeMatrix/t1"},
		"TestMazeSweep":           {"--- PASS: TestMazeSweep/trial_01"},
	} {
		t.Run(pattern, func(t *testing.T) {
			s, model := inMaze(t, 10, 1)
			if pattern == "TestMazeSweep" { // whose first attempt offers no command
				s.expect(pattern, false)
			}
			id := ""
			if runs, err := store.Scan(s.runs); err == nil {
				id = runs.Batches[0].Trials[0].RunID
			} else {
				id = s.failedRun(pattern)
			}
			model.set(0, 0)
			top, _, _ := strings.Cut(pattern, "/")
			s.under("WT_FORK="+id+":9").expect(top, true, append(texts, "1 of 1 trial passed")...)
			if requests := model.set(0, 0); requests != 1 {
				t.Errorf("the model had %d requests", requests)
			}
		})
	}
}

func TestACaseOfASweepIsForkedWithoutANewSweep(t *testing.T) {
	t.Parallel()
	s, model := inMaze(t, 0, 1)
	s.test("TestMazeSweep/walk_2/tool_error")
	runs, err := store.Scan(s.runs)
	if err != nil || len(runs.Batches) != 2 {
		t.Fatal(runs.Batches, err)
	}
	model.set(0, 0)
	saved := runs.Batches[1].Trials[0]
	s.under("WT_FORK="+saved.RunID+":9").expect("TestMazeSweep", saved.Verdict == windtunnel.Pass, "each is a fork of run", "--- SKIP: TestMazeSweep/walk_1/tool_error", "!INVALID")
	if requests := model.set(0, 0); requests != 1 {
		t.Errorf("the model had %d requests", requests)
	}
}

func TestWhatCannotBeForkedIsAnError(t *testing.T) {
	t.Parallel()
	s, model := inMaze(t, 4, 1)
	id, inList := s.failedRun("^TestMaze$"), s.failedRun("^TestMazeList$/^maze$")
	model.set(0, 0)
	s.under("WT_TRIALS=17").test("^TestSteady$") // so that two ids begin alike
	runs, err := store.Scan(s.runs)
	if err != nil {
		t.Fatal(err)
	}
	passed, shared := runs.Batches[0].Trials, ""
	for i, trial := range passed {
		if slices.ContainsFunc(passed[:i], func(other store.Summary) bool { return other.RunID[0] == trial.RunID[0] }) {
			shared = trial.RunID[:1]
		}
	}
	for _, c := range []struct{ env, test, want string }{
		{"WT_FORK=nothing:1", "TestSteady", "has no run with that id"},
		{"WT_WHY=" + shared, "TestSteady", "give more of the id"},
		{"WT_FORK=" + id, "TestMaze", "is not a run's id and a number"},
		{"WT_FORK=" + id + ":-1", "TestMaze", "is not a run's id and a number"},
		{"WT_FORK=" + id + ":11", "TestMaze", "from 0 to 10"},
		{"WT_FORK=" + id + ":1 WT_WHY=" + id, "TestMaze", "set only one"},
		{"WT_WHY=" + id + " WT_RESCORE=openai-walker", "TestMaze", "set only one"},
		{"WT_WHY=" + id + " WT_MODEL_MODE=replay", "TestMaze", "needs the live model"},
		{"WT_WHY=" + id + " WT_RUNTIME=", "TestMaze", "the trial ran on openai-walker"},
		{"WT_WHY=" + id + " WT_TAG=other", "TestMaze", "which is left out"},
		{"WT_WHY=" + id + " MAZE_RENAMED=2", "TestMaze", "no scenario that ran owns it"},
		{"WT_FORK=" + inList + ":1 MAZE_RENAMED=2", "TestMazeList", "no scenario that ran owns it"},
		{"WT_WHY=" + passed[0].RunID, "TestSteady", "that trial is PASS"},
	} {
		s.under(strings.Fields(c.env)...).expect("^"+c.test+"$", false, c.want)
	}
	if requests := model.set(0, 0); requests > 0 {
		t.Errorf("the model had %d requests", requests)
	}
}

func TestATrialOfATestThatIsGone(t *testing.T) {
	t.Parallel()
	s, model := inMaze(t, 4, 1)
	id := s.failedRun("^TestMaze$")
	model.set(0, 0)
	paths, _ := filepath.Glob(filepath.Join(s.runs, "*/*/*/*/*/*_"+id+".json")) // the pattern is sound
	trial, err := store.Load(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	trial.Trace.Batch.Test += "OfOld"
	s = s.under("WT_FORK="+id+":3", "WT_RUNS_DIR="+filepath.Dir(testkit.Save(t, trial)))
	s.expect("^TestMaze$", true, "1 of 1 trial passed")
	s.expect("^TestSteady$", false, "no scenario that ran owns it")
}
