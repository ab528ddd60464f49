//go:build unix

package wttest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A shipped is the subject, with an agent as its owner would ship it and a scripted model that repeats its tool's result.
type shipped struct {
	subject
	model *testkit.Provider
	dir   string
}

// newShipped takes the kind of the agent's tools, and its runtime.
func newShipped(t *testing.T, tools, runtime string, env ...string) shipped {
	s := shipped{dir: t.TempDir(), model: testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		last := r.Messages[len(r.Messages)-1]
		step := windtunnel.Step{Text: "I was told: " + last.Content}
		if last.Role == "user" && strings.Contains(last.Content, "INV-1042") {
			step = testkit.Calls("invoice_lookup", `{"invoice_id":"INV-1042"}`)
		}
		testkit.Says(step)(w, r)
	})}
	s.subject = newSubject(t)
	line := "SHIPPED=" + tools + " '" + s.binary() + "'"
	s.env = append(s.env, "WT_RUNTIME="+runtime, "WT_COMMAND="+line, "WT_SERVICE="+line, "WT_STRICT=1", "WT_TRIALS=2", "PORT=",
		"WT_INTERCEPT="+fmt.Sprint(tools == "function"), "OPENAI_BASE_URL="+s.model.URL+"/v1", "ANTHROPIC_BASE_URL="+s.model.URL,
		"PRODUCTION="+filepath.Join(s.dir, "production"), "STARTS="+filepath.Join(s.dir, "starts"))
	s.env = append(s.env, env...)
	return s
}

// expect runs a test in a folder of its own. It checks the exit code and the output, that no
// function of the agent ran, and that no service is left. It returns how many were started.
func (s shipped) expect(test string, green bool, shows ...string) (starts int) {
	s.t.Helper()
	cmd := s.command(s.binary(), "-test.v", "-test.run", "^"+test+"$")
	cmd.Dir = s.dir
	out, err := cmd.CombinedOutput()
	if (err == nil) != green {
		s.t.Errorf("it ended with %v:\n%s", err, out)
	}
	mustShow(s.t, string(out), shows...)
	if ran, err := os.ReadFile(filepath.Join(s.dir, "production")); err == nil {
		s.t.Errorf("the agent's own functions ran: %s", ran)
	}
	pids, _ := os.ReadFile(filepath.Join(s.dir, "starts")) // a command writes none
	for _, text := range strings.Fields(string(pids)) {
		// A process that was killed with its parent may not have been reaped yet.
		state, _ := os.ReadFile("/proc/" + text + "/status")
		if pid, _ := strconv.Atoi(text); syscall.Kill(pid, 0) == nil && strings.Contains(string(state), "(sleeping)") {
			s.t.Errorf("the service %d is still running", pid)
		}
		starts++
	}
	return starts
}

func TestOneScenarioRunsOnAgentsOfEveryKind(t *testing.T) {
	for _, runtime := range []string{"command", "http_chat", "http_inject"} {
		for _, tools := range []string{"function", "rest", "stdio"} {
			t.Run(runtime+"/"+tools, func(t *testing.T) {
				t.Parallel()
				s := newShipped(t, tools, runtime)
				if starts := s.expect("TestShipped", true, "PASS: 2 of 2"); runtime != "command" && starts != 1 {
					t.Errorf("the service was started %d times", starts)
				}
				saved, _ := disk.ListRuns(s.runs)
				for _, path := range saved.Traces {
					trace, err := store.LoadTrace(path)
					if err != nil {
						t.Fatal(err)
					}
					if calls := trace.Attempts(""); len(calls) != 1 || !calls[0].Witnessed || calls[0].Shown == nil || len(saved.Traces) != 2 {
						t.Errorf("the calls are %v", calls)
					}
				}
				newShipped(t, tools, runtime, "WITH=tool_error").expect("TestShipped", false, "FAIL: 0 of 2", "(injected: tool_error)", "!INVALID")
				s.expect("TestShippedGate", true, "the golden passed the gate", "forbidden tool invoice_void was called")
			})
		}
	}
}

func TestAStartedServiceIsRecordedAndReplayed(t *testing.T) {
	t.Parallel()
	s := newShipped(t, "function", "http_chat", "WT_MODEL_MODE=record", "WT_PARALLEL=2")
	s.expect("TestShipped", true, "recorded 2 trials")
	asked := len(s.model.Requests())
	s.env = append(s.env, "WT_MODEL_MODE=replay")
	if s.expect("TestShipped", true, "PASS: 2 of 2"); len(s.model.Requests()) != asked {
		t.Error("the replay asked the model")
	}
}

func TestASelfTestStopsAtAnAgentThatRunsItsOwnTools(t *testing.T) {
	t.Parallel()
	ran := filepath.Join(t.TempDir(), "ran")
	newShipped(t, "function", "command", "WT_INTERCEPT=0", "PRODUCTION="+ran).expect("TestShippedGate", false, "GOLDEN_FAILED", "ERROR: it was not run")
	if tools, _ := os.ReadFile(ran); string(tools) != "invoice_lookup\n" {
		t.Errorf("the agent ran %q", tools)
	}
}

func TestEachTrialOnFilesHasAServiceOfItsOwn(t *testing.T) {
	t.Parallel()
	if starts := newShipped(t, "rest", "http_chat", "WITH=files").expect("TestShipped", true, "PASS: 2 of 2"); starts != 2 {
		t.Errorf("the service was started %d times", starts)
	}
}

func TestWhatCanHappenToAShippedAgent(t *testing.T) {
	occupied := testkit.NewProvider(t, testkit.Says(testkit.Answer))
	for _, c := range []struct {
		name, tools, runtime string
		env                  []string
		green                bool
		shows                []string
	}{
		{"a REST agent that rightly calls nothing passes", "rest", "command", []string{"WITH=no_call", "WT_STRICT=0"}, true, nil},
		{"one whose functions are not intercepted does not", "function", "command", []string{"WT_INTERCEPT=0", "PRODUCTION="}, false, []string{"claimed, not witnessed", "set WT_INTERCEPT=1"}},
		{"a model fault reaches a service", "rest", "http_chat", []string{"WITH=model_error"}, false, []string{"FAIL: 0 of 2", "429 Too Many Requests", "!INVALID"}},
		{"a service that dies in a turn fails", "rest", "http_chat", []string{"THEN=exit"}, false, []string{"FAIL: 0 of 2", "its service ended with exit status 1", "out of memory"}},
		{"so does one behind the inject protocol", "rest", "http_inject", []string{"THEN=exit"}, false, []string{"FAIL: 0 of 2", "out of memory"}},
		{"one that hangs times out, with its output", "rest", "http_chat", []string{"THEN=hang", "WT_TIMEOUT=3s", "WT_TRIALS=1"}, false, []string{"it timed out", "waiting for a lock"}},
		{"its provider's trouble is not its fault", "rest", "http_chat", []string{"OPENAI_BASE_URL=" + testkit.NewProvider(t, testkit.Busy(503)).URL}, false, []string{"INVALID", "HTTP 503"}},
		{"one that does not start", "rest", "http_chat", []string{"WT_SERVICE=echo no module named desk >&2; exit 3"}, false,
			[]string{"INVALID", "ended with exit status 3 before it listened", "no module named desk"}},
		{"one that never listens", "rest", "http_chat", []string{"WT_SERVICE=echo listening on 8000; sleep 600", "WT_TIMEOUT=1s", "WT_TRIALS=1"}, false,
			[]string{"INVALID", "it must take its port from $PORT", "listening on 8000"}},
		{"a wrong path", "rest", "http_chat", []string{"WT_CHAT_URL=/chat"}, false, []string{"INVALID", "POST /chat was answered with HTTP 404", "the path goes in WT_CHAT_URL", "starting up"}},
		{"a port that is taken", "rest", "http_chat", []string{"WT_CHAT_URL=" + occupied.URL}, false, []string{"INVALID", "would be tested in place of the service"}},
		{"a setting that the service applies", "rest", "http_chat", []string{"WT_MODEL=small"}, true, nil},
		{"one that it ignores", "rest", "http_chat", []string{"WT_MODEL=large"}, false, []string{"INVALID", `"small" in place of "large"`}},
		{"one that runs already cannot be intercepted", "function", "http_chat", []string{"WT_SERVICE=", "WT_CHAT_URL=" + occupied.URL}, false, []string{"must be started by the test"}},
		{"a header is not in the rerun line", "rest", "http_chat", []string{"WITH=tool_error", "WT_CHAT_HEADERS=X-Pin: 4471"}, false, []string{`"${WT_CHAT_HEADERS:?}"`, "!X-Pin"}},
		{"no address and no service", "rest", "http_chat", []string{"WT_SERVICE="}, false, []string{"needs WT_CHAT_URL"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			newShipped(t, c.tools, c.runtime, c.env...).expect("TestShipped", c.green, c.shows...)
		})
	}
}
