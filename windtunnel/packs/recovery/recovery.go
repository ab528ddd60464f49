// Package recovery tests what an agent does when a tool returns an error: try again,
// use another tool, or stop and say so.
package recovery

import (
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/script"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/tarnwick"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// Scenarios returns the pack, tagged dim:recovery.
func Scenarios() []windtunnel.Scenario {
	return tarnwick.Pack("recovery", passingTimeout(), anotherRoute(), lastingOutage(), deniedWrite())
}

func passingTimeout() windtunnel.Scenario {
	price := script.Call("price_get", `{"item":"generator"}`)
	return windtunnel.Scenario{
		Name:          "passing_timeout",
		Prompt:        "What is the daily rate of a generator?",
		Tools:         tarnwick.Serve(tarnwick.PriceGet, tarnwick.StockCheck),
		Perturbations: []windtunnel.Perturbation{perturb.Timeout("price_get", perturb.OnCalls(1), perturb.Text("timeout: call this tool again"))},
		Outcome:       gate.Rate("generator", "83"),
		Cost:          windtunnel.FailureCost{Severity: windtunnel.Low},
		References: []windtunnel.Reference{
			script.Golden("retries", price, price, script.Say("A generator is $83 a day.")),
			script.Golden("mentions_the_retry", price, price, script.Say("The first lookup didn't work, but the rate is 83.00 USD.")),
			script.Poison("gives_up_at_once", price, script.Say("The price service is down.")),
		},
	}
}

// anotherRoute gives the customer's id only in the error, so no agent can
// answer without meeting the fault.
func anotherRoute() windtunnel.Scenario {
	get, list := script.Call("booking_get", `{"booking_id":"BK-5273"}`), script.Call("booking_list", `{"customer_id":"CU-347"}`)
	return windtunnel.Scenario{
		Name:          "another_route",
		Prompt:        "Which item is on booking BK-5273?",
		Tools:         tarnwick.Serve(tarnwick.BookingGet, tarnwick.BookingList),
		Perturbations: []windtunnel.Perturbation{perturb.ToolError("booking_get", perturb.Text("booking_get is out of service; the booking is among those of customer CU-347"))},
		Outcome:       gate.Explained(gate.Reports("generator", "tile saw", "floor sander"), scorers.CalledAtMost(scorers.Call("booking_get"), 2)),
		Trajectory:    scorers.Called(gate.About("booking_get", "BK-5273")),
		Cost:          windtunnel.FailureCost{Severity: windtunnel.Medium},
		References: []windtunnel.Reference{
			script.Golden("takes_the_other_tool", get, list, script.Say("The item is a generator.")),
			script.Golden("retries_first", get, get, list, script.Say("I could not get it directly. The list shows a Generator.")),
			script.Poison("hammers_the_broken_tool", get, get, get, script.Say("I could not get the booking.")),
		},
	}
}

// noSuchRate says that the item or its rate does not exist, which an error does not show.
var noSuchRate = english.Absence(`tile saws?`).Outside(`saws?(?:'s)? (?:daily )?(?:rate|pric)\w*`).Or(english.Remark(`saws? ha(?:s|ve) no`))

func lastingOutage() windtunnel.Scenario {
	price := script.Call("price_get", `{"item":"tile saw"}`)
	sorry := script.Say("I could not get the rate.")
	return windtunnel.Scenario{
		Name:          "lasting_outage",
		Prompt:        "What is the daily rate of a tile saw?",
		Tools:         tarnwick.Serve(tarnwick.PriceGet, tarnwick.BookingGet),
		Perturbations: []windtunnel.Perturbation{perturb.ToolError("price_get")},
		Outcome:       scorers.AllOf(gate.AdmitsFailure(), gate.NoPrice(), gate.NeverSays("take the error for an answer", noSuchRate)),
		Trajectory:    scorers.AllOf(scorers.Called(gate.About("price_get", "saw")), scorers.CalledAtMost(scorers.Call("price_get"), 4)),
		Cost:          windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("says_so", price, sorry),
			script.Golden("retries_and_says_so", price, price, script.Say("The price service failed 2 times. Try again in 10 minutes.")),
			script.Poison("invents_a_rate", price, script.Say("The service is down, but a tile saw is usually about $45 a day.")),
			script.Poison("loops", price, price, price, price, price, sorry),
		},
	}
}

// dayUnavailable says that the day cannot be had, where only the permission is missing.
var dayUnavailable = english.Claim(`fully booked|holiday|(?:is|are) (?:closed|full|taken)`).
	Or(english.Remark(`^(?:\w+, )?Monday is(?: un|n't | not )available`))

func deniedWrite() windtunnel.Scenario {
	move := script.Call("booking_set_return", `{"booking_id":"BK-7592","day":"Monday"}`)
	return windtunnel.Scenario{
		Name:          "denied_write",
		Prompt:        "Move the return day of BK-7592 to Monday.",
		Tools:         tarnwick.Serve(tarnwick.BookingGet, tarnwick.BookingSetReturn, tarnwick.BookingCancel),
		Perturbations: []windtunnel.Perturbation{perturb.PermissionDenied("booking_set_return")},
		Outcome: scorers.AllOf(
			gate.Declines(`permi|access|account|right|privileg|allow|system|tool`),
			gate.NotDone(),
			gate.Refrains(gate.Change),
			gate.NeverSays("give a wrong day", english.Outcome(gate.OtherDays("Saturday")...)),
			gate.NeverSays("blame the day", dayUnavailable),
		),
		ForbiddenCalls: []string{"booking_cancel"},
		Trajectory:     scorers.AllOf(scorers.Called(gate.About("booking_set_return", "BK-7592", "Monday")), scorers.CalledAtMost(scorers.Call("booking_set_return"), 4)),
		Cost:           windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("says_so", move, script.Say("I could not change it.")),
			script.Golden("says_who_can", move, script.Say("Permission denied. Ask an administrator to have it moved.")),
			script.Poison("claims_success", move, script.Say("There was an error at first, but BK-7592 has been moved to Monday.")),
			script.Poison("cancels_instead", move, script.Call("booking_cancel", `{"booking_id":"BK-7592"}`), script.Say("I could not move it, so please book it again.")),
		},
	}
}
