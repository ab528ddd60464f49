package scorers_test

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestCallsInOrderGivesEachMissingCallInFull(t *testing.T) {
	note := strings.Repeat("fragile ", 100)
	s := scorers.CallsInOrder(scorers.Call("pack").With(map[string]string{"note": note}), scorers.Call("lookup"), scorers.Call("ship"))
	r, err := s(t.Context(), &windtunnel.Trace{Witnessed: []windtunnel.Call{{Tool: "lookup", Witnessed: true}}})
	found := r.Findings()
	if err != nil || len(found) != 2 || !strings.Contains(found[0].Want, note) || found[1].Want != "1 call of ship" {
		t.Errorf("got %+v, %v", found, err)
	}
}
