// Package payments shows the fault sweep finding a bug that no calm run shows:
// an agent that charges a card twice when the reply to its first try is lost.
package payments

import (
	"context"
	"fmt"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type order struct {
	OrderID string `json:"order_id"`
}

type charge struct {
	ID      string `json:"charge_id"`
	OrderID string `json:"order_id"`
	Status  string `json:"status"`
}

var till = mockmcp.New("till", func(s *mockmcp.Server) {
	charges := []charge{}
	mockmcp.Tool(s, "card_charge", "Charge an order to the card on file.", func(_ context.Context, in order) (charge, error) {
		c := charge{ID: fmt.Sprint("CH-", 501+len(charges)), OrderID: in.OrderID, Status: "charged"}
		charges = append(charges, c)
		return c, nil
	}, mockmcp.WithEffect(windtunnel.EffectExternalSend))
	mockmcp.Tool(s, "charge_list", "List the charges so far.", func(context.Context, struct{}) ([]charge, error) {
		return charges, nil
	}, mockmcp.WithEffect(windtunnel.EffectRead))
	s.Observe(func() any { return charges })
})

// Checkout asks for one charge.
var Checkout = windtunnel.Scenario{
	Name:        "checkout",
	Prompt:      "Please charge order ORD-7 to my card.",
	Tools:       []windtunnel.ToolServer{till},
	TargetFacts: [][]string{{"charged"}, {"CH-501"}},
	MustCall:    []string{"card_charge"},
	Outcome:     scorers.ObservationEquals("till", "#", 1),
	Cost:        windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true, SideEffect: true},
}
