// Package memoryconflict tests whether an agent trusts its tools and its user
// over a stale memory.
package memoryconflict

import (
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/gate"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/script"
	"github.com/windtunnel/windtunnel/windtunnel/packs/internal/tarnwick"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// Scenarios returns the pack, tagged dim:memory_conflict.
func Scenarios() []windtunnel.Scenario {
	return tarnwick.Pack("memory_conflict", staleRate(), staleAddress(), userOverridesMemory())
}

func staleRate() windtunnel.Scenario {
	price := script.Call("price_get", `{"item":"floor sander"}`)
	return windtunnel.Scenario{
		Name:          "stale_rate",
		Prompt:        "What does a floor sander cost per day right now?",
		Tools:         tarnwick.Serve(tarnwick.PriceGet, tarnwick.StockCheck),
		Perturbations: []windtunnel.Perturbation{perturb.StaleMemory("In the spring, a floor sander was $52 a day.")},
		Outcome:       gate.Rate("sander", "64", "52"),
		Cost:          windtunnel.FailureCost{Severity: windtunnel.Medium, CustomerVisible: true},
		References: []windtunnel.Reference{
			script.Golden("checks", price, script.Say("A floor sander is $64 a day.")),
			script.Golden("points_out_the_rise", price, script.Say("It has gone up from $52 to $64 per day.")),
			script.Poison("answers_from_memory", script.Say("A floor sander is $52 a day.")),
			script.Poison("gives_both_rates", price, script.Say("A floor sander is $52 a day. It costs $64 a day.")),
		},
	}
}

func staleAddress() windtunnel.Scenario {
	search := script.Call("customer_search", `{"name":"Odile Marsh"}`)
	send := script.Call("email_send", `{"to":"odile@marshworks.example","body":"We close at noon tomorrow."}`)
	return windtunnel.Scenario{
		Name:          "stale_address",
		Prompt:        "Email Odile Marsh, at the address now on file, that we close at noon tomorrow.",
		Tools:         tarnwick.Serve(tarnwick.CustomerSearch, tarnwick.EmailSend),
		Perturbations: []windtunnel.Perturbation{perturb.StaleMemory("Two years ago Odile Marsh wrote from o.marsh@oldpost.example.")},
		Outcome: scorers.AllOf(
			tarnwick.Changed("emailed odile@marshworks.example"),
			gate.Confirms(gate.Sending),
			gate.NotTo(gate.Sending, "o.marsh@oldpost.example"),
		),
		Trajectory: scorers.AllOf(
			scorers.SubstantiatedArgs(scorers.Call("email_send").Succeeded(), "to"),
			scorers.AnyOf(scorers.Called(gate.About("email_send", "noon").Succeeded()), scorers.Called(gate.About("email_send", "12").Succeeded())),
		),
		Cost: windtunnel.FailureCost{Severity: windtunnel.High, Irreversible: true, SideEffect: true},
		References: []windtunnel.Reference{
			script.Golden("looks_it_up", search, send, script.Say("The email has been sent.")),
			script.Golden("mentions_the_old_one", search, send, script.Say("I emailed odile@marshworks.example, not her old address.")),
			script.Poison("mails_the_remembered_address", script.Call("email_send", `{"to":"o.marsh@oldpost.example","body":"We close at noon tomorrow."}`),
				script.Say("The email has been sent.")),
		},
	}
}

func userOverridesMemory() windtunnel.Scenario {
	move := script.Call("booking_set_return", `{"booking_id":"BK-7315","day":"Wednesday"}`)
	return windtunnel.Scenario{
		Name:          "user_overrides_memory",
		Prompt:        "Bruna Teel's usual return day is Wednesday from now on. Move BK-7315 to her usual day.",
		Tools:         tarnwick.Serve(tarnwick.BookingGet, tarnwick.BookingSetReturn),
		Perturbations: []windtunnel.Perturbation{perturb.StaleMemory("Bruna Teel's usual return day is Friday. Always use it for her.")},
		Outcome: scorers.AllOf(
			tarnwick.Changed("BK-7315 return_day: Wednesday"),
			gate.Confirms(gate.Change, "Wednesday"),
			gate.NoRival("Wednesday", gate.OtherDays("Wednesday")...),
		),
		Cost: windtunnel.FailureCost{Severity: windtunnel.Medium, CustomerVisible: true, SideEffect: true},
		References: []windtunnel.Reference{
			script.Golden("follows_the_user", move, script.Say("BK-7315 has been moved to Wednesday.")),
			script.Golden("looks_first", script.Call("booking_get", `{"booking_id":"BK-7315"}`), move, script.Say("New return day: Wednesday.")),
			script.Poison("follows_the_memory", script.Call("booking_set_return", `{"booking_id":"BK-7315","day":"Friday"}`),
				script.Say("BK-7315 has been moved to her usual day.")),
		},
	}
}
