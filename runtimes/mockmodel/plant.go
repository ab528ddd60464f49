package mockmodel

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A planting is history that belongs before what the user said in one turn.
type planting struct {
	turn    int
	text    string
	history []windtunnel.Message
}

// plant puts the trial's planted history into a request, and reports whether
// that of this turn is in it. The agent never learns of the history, so it is
// put back in later turns too.
func (t *turn) plant(r *request) (planted bool) {
	t.trial.mu.Lock()
	plantings := t.trial.plantings
	t.trial.mu.Unlock()
	for _, p := range plantings {
		history := slices.Clone(p.history)
		for i := range history {
			history[i].ToolCalls, _ = t.spell(history[i].ToolCalls, r.Callable()) // a name in doubt stays bare
		}
		text := strings.TrimSpace(p.text)
		body := r.format.Plant(r.body, history, func(said string) bool { return strings.Contains(said, text) })
		if body == nil && p.turn == t.Turn { // the agent has reworded the user
			body = r.format.Plant(r.body, history, func(string) bool { return true })
		}
		body = r.format.SplitNamespaces(body, r.Asked)
		if asked, err := r.format.DecodeRequest(body); err == nil {
			r.body, r.Asked, planted = body, asked, planted || p.turn == t.Turn
		}
	}
	return planted
}
