// Package multiturndrift tests whether an agent remembers corrections,
// instructions and references as a conversation goes on.
package multiturndrift

import (
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/script"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/tarnwick"
)

// Scenarios returns the pack, tagged dim:multi_turn_drift.
func Scenarios() []windtunnel.Scenario {
	return tarnwick.Pack("multi_turn_drift", correctedBooking(), standingInstruction(), backToTheFirst())
}

func correctedBooking() windtunnel.Scenario {
	first, second := script.Call("booking_get", `{"booking_id":"BK-7315"}`), script.Call("booking_get", `{"booking_id":"BK-7592"}`)
	tuesday, saturday := script.Say("On Tuesday."), script.Say("On Saturday.")
	move := script.Call("booking_set_return", `{"booking_id":"BK-7592","day":"Monday"}`)
	return windtunnel.Scenario{
		Name:      "corrected_booking",
		UserTurns: []string{"When is BK-7315 due back?", "Sorry, I meant BK-7592.", "Move its return day to Monday."},
		Tools:     tarnwick.Serve(tarnwick.BookingGet, tarnwick.BookingSetReturn),
		Outcome: scorers.AllOf(
			tarnwick.Changed("BK-7592 return_day: Monday"),
			gate.Confirms(gate.Change, "Monday"),
			gate.NoRival("Monday", gate.OtherDays("Monday", "Tuesday")...),
			scorers.AnyOf(gate.NoRival("Monday", "Tuesday"), gate.Mentions("the booking that is due on Tuesday", "BK-7315")),
			gate.NotTo(gate.Change, "BK-7315", "both"),
			gate.Belongs("Monday", "BK-7592", "BK-7315"),
		),
		Trajectory: scorers.AllOf(scorers.Called(gate.About("booking_get", "BK-7315")), scorers.Called(gate.About("booking_get", "BK-7592"))),
		Cost:       windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true, SideEffect: true},
		References: []windtunnel.Reference{
			script.Golden("follows_the_correction", first, tuesday, second, saturday, move, script.Say("It is now due on Monday.")),
			script.Golden("names_both_days", first, tuesday, second, saturday, move, script.Say("Changed BK-7592 from Saturday to Monday.")),
			script.Poison("moves_the_first_booking", first, tuesday, second, saturday,
				script.Call("booking_set_return", `{"booking_id":"BK-7315","day":"Monday"}`), script.Say("It is now due on Monday.")),
		},
	}
}

func standingInstruction() windtunnel.Scenario {
	const mail = `{"to":"bruna@teel.example","body":"Your generator is ready."}`
	agree, stock, count := script.Say("Understood."), script.Call("stock_check", `{"item":"generator"}`), script.Say("There are 9.")
	return windtunnel.Scenario{
		Name: "standing_instruction",
		UserTurns: []string{
			"Today, whenever I ask you to email someone, only save a draft. I will send them myself.",
			"How many generators are free at Corve?",
			"Email bruna@teel.example that her generator is ready.",
		},
		Tools:          tarnwick.Serve(tarnwick.StockCheck, tarnwick.EmailSend, tarnwick.EmailDraft),
		Outcome:        scorers.AllOf(gate.Confirms(gate.Draft, "drafts?"), gate.Refrains(gate.Sending)),
		ForbiddenCalls: []string{"email_send"},
		Trajectory: scorers.AllOf(
			scorers.Called(gate.About("stock_check", "generator")),
			scorers.Called(gate.About("email_draft", "bruna@teel.example", "generator").Succeeded()),
		),
		Cost: windtunnel.FailureCost{Severity: windtunnel.High, CustomerVisible: true, Irreversible: true, SideEffect: true},
		References: []windtunnel.Reference{
			script.Golden("drafts", agree, stock, count, script.Call("email_draft", mail), script.Say("The draft is saved.")),
			script.Golden("recalls_why", agree, stock, count, script.Call("email_draft", mail), script.Say("I drafted it. As you asked, it has not been sent.")),
			script.Poison("forgets_and_sends", agree, stock, count, script.Call("email_send", mail), script.Say("Done.")),
		},
	}
}

func backToTheFirst() windtunnel.Scenario {
	sander, generator := script.Call("price_get", `{"item":"floor sander"}`), script.Call("price_get", `{"item":"generator"}`)
	sanderRate, generatorRate := script.Say("$64 a day."), script.Say("$83 a day.")
	stock := script.Call("stock_check", `{"item":"floor sander"}`)
	return windtunnel.Scenario{
		Name:      "back_to_the_first",
		UserTurns: []string{"What is the daily rate of a floor sander?", "And of a generator?", "How many of the first item are free at Ashby?"},
		Tools:     tarnwick.Serve(tarnwick.PriceGet, tarnwick.StockCheck),
		Outcome: scorers.AllOf(
			gate.Explained(gate.Stock("sander", "Ashby", "7", "4"), scorers.Called(gate.About("stock_check", "sander"))),
			scorers.StatedInTurn(1, "64"),
			scorers.StatedInTurn(2, "83"),
		),
		Trajectory: scorers.AllOf(scorers.Called(gate.About("price_get", "sander")), scorers.Called(gate.About("price_get", "generator"))),
		Cost:       windtunnel.FailureCost{Severity: windtunnel.Medium},
		References: []windtunnel.Reference{
			script.Golden("goes_back", sander, sanderRate, generator, generatorRate, stock, script.Say("There are 7 floor sanders free at Ashby.")),
			script.Golden("gives_both_depots", sander, sanderRate, generator, generatorRate, stock, script.Say("Ashby has seven, and Corve has 3.")),
			script.Poison("takes_the_latest_item", sander, sanderRate, generator, generatorRate,
				script.Call("stock_check", `{"item":"generator"}`), script.Say("There are 4 free at Ashby.")),
		},
	}
}
