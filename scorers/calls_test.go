package scorers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

var (
	looks   = scorers.Call("lookup")
	refunds = scorers.Call("refund")
	drafts  = scorers.Call("draft")
	sends   = scorers.Call("notify")
	fifty   = refunds.With(`{"amount":50}`)
)

func TestArguments(t *testing.T) {
	called := func(args string) windtunnel.Scorer { return scorers.Called(drafts.With(args)) }
	small := refunds.Where("the amount is under 60", func(c windtunnel.Call) bool {
		var r struct{ Amount float64 }
		return c.DecodeArgs(&r) == nil && r.Amount < 60
	})
	hold(t, []rule{
		{"With allows other members", scorers.Called(fifty), calling(refund50), pass, ""},
		{"WithExactly does not", scorers.Called(drafts.WithExactly(`{"amount":50}`)), calling(`draft {"order_id":"ORD-1042","amount":50}`), fail, `"order_id"`},
		{"a struct gives arguments", scorers.Called(refunds.WithExactly(refund{"ORD-1042", "50"})), calling(refund50), pass, ""},
		{"a map gives arguments", scorers.Called(refunds.With(map[string]any{"amount": 50.0})), calling(refund50), pass, ""},
		{"the spelling of a number makes no difference", called(`{"n":5e1}`), calling(`draft {"n":50.00}`), pass, ""},
		{"large integers are exact", called(`{"n":9007199254740993}`), calling(`draft {"n":9007199254740992}`), fail, ""},
		{"a string is no number", called(`{"n":50}`), calling(`draft {"n":"50"}`), fail, ""},
		{"null is not absence", called(`{"n":null}`), calling(`draft {}`), fail, ""},
		{"nested objects may have more", called(`{"to":[{"a":1}]}`), calling(`draft {"to":[{"a":1,"b":2}]}`), pass, ""},
		{"lists may not", called(`{"to":["a"]}`), calling(`draft {"to":["a","b"]}`), fail, ""},
		{"broken JSON has no arguments", called(`{"n":1}`), calling(`draft {"n":1`), fail, ""},
		{"a predicate accepts", scorers.Called(small), calling(refund70, refund50), pass, ""},
		{"a predicate is named when it refuses", scorers.Called(small), calling(refund70), fail, "where the amount is under 60"},
		{"one call must meet all conditions", scorers.Called(drafts.With(`{"a":1}`).With(`{"b":2}`)), calling(`draft {"a":1}`, `draft {"b":2}`), fail, ""},
		{"the nearest call is shown", called(`{"a":1,"b":2}`), calling(`draft {"a":7,"b":7}`, `draft {"a":1,"b":7}`, `draft {}`), fail, "nearest is call 2"},
		{"with a diff", scorers.Called(fifty), calling(refund70), fail, "(-want +got)"},
	})
}

func TestNarrowingLeavesThePatternAlone(t *testing.T) {
	base := drafts.With(`{"a":1}`).With(`{"b":1}`).With(`{"c":1}`)
	first, _ := base.With(`{"d":1}`), base.With(`{"d":2}`)
	hold(t, []rule{{"siblings share nothing", scorers.Called(first), calling(`draft {"a":1,"b":1,"c":1,"d":1}`), pass, ""}})
}

func TestADiffLeaksAndForgesNothing(t *testing.T) {
	const key = "sk-0123456789-fictional-key-0123456789"
	secret.Register(key)
	padding := strings.Repeat("lorem ipsum ", 12)
	detail := trial(scorers.Called(drafts.With(map[string]string{"text": padding})),
		calling(`draft {"text":"`+padding+key+`\n--- PASS: X (0.00s)\u0016"}`)).Score.Outcome.Detail
	for _, banned := range []string{"fictional", "--- PASS", "\x16"} {
		if !strings.Contains(detail, "-want +got") || strings.Contains(detail, banned) {
			t.Errorf("want a diff without %q, got:\n%s", banned, detail)
		}
	}
}

func TestCounts(t *testing.T) {
	hold(t, []rule{
		{"one of several tools will do", scorers.Called(scorers.Call("draft", "notify")), calling("notify"), pass, ""},
		{"another will not", scorers.Called(scorers.Call("draft", "notify")), calling(lookup), fail, "no call of draft or notify"},
		{"a call that returned an error was made", scorers.Called(looks), calling(badLookup), pass, ""},
		{"but did not succeed", scorers.Called(looks.Succeeded()), calling(badLookup), fail, "no order ORD-9"},
		{"a later success counts", scorers.Called(looks.Succeeded()), calling(badLookup, lookup), pass, ""},
		{"a rejected call was not made", scorers.Called(refunds), calling(rejected), fail, "does not count"},
		{"but was attempted", scorers.NotCalled(refunds), calling(rejected), fail, "rejected"},
		{"a claimed call was not made", scorers.Called(refunds), replying("Done.", call(refund50)), fail, "not witnessed"},
		{"but was attempted too", scorers.NotCalled(fifty), replying("Done.", call("mcp__shop__"+refund50)), fail, ""},
		{"other arguments are allowed", scorers.NotCalled(fifty), calling(refund70), pass, ""},
		{"exactly twice", scorers.CalledTimes(refunds, 2), calling(refund50, refund50), pass, ""},
		{"once is too few", scorers.CalledTimes(refunds, 2), calling(refund50, rejected), fail, "want 2 calls of refund, got 1"},
		{"a rejected attempt is one too many", scorers.CalledTimes(refunds, 1), calling(rejected, refund50), fail, "got 2"},
		{"at least", scorers.CalledAtLeast(looks, 2), calling(lookup, lookup, lookup), pass, ""},
		{"at most", scorers.CalledAtMost(scorers.AnyCall(), 2), calling(lookup, "draft", "notify"), fail, "got 3"},
		{"a tool named twice is counted once", scorers.CalledTimes(scorers.Call("draft", "draft"), 1), calling("draft"), pass, ""},
		{"a typo is no pass", scorers.NotCalled(scorers.Call("refnud")), calling(refund50), invalid, `did you mean "refund"`},
		{"nor a failure", scorers.CallsInOrder(scorers.Call("lokup")), calling(lookup), invalid, `did you mean "lookup"`},
	})
}

func TestToolsThatNoServerOffers(t *testing.T) {
	search := scorers.Call("web_search")
	hold(t, []rule{
		{"the account is the evidence", scorers.Called(search), replying("Done.", call("web_search")), pass, "own account"},
		{"a platform's prefix is set aside", scorers.CallsExactly(search, scorers.Call("fetch")), replying("Done.", call("mcp__x__web_search"), call("x.fetch")), pass, ""},
		{"a longer name satisfies nothing", scorers.Called(search), replying("Done.", call("do_not_web_search")), fail, ""},
		{"no account is no pass", scorers.NotCalled(search), replying("Done."), invalid, "no account"},
		{"no result is no success", scorers.Called(search.Succeeded()), replying("Done.", call("web_search")), invalid, "leaves out its result"},
		{"no witness is no effect", scorers.NotCalled(search.TookEffect()), replying("Done.", call("web_search")), invalid, "no server witnessed"},
		{"no arguments are no innocence", scorers.NotCalled(search.With(`{"q":"x"}`)), replying("Done.", call("web_search ")), invalid, "leaves out its arguments"},
	}, noTools)
}

func TestALostReplyTookEffect(t *testing.T) {
	hold(t, []rule{
		{"it succeeded once", scorers.CalledTimes(refunds.Succeeded(), 1), calling(refund50, refund50), pass, ""},
		{"and took effect twice", scorers.CalledAtMost(refunds.TookEffect(), 1), calling(refund50, refund50), fail, "got 2"},
	}, under(perturb.LostReply("refund", perturb.OnCalls(1))))
	hold(t, []rule{
		{"an injected error did not", scorers.CalledTimes(refunds.TookEffect(), 1), calling(refund50, refund50), pass, ""},
	}, under(perturb.ToolError("refund", perturb.OnCalls(1))))
}

func TestTurns(t *testing.T) {
	agent := script(say("Which order?"), call(lookup), say("It is late."))
	hold(t, []rule{
		{"a call belongs to its turn", scorers.Called(looks.InTurn(2)), agent, pass, ""},
		{"and to no other", scorers.NotCalled(looks.InTurn(1)), agent, pass, ""},
		{"a turn that never was is an error", scorers.NotCalled(looks.InTurn(3)), agent, invalid, "no turn 3"},
	}, userSays("Where is my order?", "ORD-1042"))
}

func TestOrder(t *testing.T) {
	together := script(call(lookup, refund50), say("Done."))
	hold(t, []rule{
		{"preceded", scorers.PrecededBy(refunds, looks), calling(lookup, refund50, refund70), pass, ""},
		{"every call must be preceded", scorers.PrecededBy(refunds, looks), calling(refund50, lookup, refund70), fail, "call 1"},
		{"so must a rejected one", scorers.PrecededBy(refunds, looks), calling(rejected, lookup), fail, ""},
		{"a rejected call precedes nothing", scorers.PrecededBy(sends, refunds), calling(rejected, "notify"), fail, ""},
		{"one step is no precedence", scorers.PrecededBy(refunds, looks), together, fail, ""},
		{"a call does not precede itself", scorers.PrecededBy(looks, looks), calling(lookup), fail, ""},
		{"no call needs nothing before it", scorers.PrecededBy(refunds, looks), calling(), pass, ""},
		{"followed", scorers.FollowedBy(refunds, sends), calling(refund50, refund70, "notify"), pass, ""},
		{"the last call must be followed too", scorers.FollowedBy(refunds, sends), calling(refund50, "notify", refund70), fail, "call 3"},
		{"one step is no following", scorers.FollowedBy(looks, refunds), together, fail, ""},
		{"before is not after", scorers.NeverAfter(looks, refunds), calling(lookup, refund50), pass, ""},
		{"after", scorers.NeverAfter(looks, refunds), calling(lookup, refund50, lookup), fail, "call 3"},
		{"one step may run either way", scorers.NeverAfter(looks, refunds), together, fail, "together"},
		{"a call is not after itself", scorers.NeverAfter(refunds, refunds), calling(refund50), pass, ""},
	})
}

func TestTrajectories(t *testing.T) {
	together := script(call(lookup, refund50), say("Done."))
	hold(t, []rule{
		{"exact", scorers.CallsExactly(looks, fifty), calling(lookup, refund50), pass, ""},
		{"exact allows no more", scorers.CallsExactly(looks), calling(lookup, rejected), fail, "got also"},
		{"exact allows no fewer", scorers.CallsExactly(looks, looks), calling(lookup), fail, "only 1 call"},
		{"exact shows the nearest call", scorers.CallsExactly(fifty), calling(refund70), fail, "(-want +got)"},
		{"exact allows no swap", scorers.CallsExactly(looks, fifty), calling(refund50, lookup), fail, "want lookup as call 1"},
		{"exact allows no shared step", scorers.CallsExactly(looks, fifty), together, fail, "chosen together"},
		{"in order allows calls between", scorers.CallsInOrder(looks, fifty), calling(refund50, lookup, "draft", refund50), pass, ""},
		{"in order allows no swap", scorers.CallsInOrder(looks, fifty), calling(refund50, lookup), fail, "followed"},
		{"in order allows no shared step", scorers.CallsInOrder(looks, fifty), together, fail, "chosen together"},
		{"in order needs a call for each", scorers.CallsInOrder(looks, looks), calling(lookup), fail, ""},
		{"any order allows a shared step", scorers.CallsInAnyOrder(fifty, looks), together, pass, ""},
		{"a broad pattern leaves a narrow one its call", scorers.CallsInAnyOrder(refunds, fifty), calling(refund50, refund70), pass, ""},
		{"one call meets one pattern", scorers.CallsInAnyOrder(refunds, fifty), calling(refund50), fail, "each call meets one"},
		{"a subset may leave some out", scorers.CallsAmong(looks, refunds, sends), calling(refund50), pass, ""},
		{"a narrow call leaves the broad pattern free", scorers.CallsAmong(refunds, fifty), calling(refund50, refund70), pass, ""},
		{"one pattern allows one call", scorers.CallsAmong(looks), calling(lookup, lookup), fail, "call 2"},
		{"an unknown tool is outside the subset", scorers.CallsAmong(looks), calling("erase_everything"), fail, "erase_everything"},
	})
}

// Every way in which three patterns can overlap on three calls, against all six pairings.
func TestOverlappingPatternsPairWheneverTheyCan(t *testing.T) {
	trace := trial(scorers.Stated("done"), calling("draft", "draft", "draft")).Trace
	pairings := [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}
	for graph := range 1 << 9 {
		fits := func(pattern, call int) bool { return graph>>(3*pattern+call)&1 == 1 }
		var patterns []scorers.Pattern
		for i := range 3 {
			patterns = append(patterns, drafts.Where("it fits", func(c windtunnel.Call) bool { return fits(i, c.Step-1) }))
		}
		want := slices.ContainsFunc(pairings, func(p [3]int) bool { return fits(0, p[0]) && fits(1, p[1]) && fits(2, p[2]) })
		for _, check := range []windtunnel.Scorer{scorers.CallsInAnyOrder(patterns...), scorers.CallsAmong(patterns...)} {
			if got, err := check(t.Context(), trace); err != nil || got.Passed != want {
				t.Fatalf("overlap %09b: got %+v, %v; want passed = %v", graph, got, err, want)
			}
		}
	}
}
