package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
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
	Kind   string   `json:"kind"` // a role, or "call"
	Text   string   `json:"text,omitempty"`
	Tool   string   `json:"tool,omitempty"`
	Result *string  `json:"result,omitempty"`
	Shown  *string  `json:"shown,omitempty"` // what the model was given, if that is not the result
	Badges []string `json:"badges,omitempty"`
	Marks  []mark   `json:"marks,omitempty"`
	Parts  bool     `json:"parts,omitempty"` // here the trial parts from a passing one

	attempt int // from 1, for a call of the agent's
	turn    int // from 1, for a message of the user's
}

// A mark is a layer's evidence: a quote from the text, or else the whole event.
type mark struct {
	Layer  windtunnel.Layer `json:"layer"`
	Passed bool             `json:"passed"`
	Quote  string           `json:"quote,omitempty"`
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
	e := event{Kind: "call", Tool: shown(c.Tool), Text: shown(string(c.Args)), attempt: number}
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

// markEvidence marks the calls and the words that decided each layer.
func markEvidence(events []event, score windtunnel.Score) {
	for _, l := range windtunnel.Layers() {
		layer, quoted := score.Layer(l), false
		for i, e := range events[:min(len(events), mostEvents)] {
			if slices.ContainsFunc(layer.Findings, func(f windtunnel.Finding) bool { return e.attempt > 0 && slices.Contains(f.Calls, e.attempt-1) }) {
				events[i].Marks = append(events[i].Marks, mark{Layer: l, Passed: layer.Passed})
			}
		}
		for _, f := range layer.Findings {
			for _, text := range f.Quotes {
				if answer := answerTo(events, f.Turn); answer != nil {
					answer.Marks, quoted = append(answer.Marks, mark{l, layer.Passed, shown(text)}), true
				}
			}
		}
		if answer := answerTo(events, 0); answer != nil && l == windtunnel.Outcome && layer.Failed() && !quoted {
			answer.Marks = append(answer.Marks, mark{Layer: l})
		}
	}
}

// markParting marks the first step at which a trial parts from one that passed,
// and says what that one did instead.
func markParting(events []event, attempts []windtunnel.Call, passing *example) string {
	at := 0
	for at < min(len(attempts), len(passing.attempts)) && sameCall(attempts[at], passing.attempts[at]) {
		at++
	}
	i := slices.IndexFunc(events, func(e event) bool { return e.attempt == at+1 })
	if answer := answerTo(events, 0); i >= 0 {
		events[i].Parts = true
	} else if answer != nil {
		answer.Parts = true
	}
	if at < len(passing.attempts) {
		return fmt.Sprintf("At call %d, a passing trial called %s", at+1, passing.attempts[at])
	}
	how := "After the same calls"
	if at < len(attempts) {
		how = fmt.Sprintf("In place of call %d", at+1)
	}
	return fmt.Sprintf("%s, a passing trial answered %s", how, display.Quote(cmp.Or(passing.answer, "nothing"), 400))
}

func sameCall(a, b windtunnel.Call) bool {
	return a.Tool == b.Tool && a.IsError == b.IsError && a.Witnessed == b.Witnessed && (string(a.Args) == string(b.Args) || exactjson.Equal(a.Args, b.Args))
}
