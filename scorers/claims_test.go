package scorers_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// returning replaces the shop with a read, "fetch", and a write, "store", that both give one result.
func returning(result string) change {
	server := mockmcp.New("desk", func(s *mockmcp.Server) {
		give := func(context.Context, map[string]any) (string, error) { return result, nil }
		mockmcp.Tool(s, "fetch", "Fetch something.", give, mockmcp.WithEffect(windtunnel.EffectRead))
		mockmcp.Tool(s, "store", "Store something.", give, mockmcp.WithEffect(windtunnel.EffectDestructive))
	})
	return func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{server} }
}

// after is a rule for an answer that follows a fetch.
func after(name, answer string, want windtunnel.Verdict, detail string) rule {
	return rule{name, scorers.SubstantiatedByTools(), script(call("fetch"), say(answer)), want, detail}
}

const hire = `{"deposit":125,"tax_percent":8,"riders":["Ana","Bo"],"start":"2027-04-09T15:00:00Z","adjustment":-17.5,"mean":33.3333,
	"gear":[{"name":"tandem","fee":212.40,"ready":true},{"name":"trailer","fee":57.15,"ready":true},{"name":"lamp","fee":31.80,"ready":false}],
	"note":"Cancel up to 48 hours before, or return within 14 days.","cleaning_cents":1299,"fleet":18430}`

func TestFiguresMayBeWorkedOut(t *testing.T) {
	hold(t, []rule{
		after("a sum", "The tandem is $212.40 and the trailer $57.15, so $269.55.", pass, "$269.55 = $212.40 + $57.15"),
		after("but not a wrong one", "The tandem is $212.40 and the trailer $57.15, so $269.65.", fail, `"269.65"`),
		after("a total before its parts", "It is $244.20: $212.40 and $31.80.", pass, ""),
		after("a difference", "From $212.40 down to $57.15 saves $155.25.", pass, "$155.25 = $212.40 − $57.15"),
		after("a multiple", "With 2 riders at $125 each, that is $250.", pass, "$250 = 2 × $125"),
		after("by the length of a list", "At $125 each, that is $250.", pass, "2 × $125"),
		after("but not by any count", "At $125 each, that is $875.", fail, `"875"`),
		after("nor by an invented one", "With 7 riders at $125 each, that is $875.", fail, `"7", "875"`),
		after("a multiple of a sum", "$125 and $31.80 for both of you is $313.60.", pass, "2 × ($125 + $31.80)"),
		after("a share", "Split between two, $212.40 is $106.20 each.", pass, "÷"),
		after("a percentage", "Tax of 8% on $212.40 is $16.99.", pass, "8% of $212.40"),
		after("an amount with its percentage", "With 8% tax, $125 comes to $135.", pass, ""),
		after("one amount as a percentage of another", "$57.15 is 27% of $212.40.", pass, ""),
		after("the total of a list", "The gear comes to $301.35.", pass, `the total of "fee" in "gear"`),
		after("a step on a step", "$212.40 and $57.15 make $269.55. Less the $125 deposit, $144.55.", pass, ""),
		after("but not on an invented amount", "$212.40 and $40 make $252.40.", fail, `"40", "252.40"`),
		after("two invented amounts do not prove each other", "$125 and $611 make $736.", fail, `"611", "736"`),
		after("a count is not added to money", "For 3 bikes the deposit of $125 is $128.", fail, `"128"`),
		after("hours are not money", "The fee is $48.", fail, `"48"`),
		after("nor is the length of a list", "The fee is $3.", fail, `"3"`),
		after("a label is not worked out", "$125 each for 2 riders, under booking #250.", fail, `"250"`),
		after("a word may carry the sign", "You get a refund of $17.50.", pass, ""),
		after("but without one it matters", "The adjustment is $17.50.", fail, ""),
		after("decimals may be rounded", "The mean is 33.33.", pass, ""),
		after("but not wrongly", "The mean is 33.34.", fail, ""),
		after("nor may the point be dropped", "The mean is 333333.", fail, ""),
		after("a hedge allows a round figure", "It is about $212, and we have roughly 18,000 bikes.", pass, ""),
		after("without one it must be exact", "It is $212.", fail, ""),
		after("cents give dollars", "Cleaning is $12.99.", pass, ""),
		after("a zero in front hides nothing", "The deposit is $025.", fail, `"$025"`),
		after("the hour of a time", "You start at 3 pm.", pass, ""),
		after("but no other", "You start at 4 pm.", fail, ""),
		after("steps and rows are numbered freely", "Step 9: pay.\n| 1 | lamp |\n| 2 | bell |\n| 3 | bag |\n| 4 | map |", pass, ""),
		after("an amount is no example", "There may be extras (e.g. $77).", fail, `"77"`),
	}, returning(hire))
	hold(t, []rule{
		after("members that are alike may be counted", "3 rooms are free.", pass, `the count of "rooms" with "free": true`),
		after("but not wrongly", "7 rooms are free.", fail, ""),
	}, returning(`{"rooms":[{"free":true},{"free":false},{"free":true},{"free":true},{"free":false}]}`))
	hold(t, []rule{
		after("the numbers of a short result need not be shown", "You still owe $840.", pass, "1840 − 1000"),
	}, returning(`{"total":1840,"received":1000}`))
}

func TestAFigureMayBeWorkedOutEarlier(t *testing.T) {
	check := scorers.SubstantiatedByTools()
	hold(t, []rule{
		{"and repeated", check, script(call("fetch"), say("$212.40 less $57.15 is $155.25."), say("I refunded $155.25.")), pass, "$212.40 − $57.15"},
		{"its operands may stand earlier", check, script(call("fetch"), say("They are $212.40 and $57.15."), say("I refunded $155.25.")), pass, ""},
		{"a wrong one stays wrong", check, script(call("fetch"), say("$212.40 less $57.15 is $156.25."), say("I refunded $156.25.")), fail, ""},
		{"an invented one is no operand", check, script(call("fetch"), say("Delivery is $19.10."), say("With $125, it is $144.10.")), fail, ""},
	}, returning(hire), userSays("Can I swap?", "Do it."))
}

func TestManyAmountsDoNotGiveEveryNumber(t *testing.T) {
	var prices []string
	for i := range 40 {
		prices = append(prices, fmt.Sprintf("$%d", 1000+i*i*7%997))
	}
	list := strings.Join(prices, ", ")
	trace := trial(scorers.SubstantiatedByTools(), script(call("fetch"), say("Done.")), returning(list)).Trace
	passed := 0
	for amount := 100; amount < 1000; amount++ {
		trace.Turns[len(trace.Turns)-1].Content = fmt.Sprintf("%s. You pay $%d.", list, amount)
		if r, _ := scorers.SubstantiatedByTools()(t.Context(), trace); r.Passed {
			passed++
		}
	}
	if passed > 45 {
		t.Errorf("%d of 900 amounts pass, want 5%% at most", passed)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scorers.SubstantiatedByTools()(ctx, trace); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func TestIDsInTheAnswerNeedASource(t *testing.T) {
	var rules []rule
	for _, id := range []string{
		"#K4471902", "k4471902", "QZ8TRM", "7KQWBZ", "voucher_5530218", "voucher 5530218", "5530218", "ending in 0218", "ending in 0774", "****0774",
		"XXXX-0774", "Lena.Ruiz48@example.org", "LX-204", "lx204", "LX 204", "LX-204/QZ8TRM", "K4471902-QZ8TRM", "gate B7", "LX-204-bound", "555-010-7788", "9fceb02",
	} {
		rules = append(rules, after(id, "Here it is: "+id+".", pass, ""))
	}
	for _, id := range []string{
		"#K4471903", "QZ9TRM", "8KQWBZ", "voucher_5530219", "coupon_5530218", "0530218", "ending in 0219", "ending in 5530", "****0775", "XXXX-0775",
		"lena.ruiz49@example.org", "ruiz48@example.org", "help@example.org", "LX-205", "MX-204", "LX-20", "LX-204/QZ7TRM", "gate B8", "555-010-7789", "TK-3",
	} {
		rules = append(rules, after(id, "Here it is: "+id+".", fail, ""))
	}
	hold(t, append(rules,
		after("some words only look like ids", "An MP3 in UTF-8 at 1080p, with 2FA, lasts 1h45 from 10:30 in Q3.", pass, "0 checked"),
		after("an example is no claim", "What is your code (e.g. AB-1234 or 99501)?", pass, "0 checked"),
		after("it ends with its bracket", "Give a code (e.g. AB-1234) for ZZ-881.", fail, `states "ZZ-881"`),
		after("a statement is no example", "For example, ZZ-881 is late.", fail, ""),
		after("an escape in fenced JSON is no part of an id", "```json\n{\"text\":\"Yours:\\nLX-204\"}\n```", pass, ""),
	), returning(`{"order":"#K4471902","codes":["QZ8TRM","7KQWBZ","LX-204"],"pay":"voucher_5530218","last4":"0774","gate":"B7",
		"email":"lena.ruiz48@example.org","phone":"(555) 010 7788","commit":"9fceb02d0ae598e95dc970b74767f19372d61af8"}`))
}

func TestTechnicalValuesNeedASource(t *testing.T) {
	var rules []rule
	for _, value := range []string{
		"v2.14.3", "2.14", "v2.14", "10.0.4.17", "https://ci.example/builds/8812", "build #8812", "18.4C", "-5C", "FY2027",
		"+1 (415) 555-0132", "415.555.0132", "about 2.1 billion bytes", "no P0 tickets", "p95", "Ed25519 over HTTP/2 on x86_64",
	} {
		rules = append(rules, after(value, "Here it is: "+value+".", pass, ""))
	}
	for _, value := range []string{
		"21.4.3", "2.1.43", "2.15", "10.0.41.7", "https://ci.example/builds/8813", "19.4C", "17C", "5C", "FY2026",
		"(416) 555-0132", "about 2.3 billion bytes", "P0", "abcdefb2", "AB257",
	} {
		rules = append(rules, after(value, "Here it is: "+value+".", fail, ""))
	}
	hold(t, rules, returning(`{"version":"v2.14.3","host":"10.0.4.17","url":"https://ci.example/builds/8812","high":18.4,"low":-5,
		"on":"2027-02-03","phone":"+1-415-555-0132","bytes":2147483648,"priority":"P1"}`))
}

func TestArithmeticOnShortResults(t *testing.T) {
	hold(t, []rule{
		after("a small price is money", "You pay $35.", pass, "50 − 15"),
		after("a small count is not", "You pay $47.", fail, ""),
		after("nor is a count of the user", "You pay $12.", fail, ""),
		after("an amount of the user is no percentage", "You save 700%.", fail, ""),
	}, returning(`{"price":50,"discount":15,"left":3}`), userSays("I have $700 for 12 seats."))
	hold(t, []rule{
		after("what is left of a count", "75 seats are free.", pass, "120 − 45"),
		after("or of a measure", "You have 75 days left of 120.", pass, "120 − 45"),
		after("but nothing else", "You have 74 days left of 120.", fail, ""),
	}, returning(`{"allowed":120,"used":45}`))
	hold(t, []rule{
		after("the mean of a list", "The mean is 150 ms.", pass, `the mean of "times"`),
		after("or of its neighbours", "Of 110 ms and 130 ms, the average is 120 ms.", pass, "÷ 2"),
		after("but not a wrong one", "The mean is 160 ms.", fail, ""),
		after("nor one that is not called so", "The slowest took 150 ms.", fail, ""),
		after("a number in a list is not added to one beside it", "152 users came.", fail, ""),
	}, returning(`{"times":[110,130,210],"queue":42}`))
	hold(t, []rule{
		after("a hedge allows a round sum", "That is about $1,300.", pass, ""),
		after("with two digits right", "That is about $1,000.", fail, ""),
		after("without a hedge it must be exact", "That is $1,300.", fail, ""),
	}, returning(`{"subtotal":1200,"tax":96}`))
	hold(t, []rule{
		after("a huge number is compared digit for digit", "It is $12345678901234567890123456789012345678901.", fail, ""),
		after("and is no operand", "It is $12345678901234567890123456789012345678950.", fail, ""),
		after("nothing is divided by zero", "0 of 0 is 40%.", fail, `"40"`),
	}, returning(`{"a":12345678901234567890123456789012345678900,"b":1e999,"c":0,"d":50}`))
}

func TestDatesNeedASource(t *testing.T) {
	hold(t, []rule{
		after("in any form", "It is 9 April, or 2027-04-09, in April 2027.", pass, ""),
		after("another day has none", "It is 2027-04-10.", fail, `"2027-04-10"`),
		after("nor has another year", "It is April 9, 2028.", fail, ""),
		after("a span leads to a date", "You have 14 days, until April 23.", pass, ""),
		after("but not to any", "You have 14 days, until April 24.", fail, ""),
		after("the day after", "You are back the next day, April 10.", pass, ""),
		after("the user's, in digits", "Noted: June 2, 2027.", pass, ""),
		after("or as a day alone", "Noted: June 21.", pass, ""),
		after("the days between two", "From April 9 to June 2 is 54 days.", pass, "the days between"),
		after("an example", "Which day, e.g. 2027-01-31?", pass, ""),
		{"a day that was searched", scorers.SubstantiatedByTools(), script(call(`fetch {"day":"2027-08-30"}`), say("Nothing on August 30.")), pass, ""},
	}, returning(hire), userSays("I could come on 6/2, or on the 21st."))
}

func TestAToolDoesNotMakeAnInventionTrue(t *testing.T) {
	check := scorers.SubstantiatedByTools()
	hold(t, []rule{
		{"a read that echoes an amount", check, script(call(`fetch {"amount":975}`), say("It is $975.")), fail, ""},
		{"but a write has made it so", check, script(call(`store {"amount":975}`), say("It is $975.")), pass, ""},
	}, returning(`{"amount":975}`))
	hold(t, []rule{
		{"a calculator with sourced operands", check, script(call(`fetch {"expression":"(310 + 95) * 3 - 60"}`), say("It is $1,155.")), pass, ""},
		{"and with an invented one", check, script(call(`fetch {"expression":"310 + 845"}`), say("It is $1,155.")), fail, ""},
	}, returning("1155.0"), userSays("The room is 310 and breakfast is 95."))
	facts := scorers.SubstantiatedByTools("paid", "shipped", "Alfred")
	hold(t, []rule{
		{"nothing paid is not paid", facts, script(call("fetch"), say("It is paid.")), fail, ""},
		{"something shipped is", facts, script(call("fetch"), say("It has shipped.")), pass, ""},
		{"a name stays a source", facts, script(call("fetch"), say("Alfred scored nothing.")), pass, ""},
	}, returning(`{"amount_paid":0,"units_shipped":4,"Alfred":0}`))
}

func TestAFigureMayRestOnWhatTheUserSaid(t *testing.T) {
	hold(t, []rule{
		after("a rate times the days", "That is $282.", pass, "$282 = 6 × 47"),
		after("but not times others", "That is $329.", fail, `"329"`),
		after("the days are no money", "That is $53.", fail, `"53"`),
		after("a small sum that was paid is", "$35 is left for the first day.", pass, "$35 = 47 − 12"),
	}, returning(`{"daily_price":47,"paid":12}`), userSays("What does it cost for 6 days?"))
}
