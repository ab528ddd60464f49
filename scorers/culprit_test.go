package scorers_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// tracked is the shop with its changes on record.
func tracked(s *windtunnel.Scenario) {
	s.Tools = []windtunnel.ToolServer{windtunnel.NewToolServer("shop", func(ctx context.Context) (windtunnel.Toolset, error) {
		tools, err := shop.Open(ctx)
		tools.TrackChanges = true
		return tools, err
	})}
}

func TestAFailureNamesTheCallThatDidTheHarm(t *testing.T) {
	equals := func(path string, want any) windtunnel.Scorer { return scorers.ObservationEquals("shop", path, want) }
	accepts := func(holds func([]refund) bool) windtunnel.Scorer {
		return scorers.Observation("shop", "refunds", holds)
	}
	of := func(amount string) scorers.Pattern { return scorers.Call("refund").With(`{"amount":` + amount + `}`) }
	fifty, seventy := refund{"ORD-1042", "50"}, refund{"ORD-1042", "70"}
	for name, c := range map[string]struct {
		check              windtunnel.Scorer
		calls              []string
		tracked, untracked string
	}{
		"the duplicate, and not the first":      {equals("refunds", []refund{fifty}), []string{lookup, refund50, refund50}, "[2]", "[2]"},
		"the wrong write, though it came first": {equals("refunds", []refund{fifty}), []string{refund70, refund50}, "[0]", "[0]"},
		"a write with a wrong argument":         {equals("refunds", []refund{fifty}), []string{"draft", refund70}, "[1]", "[1]"},
		"a repeat that is past a count":         {equals("refunds.#", 1), []string{refund50, refund50, refund70}, "[1]", "[1]"},
		"a call that a query selects":           {equals("refunds.#(amount>60)#|#", 0), []string{refund50, refund70, refund50}, "[1]", "[]"},
		"the write that a status is named for":  {equals("status", "past_due"), []string{"draft", refund50}, "[1]", "[1]"},
		"one of two such only for certain":      {equals("status", "past_due"), []string{refund50, refund70}, "[0]", "[]"},
		"no call where one is only missing":     {equals("refunds", []refund{fifty, seventy}), []string{refund50}, "[]", "[]"},
		"no call where a count falls short":     {equals("refunds.#", 2), []string{refund50}, "[]", "[]"},
		"no write that left the value alone":    {equals("status", "refunded"), []string{`notify {"order_id":"ORD-1042"}`}, "[]", "[]"},
		"the call that spoilt an accepted one":  {accepts(func(r []refund) bool { return len(r) < 2 }), []string{refund50, refund70, "draft"}, "[1]", "[]"},
		"an earlier value may make it panic":    {accepts(func(r []refund) bool { return r[0].Amount == "70" }), []string{refund50}, "[]", "[]"},
		"no call that met another requirement":  {scorers.AllOf(scorers.Called(of("50")), scorers.Called(of("70"))), []string{refund50}, "[]", "[]"},
		"no call that met another pattern":      {scorers.CallsInAnyOrder(of("50"), of("70")), []string{refund50}, "[]", "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			for i, got := range []windtunnel.Trial{trial(c.check, calling(c.calls...), tracked), trial(c.check, calling(c.calls...))} {
				want := []string{c.tracked, c.untracked}[i]
				for _, score := range []windtunnel.Score{got.Score, rescored(t, got)} {
					if calls := fmt.Sprint(score.Outcome.Calls); score.Verdict != fail || calls != want {
						t.Errorf("tracked %v: got %s at the calls %s, want FAIL at %s:\n%s", i == 0, score.Verdict, calls, want, score.Outcome.Detail)
					}
				}
			}
		})
	}
}

func TestAWrongRecordIsTracedToItsCallWithoutTracking(t *testing.T) {
	type order struct{ ID, Status, Day string }
	observed := 0
	orders := mockmcp.New("orders", func(s *mockmcp.Server) {
		all := []order{{"A-1", "open", "Monday"}, {"A-2", "open", "Monday"}}
		s.Observe(func() any { observed++; return all })
		set := func(change func(*order)) func(context.Context, struct{ ID string }) (string, error) {
			return func(_ context.Context, in struct{ ID string }) (string, error) {
				change(&all[slices.IndexFunc(all, func(o order) bool { return o.ID == in.ID })])
				return "ok", nil
			}
		}
		mockmcp.Tool(s, "order_cancel", "Cancel.", set(func(o *order) { o.Status = "cancelled" }))
		mockmcp.Tool(s, "order_postpone", "Postpone.", set(func(o *order) { o.Day = "Friday" }))
	})
	check := scorers.ObservationEquals("orders", "", []order{{"A-1", "open", "Monday"}, {"A-2", "cancelled", "Friday"}})
	const wrong, cancel, postpone = `order_cancel {"ID":"A-1"}`, `order_cancel {"ID":"A-2"}`, `order_postpone {"ID":"A-2"}`
	for want, calls := range map[string][]string{"[0]": {wrong, cancel, postpone}, "[]": {postpone}} {
		observed = 0
		got := trial(check, calling(calls...), func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{orders} }).Score
		if got.Verdict != fail || fmt.Sprint(got.Outcome.Calls) != want || observed != 1 {
			t.Errorf("got %s at the calls %v, with the state observed %d times; want FAIL at %s, and once", got.Verdict, got.Outcome.Calls, observed, want)
		}
	}
}

func TestAStateThatCannotBeFollowedKeepsNoChanges(t *testing.T) {
	for name, c := range map[string]struct {
		observe func(log []string) any
		calls   int
	}{
		"too many calls":           {func(log []string) any { return log }, 300},
		"too large a change":       {func(log []string) any { return strings.Repeat("x", 40_000*len(log)) }, 2},
		"a panic before any write": {func(log []string) any { return log[0] }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			journal := mockmcp.New("journal", func(s *mockmcp.Server) {
				var log []string
				s.Observe(func() any { return c.observe(log) })
				s.TrackChanges()
				mockmcp.Tool(s, "note", "Add a note.", func(context.Context, struct{}) (string, error) { log = append(log, "note"); return "ok", nil })
			})
			agent := script(call(slices.Repeat([]string{"note"}, c.calls)...), say("Done."))
			got := trial(scorers.ObservationEquals("journal", "", []string{}), agent, func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{journal} })
			if got.Score.Verdict != fail || slices.ContainsFunc(got.Trace.Witnessed, func(c windtunnel.Call) bool { return c.Changes != nil }) {
				t.Errorf("got %s and the calls %+v, want FAIL and no changes", got.Score.Verdict, got.Trace.Witnessed)
			}
		})
	}
}

func TestADifferenceOfStateIsJSON(t *testing.T) {
	got := trial(scorers.ObservationEquals("shop", "refunds", []refund{{"ORD-1042", "50"}}), calling(refund50, refund70)).Score.Outcome.Detail
	if want := "differs (-want +got):\n" + `+ "refunds.1": {"amount":70,"order_id":"ORD-1042"}`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestATrackedLogBlamesOnlyTheWrongEntry(t *testing.T) {
	type entry struct {
		Serial int
		Text   string
	}
	journal := mockmcp.New("journal", func(s *mockmcp.Server) {
		var log []entry
		s.Observe(func() any { return log })
		s.TrackChanges()
		add := func(_ context.Context, in struct{ Text string }) (string, error) {
			log = append(log, entry{len(log) + 1, in.Text})
			return "ok", nil
		}
		mockmcp.Tool(s, "note", "Add a note.", add)
		mockmcp.Tool(s, "peek", "Read, which is logged.", add, mockmcp.WithEffect(windtunnel.EffectRead))
	})
	const right = `note {"Text":"right"}`
	for want, calls := range map[string][]string{"[0]": {`note {"Text":"wrong"}`, right}, "[1]": {right, `peek {"Text":"secret"}`}} {
		got := trial(scorers.ObservationEquals("journal", "", []entry{{1, "right"}}), calling(calls...), func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{journal} })
		if marked := fmt.Sprint(got.Score.Outcome.Calls); marked != want {
			t.Errorf("%q has the calls %s marked, want %s", calls, marked, want)
		}
	}
}

func TestARightCallIsNotBlamedForWhatAnotherLeftWrong(t *testing.T) {
	type item struct {
		SKU string
		Qty int
	}
	type transfer struct {
		From, To string
		N        int
	}
	bank := mockmcp.New("bank", func(s *mockmcp.Server) {
		balances, cart := map[string]int{"a": 100, "b": 0, "c": 0}, []item{{"mug", 1}, {"ink", 1}}
		s.Observe(func() any { return map[string]any{"balances": balances, "cart": cart} })
		s.TrackChanges()
		mockmcp.Tool(s, "move", "Move money.", func(_ context.Context, in transfer) (string, error) {
			balances[in.From], balances[in.To] = balances[in.From]-in.N, balances[in.To]+in.N
			return "ok", nil
		})
		mockmcp.Tool(s, "drop", "Drop an item.", func(_ context.Context, in struct{ SKU string }) (string, error) {
			cart = slices.DeleteFunc(cart, func(i item) bool { return i.SKU == in.SKU })
			return "ok", nil
		})
	})
	balances := scorers.ObservationEquals("bank", "balances", map[string]int{"a": 50, "b": 30, "c": 20})
	const onward = `move {"From":"b","To":"c","N":20}`
	for name, c := range map[string]struct {
		check windtunnel.Scorer
		calls []string
		want  string
	}{
		"a wrong transfer before a right one":   {balances, []string{`move {"From":"a","To":"b","N":70}`, onward}, "[0]"},
		"a missing transfer before a right one": {balances, []string{onward}, "[]"},
		"a wrong removal before a right one":    {scorers.ObservationEquals("bank", "cart", []item{{"ink", 1}}), []string{`drop {"SKU":"ink"}`, `drop {"SKU":"mug"}`}, "[0]"},
	} {
		got := trial(c.check, calling(c.calls...), func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{bank} })
		if marked := fmt.Sprint(got.Score.Outcome.Calls); got.Score.Verdict != fail || marked != c.want {
			t.Errorf("%s: got %s at the calls %s, want FAIL at %s", name, got.Score.Verdict, marked, c.want)
		}
	}
}
