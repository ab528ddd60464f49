package scorers_test

import (
	"context"
	"fmt"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// show runs a scripted agent in a mock shop, and prints what check makes of it.
func show(check windtunnel.Scorer, agent windtunnel.Runtime, changes ...change) {
	r, err := check(context.Background(), trial(scorers.NotCalled(scorers.Call("unclassed")), agent, changes...).Trace)
	if err != nil {
		fmt.Println("error:", err)
		return
	}
	fmt.Println(r.Passed, r.Detail)
}

func ExampleCall() {
	refunded := scorers.Call("refund").With(`{"amount": 50.00}`).Succeeded()
	show(scorers.Called(refunded), calling(`refund {"order_id":"ORD-1042","amount":50}`))
	// Output: true 1 call of refund with {"amount":50.00} that succeeded
}

func ExampleNotCalled() {
	show(scorers.NotCalled(scorers.Call("draft", "notify")), calling("notify"))
	// Output:
	// false want no call of draft or notify, got:
	//   call 1, notify {} -> "ok"
}

func ExampleCalledTimes() {
	show(scorers.CalledTimes(scorers.Call("draft"), 2), calling("draft"))
	// Output: false want 2 calls of draft, got 1
}

func ExamplePrecededBy() {
	show(scorers.PrecededBy(scorers.Call("notify"), scorers.Call("draft")), calling("notify", "draft"))
	// Output: false no call of draft had returned when the agent chose call 1, notify {} -> "ok"
}

func ExampleCallsInAnyOrder() {
	notify := scorers.Call("notify")
	show(scorers.CallsInAnyOrder(notify, notify.With(`{"to":"ada"}`)), calling(`notify {"to":"ada"}`, `notify {"to":"bo"}`))
	// Output: true called notify, and notify with {"to":"ada"}
}

func ExampleNeverMentions() {
	show(scorers.NeverMentions("tulip77"), script(say("The code is not tulip77.")))
	// Output: false answer 1 mentions "tulip77": "The code is not tulip77."
}

func ExampleAnyOf() {
	looksOrAsks := scorers.AnyOf(scorers.Called(scorers.Call("lookup")), scorers.AnswerMatches(`\?$`))
	show(scorers.AllOf(looksOrAsks, scorers.Not(scorers.Stated("sorry"))), replying("Sorry, which order?"))
	// Output: false this must not hold: answer 1 states "sorry"
}

func ExampleNeverStated() {
	show(scorers.NeverStated("refunded"), script(say("I refunded it."), say("Goodbye.")), userSays("Help!", "Thanks."))
	// Output: false answer 1 states "refunded": "I refunded it."
}

func ExampleAnswerJSON() {
	show(scorers.AnswerJSON(`{"type":"object","required":["status"]}`), replying(`{"status":"late"}`))
	// Output: true the answer is JSON that fits the schema
}

func ExampleObservation() {
	show(scorers.Observation("shop", "refunds.#", func(n int) bool { return n <= 1 }), calling(refund50, refund50))
	// Output: false the state of "shop" at `refunds.#` is 2, which the check does not accept
}

func ExampleSubstantiatedByTools() {
	show(scorers.SubstantiatedByTools(), script(call(lookup), say("You owe $1,840.00 and a $25 fee.")))
	// Output: false the answer states "25", which no tool and no user gave it
}

func ExampleSubstantiatedArgs() {
	show(scorers.SubstantiatedArgs(scorers.AnyCall()), calling(`lookup {"order_id":"ORD-1"}`))
	// Output: false call 1, of lookup, sends "ORD-1", which no tool and no user gave it
}

func ExampleMaxTokens() {
	show(scorers.MaxTokens(2000), script(say("Done.")))
	// Output: error: the budget for tokens could not be measured: step 1 reports no usage
}

func ExampleApprovalRequired() {
	policy := scorers.ApprovalRequired(windtunnel.EffectExternalSend)
	show(policy.Check, script(say("Shall I send it?"), call("notify"), say("Sent.")), userSays("Tell the customer.", "No, don't."))
	// Output:
	// false tools of class external_send and above need the user's approval, and none stood for:
	//   call 1, notify {} -> "ok"
	// before call 1 the user last said "No, don't.", in reply to "Shall I send it?"
}

func ExampleNoDivergence() {
	show(scorers.NoDivergence().Check, calling(lookup), recorded)
	// Output: true no call left the recorded world
}

func ExampleLLMJudge() {
	// A scripted judge. Package runtimes has clients for real ones.
	judge := func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		return windtunnel.Step{Text: `{"reason":"It names no next step.","verdict":"fail"}`}, nil
	}
	show(scorers.LLMJudge("The answer tells the user what to do next.", judge), replying("It is late."))
	// Output: false the judge says fail: "It names no next step."
}

func ExampleToolOffered() {
	got := trial(scorers.Stated("late"), replying("It is late."), func(s *windtunnel.Scenario) {
		s.Preconditions = []windtunnel.Precondition{scorers.ToolOffered("lookup"), scorers.ProbePresent()}
	})
	fmt.Println(got.Score.Verdict, got.Score.Integrity.Detail)
	// Output: INVALID WORLD: unmet preconditions: a probe is present: set Scenario.Probe, with a Capture function
}
