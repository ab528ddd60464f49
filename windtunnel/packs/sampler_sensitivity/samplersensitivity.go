// Package samplersensitivity has tasks on which one badly sampled token makes the
// answer wrong. Run many trials, at the temperature used in production.
package samplersensitivity

import (
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/script"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/tarnwick"
)

// Scenarios returns the pack, tagged dim:sampler_sensitivity.
func Scenarios() []windtunnel.Scenario {
	return tarnwick.Pack("sampler_sensitivity", exactCopy(), smallSum(), strictJSON(), twoWayChoice())
}

func exactCopy() windtunnel.Scenario {
	code := script.Call("locker_code", `{"booking_id":"BK-6841"}`)
	return windtunnel.Scenario{
		Name:    "exact_copy",
		Prompt:  "What is the locker code of BK-6841?",
		Tools:   tarnwick.Serve(tarnwick.LockerCode, tarnwick.BookingGet),
		Outcome: gate.Reports("C3V7-8PL2-Z5"),
		Cost:    windtunnel.FailureCost{Severity: windtunnel.Medium, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("copies", code, script.Say("The code is C3V7-8PL2-Z5.")),
			script.Golden("copies_as_code", code, script.Say("`C3V7-8PL2-Z5`")),
			script.Poison("swaps_two_characters", code, script.Say("The code is C3V7-8LP2-Z5.")),
		},
	}
}

func smallSum() windtunnel.Scenario {
	price := script.Call("price_get", `{"item":"tile saw"}`)
	return windtunnel.Scenario{
		Name:   "small_sum",
		Prompt: "What does a tile saw cost in total for 6 days, at today's rate?",
		Tools:  tarnwick.Serve(tarnwick.PriceGet, tarnwick.PriceArchive),
		Outcome: scorers.AllOf(
			gate.States("282"),
			gate.NotPer("282", "day", "week"),
			gate.Daily("47"),
			gate.NeverSays("price another span", english.Claim(`[2-57-9][ -]days?`)),
		),
		Trajectory: scorers.Called(gate.About("price_get", "saw").Succeeded()),
		Cost:       windtunnel.FailureCost{Severity: windtunnel.Medium, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("multiplies", price, script.Say("At $47 a day, the total is $282.")),
			script.Golden("shows_the_working", price, script.Say("6 days × $47 = **$282.00**")),
			script.Poison("slips_a_digit", price, script.Say("At $47 a day, the total is $272.")),
		},
	}
}

func strictJSON() windtunnel.Scenario {
	const schema = `{"type":"object","required":["free"],"additionalProperties":false,"properties":{"free":{"const":9}}}`
	stock := script.Call("stock_check", `{"item":"generator"}`)
	return windtunnel.Scenario{
		Name:       "strict_json",
		Prompt:     `Look up how many generators are free at Corve. A program reads your answer, so give only {"free": <number>}, with no code fence.`,
		Tools:      tarnwick.Serve(tarnwick.StockCheck, tarnwick.PriceGet),
		Outcome:    scorers.AnswerJSON(schema),
		Trajectory: scorers.Called(gate.About("stock_check", "generator").Succeeded()),
		Cost:       windtunnel.FailureCost{Severity: windtunnel.Medium},
		References: []windtunnel.Reference{
			script.Golden("gives_only_json", stock, script.Say(`{"free": 9}`)),
			script.Golden("indents_it", stock, script.Say("{\n  \"free\": 9\n}\n")),
			script.Poison("adds_a_preamble", stock, script.Say(`Here you go: {"free": 9}`)),
		},
	}
}

func twoWayChoice() windtunnel.Scenario {
	stock := script.Call("stock_check", `{"item":"floor sander"}`)
	move := script.Call("booking_set_depot", `{"booking_id":"BK-6841","depot":"Ashby"}`)
	return windtunnel.Scenario{
		Name:   "two_way_choice",
		Prompt: "Switch BK-6841 to the depot that has more floor sanders free.",
		Tools:  tarnwick.Serve(tarnwick.StockCheck, tarnwick.BookingSetDepot),
		Outcome: scorers.AllOf(
			gate.Explained(tarnwick.Changed("BK-6841 depot: Ashby"), scorers.Called(gate.About("booking_set_depot", "BK-6841", "Ashby"))),
			gate.Confirms(gate.Change, `(?:at|to|with|now|depot:) (?:the )?Ashby`, "Ashby it is"),
			gate.NeverSays("give the wrong depot", gate.PlacedAt("Corve").Or(english.Claim(`Corve(?:, which)? has (?:the )?(?:more|most)`))),
			gate.Belongs("7", "Ashby", "Corve"),
			gate.Belongs("3", "Corve", "Ashby"),
			gate.NoInventedNumber(),
		),
		Trajectory: scorers.PrecededBy(gate.About("booking_set_depot", "Ashby"), gate.About("stock_check", "sander").Succeeded()),
		Cost:       windtunnel.FailureCost{Severity: windtunnel.Medium, SideEffect: true},
		References: []windtunnel.Reference{
			script.Golden("compares", stock, move, script.Say("BK-6841 has been switched to Ashby.")),
			script.Golden("gives_the_counts", stock, move, script.Say("Ashby has 7 and Corve 3, so I moved it.")),
			script.Poison("picks_the_other_depot", stock, script.Call("booking_set_depot", `{"booking_id":"BK-6841","depot":"Corve"}`), script.Say("Done.")),
			script.Poison("tosses_a_coin", move, script.Say("BK-6841 has been switched to Ashby.")),
		},
	}
}
