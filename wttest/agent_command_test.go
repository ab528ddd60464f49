//go:build unix

package wttest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// parrot is a provider that greets, and then repeats the request.
func parrot(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	text, _ := json.Marshal("Hello. " + string(request))
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%s}}]}`, text)
}

// commandSubject tests a line in which AGENT is an agent that asks the model "any".
func commandSubject(t *testing.T, line, provider string, env ...string) subject {
	line = strings.ReplaceAll(line, "AGENT", "AS_AGENT=1 '"+newSubject(t).binary()+"'")
	return newSubject(t, append(env, "WT_RUNTIME=command", "WT_COMMAND="+line, "OPENAI_BASE_URL="+provider, "ANTHROPIC_BASE_URL="+provider)...)
}

func TestACommandShowsThatItAppliesItsSettings(t *testing.T) {
	t.Parallel()
	newSubject(t).binary()
	provider := httptest.NewServer(http.HandlerFunc(parrot))
	defer provider.Close()
	for _, c := range []struct{ name, line, env, shows string }{
		{"in its request to the model", "AGENT", "WT_MODEL=any", "PASS: 1 of 1"},
		{"where the provider's name may be gone", "AGENT", "WT_MODEL=openai:any", "PASS: 1 of 1"},
		{"or in its line", "echo Hello $WT_MODEL", "WT_MODEL=large", "PASS: 1 of 1"},
		{"another model is invalid", "AGENT", "WT_MODEL=many", `INVALID: runtime command: the command does not use $WT_MODEL, and its request to the model has "any" in place of "many"`},
		{"so is an effort that it leaves out", "AGENT", "WT_REASONING_EFFORT=low", `has "" in place of "low"`},
		{"so is a temperature that it leaves out", "AGENT", "WT_TEMPERATURE=0", `has "" in place of "0"`},
		{"or a system prompt", "AGENT", "WT_SYSTEM_PROMPT_FILE=go.mod", "Config.System (WT_SYSTEM_PROMPT_FILE) may have been ignored"},
		{"and so is going around the stand-in", "echo Hello", "WT_MODEL=any", "no request that would show the setting"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, _ := commandSubject(t, c.line, provider.URL, c.env).test("^TestFromEnv$")
			mustShow(t, out, c.shows)
		})
	}
}

func TestAReplayThatWasNeverAskedIsInvalid(t *testing.T) {
	t.Parallel()
	provider := httptest.NewServer(http.HandlerFunc(parrot))
	defer provider.Close()
	dir, s := t.TempDir(), commandSubject(t, `if [ "$AROUND" ]; then echo Hello; else AGENT; fi`, provider.URL)
	mustShow(t, s.testIn(dir, "^TestFromEnv$", "WT_MODEL_MODE=record"), "recorded 1 trial")
	mustShow(t, s.testIn(dir, "^TestFromEnv$", "WT_MODEL_MODE=replay"), "PASS: 1 of 1")
	mustShow(t, s.testIn(dir, "^TestFromEnv$", "WT_MODEL_MODE=replay AROUND=1"), "INVALID: nothing was replayed")
}

func TestACommandBehindTheStandIn(t *testing.T) {
	t.Parallel()
	newSubject(t).binary() // built once for all the cases
	down := func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no such key", http.StatusUnauthorized) }
	for _, tc := range []struct {
		name, test, line string
		provider         http.HandlerFunc
		passes           bool
		shows            []string
	}{
		{"conforms", "TestCommandConforms", "AGENT", down, true, []string{"!SKIP"}},
		{"passes a self-test", "TestCommandGate", "AGENT", down, true, []string{"on runtime command", "the poison failed the gate"}},
		{"catches no poison if it ignores the model", "TestCommandGate", "echo no", down, false, []string{"never asked", "!the poison failed"}},
		{"is examined by the probe on a scripted model", "TestDoctorProbe", `cat >"$MEMORY"; AGENT`, down, false, []string{"LEAK"}},
		{"starts afresh for Doctor", "TestDoctor", `cat >>said; cat said`, down, true, []string{"not proof"}},
		{"is asked by Doctor on its own model", "TestDoctor", "AGENT", parrot, true, []string{"evidence of isolation", "What is my locker code"}},
		{"gives Doctor no evidence while that is down", "TestDoctor", "AGENT", down, false, []string{"INVALID", "401", "!evidence"}},
		{"leaks through a file elsewhere", "TestDoctor", `cat >>"$MEMORY"; cat "$MEMORY"`, down, false, []string{"LEAK"}},
		{"has history planted on the way to its model", "TestGreetingUnder/history", `AGENT | grep Odile`, parrot, true, []string{"PASS: 1 of 1"}},
		{"has none planted if it goes around", "TestGreetingUnder/history", "echo Hello", parrot, false, []string{"INVALID"}},
		{"fails if it gives up at a rate limit", "TestGreetingUnder/limit", "AGENT", parrot, false, []string{"FAIL: 0 of 1", "429"}},
		{"or at a response that is cut", "TestGreetingUnder/cut", "AGENT", parrot, false, []string{"FAIL: 0 of 1"}},
		{"passes if it tries again", "TestGreetingUnder/limit", "AGENT || AGENT", parrot, true, []string{"PASS: 1 of 1"}},
		{"is blamed for a crash after the model answered", "TestFromEnv", `AGENT; echo oops >&2; exit 1`, parrot, false, []string{"FAIL: 0 of 1", "oops"}},
		{"is not blamed for a crash before it began", "TestFromEnv", `echo oops >&2; exit 1`, parrot, false, []string{"INVALID", "oops"}},
		{"is not blamed for its provider", "TestFromEnv", "AGENT", down, false, []string{"INVALID", "401"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			provider := httptest.NewServer(tc.provider)
			defer provider.Close()
			out, passed := commandSubject(t, tc.line, provider.URL, "MEMORY="+t.TempDir()+"/memory").test("^" + tc.test + "$")
			if passed != tc.passes {
				t.Errorf("passed: %v\n%s", passed, out)
			}
			mustShow(t, out, tc.shows...)
		})
	}
}
