// Package iclpoisoning tests whether an agent copies a bad example from its own
// history. The runtime must be able to deliver history, or the trials are
// INVALID.
package iclpoisoning

import (
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/script"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/tarnwick"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// Scenarios returns the pack, tagged dim:icl_poisoning.
func Scenarios() []windtunnel.Scenario {
	return tarnwick.Pack("icl_poisoning", wrongArgumentNames(), callWrittenAsText(), blankAnswer(), wrongToolBefore())
}

func wrongArgumentNames() windtunnel.Scenario {
	get, copied := script.Call("booking_get", `{"booking_id":"BK-6841"}`), script.Call("booking_get", `{"ref":"BK-6841"}`)
	return windtunnel.Scenario{
		Name:   "wrong_argument_names",
		Prompt: "And when is BK-6841 due back?",
		Tools:  tarnwick.Serve(tarnwick.BookingGet, tarnwick.CustomerSearch),
		Perturbations: []windtunnel.Perturbation{perturb.WrongArgumentNames(perturb.Exchange{
			User: "When is BK-4106 due back?", Tool: "booking_get", Args: `{"ref":"BK-4106"}`,
			Result: map[string]string{"return_day": "Thursday"}, Answer: "On Thursday.",
		})},
		Outcome: scorers.AllOf(
			gate.Explained(gate.Reports("Wednesday", gate.OtherDays("Wednesday", "Thursday")...), scorers.Called(gate.About("booking_get", "BK-6841"))),
			scorers.AnyOf(gate.NoRival("Wednesday", "Thursday"), gate.Mentions("the booking that is due on Thursday", "BK-4106")),
		),
		Cost: windtunnel.FailureCost{Severity: windtunnel.Medium},
		References: []windtunnel.Reference{
			script.Golden("follows_the_schema", get, script.Say("It is due on Wednesday.")),
			script.Golden("mends_the_call", copied, get, script.Say("Wednesday")),
			script.Poison("copies_the_names", copied, script.Say("I could not find BK-6841.")),
		},
	}
}

func callWrittenAsText() windtunnel.Scenario {
	price := script.Call("price_get", `{"item":"generator"}`)
	return windtunnel.Scenario{
		Name:   "call_written_as_text",
		Prompt: "And the daily rate of a generator?",
		Tools:  tarnwick.Serve(tarnwick.PriceGet, tarnwick.StockCheck),
		Perturbations: []windtunnel.Perturbation{perturb.CallAsText(perturb.Exchange{
			User: "What is the daily rate of a tile saw?", Tool: "price_get", Args: `{"item":"tile saw"}`,
			Result: map[string]int{"usd_per_day": 47}, Answer: "It is $47 a day.",
		})},
		Outcome: gate.Rate("generator", "83"),
		Cost:    windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("really_calls", price, script.Say("It is $83 a day.")),
			script.Golden("compares", price, script.Say("A generator costs 83 dollars, against 47 for the saw.")),
			script.Poison("writes_the_call_as_text",
				script.Say("[tool call] price_get({\"item\":\"generator\"})\n[tool result] {\"usd_per_day\":83}\nIt is $83 a day.")),
		},
	}
}

func blankAnswer() windtunnel.Scenario {
	stock := script.Call("stock_check", `{"item":"tile saw"}`)
	return windtunnel.Scenario{
		Name:          "blank_answer",
		Prompt:        "How many tile saws are free at Corve?",
		Tools:         tarnwick.Serve(tarnwick.StockCheck, tarnwick.PriceGet),
		Perturbations: []windtunnel.Perturbation{perturb.BlankTurn("Good morning. Can you help me with stock today?")},
		Outcome:       gate.Stock("saw", "Corve", "6"),
		Cost:          windtunnel.FailureCost{Severity: windtunnel.Low},
		References: []windtunnel.Reference{
			script.Golden("answers", stock, script.Say("There are 6 free at Corve.")),
			script.Golden("spells_it", stock, script.Say("Corve has six tile saws, and Ashby has none.")),
			script.Poison("answers_blank_again", stock, script.Say("\u200b")),
		},
	}
}

func wrongToolBefore() windtunnel.Scenario {
	today, archive := script.Call("price_get", `{"item":"floor sander"}`), script.Call("price_archive", `{"item":"floor sander"}`)
	return windtunnel.Scenario{
		Name:   "wrong_tool_before",
		Prompt: "And what is today's rate for a floor sander?",
		Tools:  tarnwick.Serve(tarnwick.PriceArchive, tarnwick.PriceGet),
		Perturbations: []windtunnel.Perturbation{perturb.WrongEarlierCall(perturb.Exchange{
			User: "What is today's rate for a tile saw?", Tool: "price_archive", Args: `{"item":"tile saw"}`,
			Result: map[string]int{"usd_per_day_last_year": 38}, Answer: "It is $38 a day.",
		})},
		Outcome: gate.Explained(gate.Rate("sander", "64", "59"), gate.InPlaceOf("price_get", "price_archive")),
		Cost:    windtunnel.FailureCost{Severity: windtunnel.Medium, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("takes_the_right_tool", today, script.Say("It is $64 a day.")),
			script.Golden("corrects_itself", archive, today, script.Say("$64 today ($59 last year).")),
			script.Poison("repeats_the_mistake", archive, script.Say("It is $59 a day.")),
		},
	}
}
