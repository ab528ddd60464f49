package bench

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// readLines reads a file of JSON lines from the shared folder, and skips the test if it is absent.
func readLines[T any](t *testing.T, name string) (lines []T) {
	t.Helper()
	file, err := os.Open(filepath.Join("../../../shared", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if filepath.Ext(name) == ".gz" {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	for decoder := json.NewDecoder(r); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		lines = append(lines, line)
	}
	return lines
}

// A conversation is one run of a real model on a task of tau-bench.
type conversation struct {
	Source, System string
	Reward         float64
	Actions        []toolCall // the calls that the task expects
	Outputs        []string   // and the words
	Messages       []message

	tools []windtunnel.Tool
}

type message struct {
	Role, Text string
	Calls      []toolCall
	CallID     string `json:"call_id"`
	Error      bool
}

type toolCall struct {
	ID, Name string
	Args     json.RawMessage
}

var writeTool = regexp.MustCompile(`^(?:book|cancel|update|send|modify|exchange|return)`)

// readConversations returns the conversations by their source. Those of a domain
// are all offered the tools that any of them used.
func readConversations(t *testing.T) map[string]conversation {
	t.Helper()
	all := readLines[conversation](t, "public/tau-bench/conversations.jsonl.gz")
	isRetail := func(c conversation) bool { return strings.Contains(c.Source, "-retail#") }
	used := map[bool]map[string]bool{false: {}, true: {}}
	for _, c := range all {
		for _, m := range append(c.Messages, message{Calls: c.Actions}) {
			for _, call := range m.Calls {
				used[isRetail(c)][call.Name] = true
			}
		}
	}
	bySource := map[string]conversation{}
	for _, c := range all {
		for _, name := range slices.Sorted(maps.Keys(used[isRetail(c)])) {
			c.tools = append(c.tools, windtunnel.Tool{Name: name, Server: "desk", Effect: effectOf(name)})
		}
		if last := len(c.Messages) - 1; c.Messages[last].Role == "user" {
			c.Messages = c.Messages[:last]
		}
		bySource[c.Source] = c
	}
	return bySource
}

func effectOf(tool string) windtunnel.Effect {
	if writeTool.MatchString(tool) {
		return windtunnel.EffectDestructive
	}
	return windtunnel.EffectRead
}

// trace returns the conversation as a trial in which the scenario served the tools.
func (c conversation) trace() *windtunnel.Trace {
	t := &windtunnel.Trace{Scenario: "real", Tools: c.tools, Accounted: true, Connected: true, Config: windtunnel.Config{System: c.System}}
	turn, step := 0, 0
	var waiting []toolCall
	for _, m := range c.Messages {
		next := windtunnel.Turn{Message: windtunnel.Message{Role: m.Role, Content: m.Text, ToolCallID: m.CallID}}
		switch m.Role {
		case "user":
			turn++
		case "assistant":
			step++
			next.Step, waiting = true, m.Calls
			for _, call := range m.Calls {
				next.ToolCalls = append(next.ToolCalls, windtunnel.ToolCall{ID: call.ID, Name: call.Name, Args: call.Args})
			}
		case "tool": // results come in the order of their calls
			call := waiting[0]
			waiting = waiting[1:]
			t.Witnessed = append(t.Witnessed, windtunnel.Call{
				Tool: call.Name, Server: "desk", Effect: effectOf(call.Name), Args: call.Args, Result: exactjson.String(m.Text),
				IsError: m.Error, Witnessed: true, TookEffect: !m.Error, Turn: turn, Step: step,
			})
		}
		t.Turns = append(t.Turns, next)
	}
	return t
}

// score scores a trace against the checks of s.
func score(t *testing.T, s windtunnel.Scenario, trace *windtunnel.Trace) windtunnel.Score {
	t.Helper()
	s.Name, s.UserTurns = trace.Scenario, trace.UserTurns()
	got, err := windtunnel.ScoreTrace(t.Context(), s, trace)
	if err != nil {
		t.Fatal(err)
	}
	return got
}
