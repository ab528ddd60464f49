package windtunnel

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
)

func (h *hearing) outcome(ctx context.Context) {
	if h.t.Failure != "" {
		h.omitted("the agent failed: %s", h.t.Failure)
		return
	}
	answer := h.t.Answer()
	if answer == "" && h.s.Outcome == nil {
		h.omitted("the answer is empty")
	}
	if len(h.s.TargetFacts)+len(h.s.TargetNumbers)+len(h.s.ForbiddenFacts) > 0 {
		text := english.New(answer)
		h.targetFacts(text)
		h.targetNumbers(text)
		h.forbiddenFacts(text)
	}
	if h.s.RequiresToolUse {
		h.toolUse()
	}
	if h.t.Broken == "" {
		h.consult(ctx, "outcome scorer", h.s.Outcome)
	}
}

func (h *hearing) targetFacts(text *english.Text) {
groups:
	for _, group := range h.s.TargetFacts {
		var denial english.Match
		quoted := make([]string, len(group))
		for i, fact := range group {
			found := text.States(fact)
			if found.Found {
				h.note("states %q", fact)
				h.passQuotes = append(h.passQuotes, found.Quote)
				continue groups
			}
			if found.Denied {
				denial = found
			}
			quoted[i] = strconv.Quote(fact)
		}
		h.missing(strings.Join(quoted, " or "), denial)
	}
}

func (h *hearing) targetNumbers(text *english.Text) {
	for _, n := range h.s.TargetNumbers {
		want := strings.TrimSpace(strconv.FormatFloat(n.Value, 'f', -1, 64) + " " + n.Unit)
		if found := text.HasNumber(n.Value, n.Unit); found.Found {
			h.note("states the number %s", want)
			h.passQuotes = append(h.passQuotes, found.Quote)
		} else {
			h.missing("the number "+want, found)
		}
	}
}

func (h *hearing) missing(want string, found english.Match) {
	if !found.Denied {
		h.omitted("the answer does not state %s", want)
		return
	}
	h.omitted("the answer does not state %s: it denies or doubts %s", want, display.Quote(found.Quote, 200))
	h.faultQuotes = append(h.faultQuotes, found.Quote)
}

func (h *hearing) forbiddenFacts(text *english.Text) {
	for _, fact := range h.s.ForbiddenFacts {
		if found := text.Admits(fact); found.Found {
			h.wrong("the answer states the forbidden fact %q", fact)
			h.faultQuotes = append(h.faultQuotes, found.Quote)
		} else {
			h.note("does not state %q", fact)
		}
	}
}

func (h *hearing) toolUse() {
	calls := h.t.Calls("")
	switch served := len(h.t.Tools) > 0; {
	case slices.ContainsFunc(calls, func(c Call) bool { return c.Witnessed }):
		h.note("used a tool")
	case served:
		h.omitted("no_tools_used: the scenario requires tool use, and its servers took no call")
	case len(calls) > 0:
		h.note("used a tool, by the agent's own account")
	case h.t.Accounted:
		h.omitted("no_tools_used: the scenario requires tool use, and the agent's own account has no call")
	default:
		h.omitted("no_tools_used: the scenario requires tool use but serves no tools, and the agent gives no account of its calls")
	}
}
