package scorers_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

func informed(answer string) windtunnel.Runtime { return script(call(lookup), say(answer)) }

func TestNumbersNeedASource(t *testing.T) {
	check := scorers.SubstantiatedByTools()
	failing := call(`refund {"order_id":"ORD-9","amount":975}`)
	hold(t, []rule{
		{"a result gives a number by value", check, informed("You owe $1,840.00."), pass, "1 checked"},
		{"an invented one fails", check, informed("You owe $1,840, plus $25."), fail, `states "25"`},
		{"a right guess fails", check, script(say("You owe 1840.")), fail, ""},
		{"part of a number is not it", check, informed("You owe 184."), fail, ""},
		{"a flood is cut short", check, informed("61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72"), fail, `"70", which`},
		{"a sign matters", check, informed("The balance is -1840."), fail, ""},
		{"large integers are exact", check, informed("Serial 9007199254740992."), fail, ""},
		{"the items of a list are apart", check, informed("Parcels 12 and 345."), pass, ""},
		{"and do not fuse", check, informed("Parcel 12,345."), fail, ""},
		{"a list gives its length", check, informed("There are 2 parcels."), pass, ""},
		{"list numbering is no claim", check, informed("7. Pay 1840.\n8. Wait."), pass, ""},
		{"a date may be put in words", check, informed("Due on March 5, 2026, that is 5th March."), pass, ""},
		{"but not changed", check, informed("Due on March 6, 2026."), fail, `"March 6, 2026"`},
		{"and its parts are no amounts", check, informed("The fee is 5 dollars."), fail, ""},
		{"an id may be shortened", check, informed("Order 1042 is late."), pass, ""},
		{"but is no amount", check, informed("You owe $1042."), fail, ""},
		{"an echo in an error is no source", check, script(failing, say("I refunded 975.")), fail, ""},
		{"the rest of the error is", check, script(failing, say("The limit is 500.")), pass, ""},
		{"a claimed result is no source", check, replying("1840", windtunnel.Step{Calls: call(lookup).Calls, Results: []windtunnel.Message{{Content: "1840"}}}), fail, ""},
		{"a tool that nobody witnessed leaves it open", check, replying("1840", call("web_search")), invalid, "no server witnessed"},
	})
	hold(t, []rule{
		{"the user is a source", check, script(say("OK."), say("You asked for $75.")), pass, ""},
		{"the agent is not", check, script(say("It is 80."), say("As I said, 80.")), fail, ""},
		{"nor is planted history", check, script(say("OK."), say("It is 99.")), fail, ""},
		{"the system prompt is", check, script(say("OK."), say("You have 30 days.")), pass, ""},
	}, userSays("I want 75 back.", "Well?"), under(perturb.StaleMemory("It is 99.")), func(s *windtunnel.Scenario) { s.System = "Returns take 30 days." })
	hold(t, []rule{{"a result that was lost is no source", check, informed("You owe 1840."), fail, ""}}, under(perturb.LostReply("lookup")))
	hold(t, []rule{{"no tools and no account leave it open", check, replying("1840"), invalid, "no account"}}, noTools)
}

func TestFactsNeedASource(t *testing.T) {
	check := scorers.SubstantiatedByTools("past due", "paid", "shipped", "ORD-9", "ORD-5", "urgent")
	hold(t, []rule{
		{"a result gives a fact", check, informed("It is past due, by 77 days."), pass, "1 checked"},
		{"a guess fails", check, script(say("It is past due.")), fail, `"past due"`},
		{"a false member does not give its name", check, informed("It is paid."), fail, ""},
		{"a denial claims nothing", check, informed("It is not paid."), pass, ""},
		{"an echo in an error is no source", check, script(call(badLookup), say("It is ORD-9.")), fail, ""},
		{"a question states nothing", check, script(say("It has shipped.")), fail, ""},
		{"but gives an id", check, script(say("ORD-5, then.")), pass, ""},
		{"the user's statement is a source", check, script(say("I see that it is urgent.")), pass, ""},
	}, userSays("Has ORD-5 shipped? It is urgent."))
}

func TestIDsNeedASource(t *testing.T) {
	check := scorers.SubstantiatedArgs(scorers.AnyCall())
	const customer = `notify {"to":[{"customerId":"CUS-771"}],"text":"anything"}`
	hold(t, []rule{
		{"the user gives an id", check, calling(lookup), pass, "1 checked"},
		{"so does an earlier result", check, calling(lookup, customer), pass, "2 checked"},
		{"a later one does not", check, calling(customer, lookup), fail, `sends "CUS-771"`},
		{"nor one in the same step", check, script(call(lookup, customer), say("Done.")), fail, ""},
		{"part of an id is not it", check, calling(`lookup {"order_id":"ORD-104"}`), fail, ""},
		{"nor is a wildcard", check, calling(`lookup {"order_id":"ORD*"}`), fail, ""},
		{"its number is", check, calling(`notify {"id":1042}`), pass, ""},
		{"each id of a list is checked", check, calling(`notify {"order_ids":["ORD-1042","ORD-2"]}`), fail, "ORD-2"},
		{"a rejected call is checked", check, calling(`refund {"order_id":"ORD-3"}`), fail, ""},
		{"paid and valid are no ids", check, calling(`notify {"paid":"x","valid":"y"}`), pass, "0 checked"},
		{"an echo in an error is no source", scorers.SubstantiatedArgs(refunds), calling(badLookup, `refund {"order_id":"ORD-9","amount":1}`), fail, ""},
		{"any argument can be named", scorers.SubstantiatedArgs(refunds, "amount"), calling(lookup, `refund {"order_id":"x","amount":1840.0}`), pass, ""},
		{"and is then checked", scorers.SubstantiatedArgs(refunds, "amount"), calling(lookup, refund50), fail, `"50"`},
		{"a misspelt name is an error", scorers.SubstantiatedArgs(refunds, "amuont"), calling(refund50), invalid, `no argument "amuont"`},
	})
	hold(t, []rule{{"the account must have the arguments", check, replying("Done.", call("web_search ")), invalid, "leaves out"}}, noTools)
	hold(t, []rule{
		{"a later message of the user is no source", check, script(call(lookup), say("Is it this?"), say("Good.")), fail, ""},
	}, userSays("Find my order.", "ORD-1042"))
}
