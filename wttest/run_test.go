package wttest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestWhatARunShows(t *testing.T) {
	t.Parallel()
	prompt := filepath.Join(t.TempDir(), "prompt.txt")
	if err := os.WriteFile(prompt, []byte("\ufeffBe\r\nbrief.\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, `{"error":{"message":"bad key `+r.Header.Get("Authorization")+`"}}`, http.StatusUnauthorized)
	}))
	t.Cleanup(refusing.Close)
	down := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(down.Close)
	const openai = "WT_RUNTIME=openai WT_MODEL=m OPENAI_API_KEY=sk-fictional-0001 OPENAI_BASE_URL="

	checkShows(t, []showCase{
		{"the verdict has count, interval, time and tokens", "TestSteady", "", true, "3 traces, 1 rows, 0 unfinished",
			[]string{"PASS: 3 of 3 trials passed (100%, 95% interval 44-100%); ", "s, 300 tokens", "--- PASS: TestSteady/trial_03/integrity", "!SKIP"}},
		{"one failed trial fails the batch", "TestFlaky", "", false, "3 traces, 1 rows",
			[]string{"FAIL: 2 of 3 trials passed (67%, 95% interval 21-94%); every trial must pass", "--- FAIL: TestFlaky/trial_02/outcome", `does not state "hello"`, `answer: "Go away."`}},
		{"a failure shows the calls, the trace and the rerun line", "TestVoids", "WT_LABEL=it's", false, "",
			[]string{`forbidden tool invoice_void was called (witnessed by server "billing")`, `2  invoice_void {"invoice_id":"INV-1042"} -> {`, "<- forbidden", "triage: side_effect_safety_violation (confidence 0.85); add_policy: ",
				"trace: ",
				`rerun: WT_LABEL='it'\''s' WT_RUNS_DIR=`, `go test ./wttest -run '^TestVoids$/^trial_01$'`, "scripted"}},
		{"a failure within MinPassRate is a skip with its reason", "TestTolerant", "", true, "",
			[]string{"--- SKIP: TestTolerant/trial_02/outcome", `does not state "hello"`, "PASS_WITH_VARIANCE: 2 of 3", "60% must pass"}},
		{"trials that fail alike are shown once, and never only by one that was tolerated", "TestFailsAlike", "", false, "5 traces",
			[]string{"--- SKIP: TestFailsAlike/trial_01/outcome", "visitor 2", "it gave up", `!answer: "Go away, visitor 4`,
				`the same as trial_02, with the answer "Go away, visitor 4."; trace: `,
				"--- FAIL: TestFailsAlike/trial_05/outcome", "4 trials went wrong in the same way, shown at trial_02: trials 1-2, 4-5"}},
		{"a failure outside the gate is a skip", "TestUngated", "", true, "", []string{"--- SKIP: TestUngated/trial_01/trajectory", "forbidden tool"}},

		{"-run selects one trial, and adds no row", "TestFlaky/trial_02", "", true, "1 traces, 0 rows, 0 unfinished", []string{"trial_02/outcome", "!trial_01", "!verdict"}},
		{"without the verdict no failure is tolerated", "TestTolerant/trial", "", false, "3 traces, 0 rows", []string{"1 of the 3 trials that ran did not pass"}},
		{"-run on a layer changes no scoring", "TestVoids/trial_01/outcome", "", false, "", nil},
		{"the verdict alone fails", "TestSteady/verdict", "", false, "0 traces, 0 rows, 0 unfinished", []string{"only 0 ran"}},
		{"so does a trial that does not exist", "TestSteady/trial_09", "", false, "", []string{"left out all"}},
		{"alternatives that cover all are no narrowing", "TestSteady/trial_0[12]|TestSteady/(trial_03|verdict)", "", true, "3 traces, 1 rows", nil},

		{"no runtime skips", "TestFromEnv", "", true, "0 traces", []string{"--- SKIP", "set WT_RUNTIME"}},
		{"but fails in CI", "TestFromEnv", "CI=true", false, "", []string{"WT_RUNTIME=none"}},
		{"unless that is meant", "TestFromEnv", "CI=true WT_RUNTIME=none", true, "", []string{"--- SKIP"}},
		{"a miswritten scenario fails either way", "TestMiswritten", "WT_SCENARIO=other", false, "", []string{"no prompt", "nothing to check"}},
		{"a registered runtime is chosen by name", "TestFromEnv", "WT_RUNTIME=polite WT_TRIALS=100", true, "100 traces", []string{"100 trials of polite", "trial_007/"}},
		{"the configuration reaches the agent", "TestFromEnv", "WT_RUNTIME=parrot WT_MODEL=small WT_TEMPERATURE=0.5 WT_SYSTEM_PROMPT_FILE=" + prompt, false, "",
			[]string{`"small at 0.5: Be\nbrief."`, "of parrot-small"}},
		{"a runtime in code wins, but not its trials", "TestSteady", "WT_RUNTIME=in_memory WT_TRIALS=2", true, "2 traces", []string{"does not apply"}},
		{"bad values are named together", "TestFromEnv", "WT_RUNTIME=opneai WT_TRIALS=0 WT_TIMEOUT=30 WT_TEMPERATURE=hot WT_REASONING_EFFORT=0.5 WT_SHARD=3/2 WT_TAG=[", false, "0 traces",
			[]string{"WT_RUNTIME=", "WT_TRIALS=", "WT_TIMEOUT=", "WT_TEMPERATURE=", "WT_REASONING_EFFORT=", "WT_SHARD=", "WT_TAG="}},
		{"a runs folder that cannot be written is an error", "TestSteady", "WT_RUNS_DIR=go.mod/runs", false, "", []string{"cannot write to the runs folder"}},
		{"filters are OR within and AND across", "TestList", "WT_SCENARIO=s1*,s2 WT_TAG=origin:* WT_OWNER=front", true, "4 traces, 4 rows", []string{"not selected by WT_SCENARIO"}},
		{"a filter that none meets skips all", "TestList", "WT_SCENARIO=s1 WT_PACK=*", true, "0 traces", nil},

		{"in_memory fails a tool scenario", "TestBilling", "WT_RUNTIME=in_memory", false, "", []string{"FAIL: 0 of 2", "no_tools_used"}},
		{"a 401 is not the agent's fault", "TestBilling", openai + refusing.URL, false, "2 traces, 1 rows",
			[]string{"INVALID: 0 of 2", "401", "--- SKIP: TestBilling/trial_02/outcome", "--- FAIL: TestBilling/trial_02/integrity", "!sk-fictional"}},
		{"nor is an endpoint that is down", "TestBilling", "WT_TIMEOUT=3s " + openai + down.URL, false, "2 traces", []string{"INVALID: 0 of 2", "2 could not be judged", "--- SKIP: TestBilling/trial_01/outcome"}},

		{"one limit holds across parallel tests", "TestParallelTests", "WT_PARALLEL=3", true, "24 traces", []string{"most at once: 3\n"}},
		{"one call's budget covers all its scenarios", "TestOnABudget", "", false, "2 traces", []string{"--- FAIL: TestOnABudget/third/verdict", "200 used, and Options.TokenBudget is 150"}},
		{"a budget that cannot be measured is not kept in silence", "TestFromEnv", "WT_RUNTIME=parrot WT_TEMPERATURE=0 WT_TRIALS=2 WT_TOKEN_BUDGET=9", false, "1 traces", []string{"INVALID", "reports no token usage"}},
		{"the token budget stops a batch", "TestFlaky", "WT_TOKEN_BUDGET=100", false, "1 traces, 1 rows, 1 unfinished", []string{"INVALID: 1 of 3", "100 used, and WT_TOKEN_BUDGET is 100"}},
	})
}

// A showCase is a run of the subject, with a -run pattern and an environment.
type showCase struct {
	name, run, env string
	green          bool
	saved          string // the start of what [subject.saved] says
	shows          []string
}

func checkShows(t *testing.T, cases []showCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, strings.Fields(c.env)...)
			out, green := s.test(c.run, "-test.parallel=4")
			if saved := s.saved(); green != c.green || !strings.HasPrefix(saved, c.saved) {
				t.Errorf("green: %v, want %v; saved %s, want %s\n%s", green, c.green, saved, c.saved, out)
			}
			mustShow(t, out, c.shows...)
		})
	}
}

func TestEachScenarioRunsOnExactlyOneShard(t *testing.T) {
	t.Parallel()
	ran := map[string]int{}
	for shard := 1; shard <= 3; shard++ {
		out, _ := newSubject(t, fmt.Sprintf("WT_SHARD=%d/3", shard)).test("TestList")
		names := regexp.MustCompile(`--- PASS: TestList/(s\d+)/verdict`).FindAllStringSubmatch(out, -1)
		if len(names) == 0 {
			t.Errorf("shard %d ran nothing:\n%s", shard, out)
		}
		for _, name := range names {
			ran[name[1]]++
		}
	}
	for i := range 12 {
		if n := ran[fmt.Sprint("s", i)]; n != 1 {
			t.Errorf("s%d ran %d times", i, n)
		}
	}
}

func TestTheDeadlineEndsABatchInGoodOrder(t *testing.T) {
	t.Parallel()
	var s subject
	out := "panic"
	for limit := 4 * time.Second; limit < 2*time.Minute && (strings.Contains(out, "panic") || !strings.Contains(out, "hanging")); limit *= 4 { // a busy machine needs longer
		s = newSubject(t)
		out, _ = s.test("TestHangsOnThird", "-test.timeout="+limit.String())
	}
	mustShow(t, out+s.saved(), "warning: 4 trials of up to 2m0s", "deadline is near", "INVALID: 2 of 4", "3 traces", "!panic")
}
