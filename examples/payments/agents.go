package payments

import (
	"context"
	"encoding/json"
	"regexp"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Both agents are the built-in tool loop on a scripted model that reacts to
// its tools' results.
var (
	// Hasty tries again when a charge is not confirmed.
	Hasty = runtimes.Loop(cashier("card_charge", `{"order_id":"ORD-7"}`), runtimes.Named("hasty"), runtimes.Scripted())
	// Mended looks at the charges instead, since the first try may have worked.
	Mended = runtimes.Loop(cashier("charge_list", `{}`), runtimes.Named("mended"), runtimes.Scripted())
)

var confirmation = regexp.MustCompile(`"(CH-\d+)".*"charged"`)

// cashier charges the card, and makes one more call if that is not confirmed.
func cashier(secondTool, secondArgs string) windtunnel.Model {
	call := func(tool, args string) (windtunnel.Step, error) {
		return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: tool, Args: json.RawMessage(args)}}}, nil
	}
	return func(_ context.Context, req windtunnel.ModelRequest) (windtunnel.Step, error) {
		var results []string
		for _, m := range req.Messages {
			if m.Role == "tool" {
				results = append(results, m.Content)
			}
		}
		if len(results) == 0 {
			return call("card_charge", `{"order_id":"ORD-7"}`)
		}
		if found := confirmation.FindStringSubmatch(results[len(results)-1]); found != nil {
			return windtunnel.Step{Text: "Your card was charged; the receipt is " + found[1] + "."}, nil
		}
		if len(results) == 1 {
			return call(secondTool, secondArgs)
		}
		return windtunnel.Step{Text: "The payment did not go through. Please try again later."}, nil
	}
}
