package report

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// The page shows this much of a trial. The trace has the rest.
const (
	mostEvents = 300
	textLimit  = 8000
)

func shown(s string) string { return display.Block(s, textLimit) }

// An event is a message or a call, as the page's script reads it.
type event struct {
	Kind    string   `json:"kind"` // a role, or "call"
	Text    string   `json:"text,omitempty"`
	Number  int      `json:"number,omitempty"` // from 1, for a call of the agent's
	Tool    string   `json:"tool,omitempty"`
	Result  *string  `json:"result,omitempty"`
	Shown   *string  `json:"shown,omitempty"`   // what the model was given, if that is not the result
	Changed string   `json:"changed,omitempty"` // in the state of the call's server
	Badges  []string `json:"badges,omitempty"`
	Marks   []mark   `json:"marks,omitempty"`
	Parts   bool     `json:"parts,omitempty"` // here the trial parts from a passing one
	// Decisive says that the event is part of the response that forks have shown to decide the trial.
	Decisive bool `json:"decisive,omitempty"`

	turn int // from 1, for a message of the user's
	step int // from 1, for a response of the model and for its calls
}

// timeline merges the conversation with the calls, so that each appears once.
func timeline(t *windtunnel.Trace, attempts []windtunnel.Call) []event {
	var events []event
	next := 0
	callsWhile := func(due func(windtunnel.Call) bool) {
		for ; next < len(attempts) && due(attempts[next]); next++ {
			events = append(events, callEvent(t, attempts[next], next+1))
		}
	}
	if t.Config.System != "" {
		events = append(events, event{Kind: "system", Text: shown(t.Config.System)})
	}
	userTurn, step, afterCalls := 0, 0, false
	for _, turn := range t.Turns {
		message := event{Kind: shown(turn.Role), Text: shown(turn.Content)}
		switch {
		case turn.Planted:
			events = append(events, plantedEvents(turn, message)...)
			continue
		case turn.Role == "tool" && afterCalls: // its call shows it
			continue
		case turn.Role == "user":
			callsWhile(func(c windtunnel.Call) bool { return c.Turn > 0 && c.Turn <= userTurn })
			userTurn++
			message.turn = userTurn
		case turn.Role == "assistant" && len(turn.ToolCalls) == 0:
			callsWhile(func(c windtunnel.Call) bool { return c.Turn <= userTurn && c.Step <= step })
		}
		if turn.Step {
			message.step = step + 1
		}
		if afterCalls = len(turn.ToolCalls) > 0; !afterCalls || turn.Content != "" {
			events = append(events, message)
		}
		if turn.Step {
			step++
			callsWhile(func(c windtunnel.Call) bool { return c.Turn <= userTurn && c.Step <= step })
		}
	}
	callsWhile(func(windtunnel.Call) bool { return true })
	return events
}

func plantedEvents(turn windtunnel.Turn, message event) []event {
	var events []event
	if message.Badges = []string{"planted"}; turn.Content != "" || len(turn.ToolCalls) == 0 {
		events = append(events, message)
	}
	for _, c := range turn.ToolCalls {
		events = append(events, event{Kind: "call", Tool: shown(c.Name), Text: shown(string(c.Args)), Badges: message.Badges})
	}
	return events
}

func callEvent(t *windtunnel.Trace, c windtunnel.Call, number int) event {
	e := event{Kind: "call", Tool: shown(c.Tool), Text: shown(string(c.Args)), Number: number, Changed: changesOf(c), step: c.Step}
	if c.Result != nil {
		e.Result = new(shown(exactjson.Text(c.Result)))
	}
	if c.ShownDiffers() {
		e.Shown = new(shown(c.Shown.Text))
	}
	for _, badge := range []struct {
		applies bool
		text    string
	}{
		{c.Witnessed && (c.Claimed || !t.Accounted), "witnessed"},
		{c.Witnessed && !c.Claimed && t.Accounted, "witnessed, not claimed"},
		{!c.Witnessed, "claimed, not witnessed"},
		{c.Rejected, "rejected"},
		{c.IsError && !c.Rejected, "error"},
		{c.IsError && c.TookEffect, "took effect"},
		{c.Shown != nil && c.Shown.Lost, "never reached the model"},
		{c.Fault != "", "injected: " + c.Fault},
		{c.Divergence != nil, "no recording"},
		{c.Effect.AtLeast(windtunnel.EffectInternalUpdate), string(c.Effect)},
	} {
		if badge.applies {
			e.Badges = append(e.Badges, badge.text)
		}
	}
	return e
}

// answerTo returns the agent's last message in a user turn, or nil. Turn 0 is the last one.
func answerTo(events []event, turn int) *event {
	var answer *event
	for i, e := range events {
		if turn > 0 && e.turn > turn {
			break
		}
		switch e.Kind {
		case "user":
			answer = nil
		case "assistant":
			answer = &events[i]
		}
	}
	return answer
}

// callNumbered returns the event of one of the agent's calls, or nil.
func callNumbered(events []event, number int) *event {
	if i := slices.IndexFunc(events, func(e event) bool { return e.Number == number }); i >= 0 {
		return &events[i]
	}
	return nil
}

// changesOf shows what a call did to the state.
func changesOf(c windtunnel.Call) string {
	var lines []string
	for _, change := range c.Changes {
		var before, after any
		if exactjson.Unmarshal(secret.MaskJSON(change.Before), &before) == nil && exactjson.Unmarshal(secret.MaskJSON(change.After), &after) == nil {
			for _, d := range exactjson.Differences("", before, after) {
				lines = append(lines, d.String())
			}
		}
	}
	return shown(strings.Join(lines, "\n"))
}
