package interchange

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/convention"
	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/conversation"
	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/dialect"
)

const savedRunFormat = "saved run"

// isSavedRun reports whether o is a trace that a test saved. Older ones have no version.
func isSavedRun(o jsonview.Object) bool {
	return o.Has("windtunnel_trace") || o.Has("turns") && o.Has("run_id", "scenario_id")
}

// parseSavedRun does not go through store.DecodeTrace, which fills in what a file leaves
// open, such as whether a call failed, and stops at the first fault without its path.
func parseSavedRun(o jsonview.Object) (*Envelope, []Problem) {
	if v := o.Get("windtunnel_trace"); v.Exists() && v.Num != 1 {
		return nil, []Problem{{"$.windtunnel_trace", fmt.Sprintf("version %s is not supported; this release reads version 1", shown(v.Raw))}}
	}
	var p envelopeParser
	var turns []jsonview.Object
	x := &dialect.Exchange{}
	p.Each(o, "turns", true, func(turn jsonview.Object) {
		if turn.Get("planted").Bool() {
			x.Notes.Add("left out the turns that a perturbation planted")
		} else {
			turns = append(turns, append(jsonview.Object(nil), turn...))
		}
	})
	for i, turn := range turns {
		readSavedTurn(x, turn, i+1 == len(turns) || turns[i+1].Text("role") == "user")
	}
	x.ReadSettings(o)
	x.ReadSettings(o.Object("sampler"))

	thread := conversation.NewThread(x)
	var witnessed []WitnessedCall
	p.Each(o, "mcp_calls", false, func(call jsonview.Object) {
		name := call.Text("tool_name")
		if call.Get("rejected").Bool() || name == "" {
			thread.Notes.Add("a call to %s was rejected by its server, and is not among the witnessed calls", name)
			return
		}
		run := convention.Execution{
			Name: name, Args: dialect.Arguments(call.Get("args"), name, &thread.Notes),
			Result: cmp.Or(call.Get("result").Raw, "null"), Failed: p.Flag(call, "is_error"),
		}
		thread.Match(run)
		witnessed = append(witnessed, WitnessedCall{name, json.RawMessage(run.Args), json.RawMessage(run.Result), run.Failed})
	})
	e := envelopeOf(thread, savedRunFormat)
	e.Source.Ref, e.Session.StartedAt, e.WitnessedCalls = o.Text("run_id"), o.Text("started_at"), witnessed
	return e, problems(p.Faults)
}

// readSavedTurn adds a turn. One that closes the agent's response and is not
// marked as a step sums up all of it, so its text came after its calls.
func readSavedTurn(x *dialect.Exchange, turn jsonview.Object, closes bool) {
	summary := closes && !turn.Get("step").Bool() && turn.Text("role") == "assistant" && len(jsonview.Items(turn.Get("tool_calls"))) > 0
	role := jsonview.Member{Name: "role", Value: turn.Get("role")}
	if summary {
		x.ReadMessage(jsonview.Object{role, {Name: "tool_calls", Value: turn.Get("tool_calls")}}, "")
	} else {
		x.ReadMessage(turn, "user")
	}
	for _, result := range jsonview.Items(turn.Get("tool_results")) {
		o := jsonview.Members(result)
		if !o.Has("content", "result", "output", "response") {
			o = jsonview.Object{{Name: "content", Value: result}}
		}
		x.Input = append(x.Input, dialect.ReadResult(o, &x.Notes))
	}
	if summary {
		x.ReadMessage(jsonview.Object{role, {Name: "content", Value: turn.Get("content")}}, "")
	}
}
