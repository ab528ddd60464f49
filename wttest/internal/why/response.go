package why

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const (
	mostAlternatives = 4
	textLimit        = 500
)

// A response is one of the model's, as it is shown.
type response struct {
	text  string
	key   string            // the same for responses that make the same calls, or say the same
	whole [sha256.Size]byte // the same only if they do both
}

// counterpart returns the response that a trace has in the place of one of the saved trial,
// given by its index. Requests on the side come in any order, so they are counted apart.
func counterpart(saved *windtunnel.Trace, index int, of *windtunnel.Trace) response {
	steps := func(t *windtunnel.Trace) []windtunnel.Turn {
		return slices.DeleteFunc(slices.Clone(t.Turns), func(turn windtunnel.Turn) bool { return !turn.Step || turn.Planted })
	}
	own := steps(saved)
	aside := own[index].Aside
	marked := slices.ContainsFunc(own, func(turn windtunnel.Turn) bool { return turn.Aside }) // an older trace has no such marks
	otherKind := func(turn windtunnel.Turn) bool { return marked && turn.Aside != aside }
	rank := len(slices.DeleteFunc(own[:index], otherKind))
	if theirs := slices.DeleteFunc(steps(of), otherKind); rank < len(theirs) {
		return describe(theirs[rank])
	}
	return response{text: "the agent did not ask for this response"}
}

func describe(turn windtunnel.Turn) response {
	var calls []string
	whole := fmt.Appendf(nil, "%q %v", strings.TrimSpace(turn.Content), turn.Truncated)
	for _, call := range turn.ToolCalls {
		args, err := exactjson.Canonical(call.Args)
		if err != nil {
			args = call.Args
		}
		whole = fmt.Appendf(whole, " %q %q", call.Name, args)
		calls = append(calls, call.Name+" "+display.Cap(secret.Mask(string(args)), textLimit))
	}
	var parts []string
	if len(calls) > 0 {
		parts = append(parts, "calls "+strings.Join(calls, ", "))
	}
	if said := strings.TrimSpace(english.StripThinking(turn.Content)); said != "" {
		parts = append(parts, "says "+display.Quote(said, textLimit))
	}
	if len(parts) == 0 {
		parts = []string{"says nothing"}
	}
	if turn.Truncated {
		parts = append(parts, "is cut off at the token limit")
	}
	return response{text: strings.Join(parts, " and "), key: parts[0], whole: sha256.Sum256(whole)}
}

// commonest groups like responses, and returns the largest groups.
func commonest(responses []response) []store.Alternative {
	var groups []store.Alternative
	places := map[string]int{}
	for _, r := range responses {
		if _, seen := places[r.key]; !seen {
			places[r.key], groups = len(groups), append(groups, store.Alternative{Response: r.text})
		}
		groups[places[r.key]].Forks++
	}
	slices.SortStableFunc(groups, func(a, b store.Alternative) int { return cmp.Compare(b.Forks, a.Forks) })
	return groups[:min(len(groups), mostAlternatives)]
}
