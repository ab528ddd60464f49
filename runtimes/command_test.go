//go:build unix

package runtimes_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func startCommand(t *testing.T, line string, setup windtunnel.Setup) windtunnel.Agent {
	t.Helper()
	agent, err := runtimes.Command(line).Provision(t.Context(), setup)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := agent.Close(); err != nil {
			t.Error(err)
		}
	})
	return agent
}

// commandAnswer runs a turn that must go well.
func commandAnswer(t *testing.T, agent windtunnel.Agent, text string) string {
	t.Helper()
	reply, err := agent.Send(t.Context(), firstTurn(text))
	if err != nil || reply.Failure != "" {
		t.Fatalf("error %v, failure %q", err, reply.Failure)
	}
	return reply.Text
}

func TestCommandAnswers(t *testing.T) {
	const shellSyntax = "$(echo ran) `echo ran` 'a\" \\ ; ü\nsecond line"
	setup := windtunnel.Setup{
		Tools:    []windtunnel.Endpoint{{Name: "billing", URL: "http://127.0.0.1:1/mcp/billing"}},
		AllTools: windtunnel.Endpoint{URL: "http://127.0.0.1:1/mcp"},
	}
	for _, tc := range []struct{ name, line, turn, want string }{
		{"the turn arrives on stdin, as text", "cat", shellSyntax, shellSyntax},
		{"stderr is no part of the answer", "echo noise >&2; echo answer", "hi", "answer"},
		{"a turn larger than a pipe arrives whole", "wc -c", strings.Repeat("x", 1<<20), "1048576"},
		{"a command need not read its turn", "echo ok", strings.Repeat("x", 1<<20), "ok"},
		{"bytes that are not UTF-8 are replaced", `printf 'a\377\376b'`, "hi", "a\uFFFDb"},
		{"the work folder starts empty", "ls -A", "hi", ""},
		{"WT_MCP_URL has all tools", `echo "$WT_MCP_URL"`, "hi", "http://127.0.0.1:1/mcp"},
		{"WT_MCP_CONFIG has each server", `cat "$WT_MCP_CONFIG"`, "hi", `{"mcpServers":{"billing":{"type":"http","url":"http://127.0.0.1:1/mcp/billing"}}}`},
		{"WT_SESSION_ID names the conversation", `echo "$WT_SESSION_ID"`, "hi", "session-1"},
		{"WT_MESSAGES includes this turn", `cat "$WT_MESSAGES"`, "hi", `[{"content":"hi","role":"user"}]`},
		{"a child that holds stdout does not hold the turn", "sleep 600 & echo done", "hi", "done"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := commandAnswer(t, startCommand(t, tc.line, setup), tc.turn); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestCommandIsGivenCallsInItsHistory(t *testing.T) {
	reply, err := startCommand(t, `cat "$WT_MESSAGES"`, windtunnel.Setup{}).Send(t.Context(), windtunnel.Request{Messages: []windtunnel.Message{
		{Role: "assistant", ToolCalls: []windtunnel.ToolCall{{ID: "c1", Name: "find", Args: json.RawMessage(`{"id":9007199254740993}`)}}},
		{Role: "tool", ToolCallID: "c1", Content: "found"},
		{Role: "user", Content: "and?"},
	}})
	want := `[{"content":"","role":"assistant","tool_calls":[{"function":{"arguments":"{\"id\":9007199254740993}","name":"find"},"id":"c1","type":"function"}]},` +
		`{"content":"found","role":"tool","tool_call_id":"c1"},{"content":"and?","role":"user"}]`
	if reply.Text != want || err != nil {
		t.Errorf("got %s (%v)\nwant %s", reply.Text, err, want)
	}
}

func TestCommandKeepsAFolderForATrialAndLeavesNothing(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	const line = `cat >> said; cat said; mkdir -p cache/x; chmod 500 cache`
	s := windtunnel.Scenario{Name: "notes", UserTurns: []string{"a", "b"}, TargetFacts: [][]string{{"ab"}}}
	batch, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: runtimes.Command(line), Trials: 2})
	if err != nil || batch.Verdict != windtunnel.Pass {
		t.Fatalf("%s, %v", batch.Verdict, err)
	}
	for _, trial := range batch.Trials {
		if diff := cmp.Diff([]string{"a", "ab"}, trial.Trace.Answers()); diff != "" {
			t.Errorf("answers (-want +got):\n%s", diff)
		}
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestCommandBlame(t *testing.T) {
	t.Setenv("EXAMPLE_API_KEY", "fictional-key-1234")
	for _, tc := range []struct {
		name, line       string
		underway         bool
		failure, invalid string
	}{
		{"an exit after reaching tools or model is the agent's", "echo boom >&2; exit 3", true, "exit status 3\nstderr ends:\nboom", ""},
		{"an exit before that breaks the experiment", "echo boom >&2; exit 3", false, "", "exit status 3 before it reached the tools or heard from the model\nstderr ends:\nboom"},
		{"an answer does not excuse the exit", "echo fine; exit 1", true, "stderr is empty", ""},
		{"a program that is missing is named", "./no-such-agent", false, "", "no-such-agent"},
		{"death by a signal is an exit", "kill -s KILL $$", true, "killed", ""},
		{"of a long stderr the end is kept", "yes é | head -n 50000 >&2; echo last words >&2; exit 1", true, "é\nlast words", ""},
		{"a key in stderr is masked", `echo "key $EXAMPLE_API_KEY refused" >&2; exit 1`, false, "", "refused"},
		{"so is one that the line sets", `SHOP_PASSWORD='fictional-key 5678' sh -c 'echo "$SHOP_PASSWORD refused" >&2; exit 1'`, false, "", "[masked] refused"},
		{"or gives as a flag", `sh -c 'echo "$1 refused" >&2; exit 1' --api-key fictional-key-9012`, false, "", "[masked] refused"},
		{"endless stdout meets the limit", "yes", false, "its stdout went past the limit of 16 MiB", ""},
		{"endless stderr meets the limit", "yes >&2", true, "its stderr went past the limit of 16 MiB", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			agent := startCommand(t, tc.line, windtunnel.Setup{Underway: func() bool { return tc.underway }})
			reply, err := agent.Send(t.Context(), firstTurn("hi"))
			said := reply.Failure
			if err != nil {
				said += err.Error()
			}
			if (err != nil) != (tc.invalid != "") || !strings.Contains(said, tc.failure+tc.invalid) {
				t.Errorf("failure %q, error %v; want %q, %q", reply.Failure, err, tc.failure, tc.invalid)
			}
			if len(said) > 2200 || !utf8.ValidString(said) || strings.Contains(said, "fictional-key") {
				t.Errorf("the message is too long, is not UTF-8, or holds the key: %q", said)
			}
		})
	}
}

func TestCommandFloodTakesBoundedMemory(t *testing.T) {
	agent := startCommand(t, `trap '' PIPE; yes >&2 & yes`, windtunnel.Setup{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	reply, err := agent.Send(t.Context(), firstTurn("hi"))
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || reply.Failure == "" || used > 400 {
		t.Errorf("failure %.60q, error %v, %d MiB allocated in all", reply.Failure, err, used)
	}
}

func TestCommandSettings(t *testing.T) {
	warm := 0.7
	cfg := windtunnel.Config{Model: "small", System: "Be brief.", Temperature: &warm}
	t.Run("those that the line uses arrive", func(t *testing.T) {
		agent := startCommand(t, `echo "$WT_MODEL ${WT_TEMPERATURE}" "$(cat "$WT_SYSTEM_PROMPT_FILE")"`, windtunnel.Setup{Config: cfg})
		if got, want := commandAnswer(t, agent, "hi"), "small 0.7 Be brief."; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("one that it would ignore is refused", func(t *testing.T) {
		_, err := runtimes.Command(`echo $WT_MODEL_NAME`).Provision(t.Context(), windtunnel.Setup{Config: cfg})
		for _, name := range []string{"$WT_MODEL,", "$WT_TEMPERATURE,", "$WT_SYSTEM_PROMPT_FILE,"} {
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%v does not name %s", err, name)
			}
		}
	})
	t.Run("one that the stand-in has seen is applied", func(t *testing.T) {
		asked := []windtunnel.Config{{Model: "router"}, {Model: "small", System: "Today is Monday.\nBe brief.", Temperature: &warm}}
		commandAnswer(t, startCommand(t, "true", windtunnel.Setup{Config: cfg, Asked: func() []windtunnel.Config { return asked }}), "hi")
	})
	t.Run("a blank line is refused", func(t *testing.T) {
		if _, err := runtimes.Command(" ").Provision(t.Context(), windtunnel.Setup{}); err == nil {
			t.Error("no error")
		}
	})
	t.Run("behind a scripted model the real keys are taken away", func(t *testing.T) {
		t.Setenv("OPENAI_API_KEY", "fictional-1")
		t.Setenv("GROQ_API_KEY", "fictional-2")
		model := windtunnel.ModelEndpoint{OpenAIBaseURL: "o", AnthropicBaseURL: "a", APIKey: "none"}
		agent := startCommand(t, `echo $OPENAI_BASE_URL $ANTHROPIC_BASE_URL $OPENAI_API_KEY $GROQ_API_KEY`, windtunnel.Setup{Model: model})
		if got, want := commandAnswer(t, agent, "hi"), "o a none none"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestACommandThatIsCutShortShowsItsStderr(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "spoke")
	agent := startCommand(t, "echo stuck on a lock >&2; touch '"+mark+"'; sleep 600", windtunnel.Setup{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, err := os.Stat(mark); err != nil && ctx.Err() == nil; _, err = os.Stat(mark) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if _, err := agent.Send(ctx, firstTurn("hi")); !errors.Is(err, context.Canceled) || !strings.HasSuffix(err.Error(), "stderr ends:\nstuck on a lock") {
		t.Errorf("got %v", err)
	}
}

func TestClosedCommandRunsNothing(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "ran")
	agent := startCommand(t, "touch '"+mark+"'", windtunnel.Setup{})
	ended, end := context.WithCancel(t.Context())
	end()
	_, cancelled := agent.Send(ended, firstTurn("hi"))
	closed := agent.Close()
	_, late := agent.Send(t.Context(), firstTurn("hi"))
	if _, err := os.Stat(mark); err == nil || !errors.Is(cancelled, context.Canceled) || closed != nil || late == nil {
		t.Errorf("stat: %v; cancelled: %v; Close: %v; after Close: %v", err, cancelled, closed, late)
	}
}
