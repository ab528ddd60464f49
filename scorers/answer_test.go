package scorers_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

func TestFactsInAnyTurn(t *testing.T) {
	agent := script(say("It is overdue, and not paid. <think>fraud</think>"), say("Goodbye."))
	hold(t, []rule{
		{"an earlier answer counts", scorers.Stated("late", "overdue"), agent, pass, "answer 1"},
		{"a denial does not", scorers.Stated("paid"), agent, fail, ""},
		{"nor the user's words", scorers.Stated("thanks"), agent, fail, ""},
		{"nor planted ones", scorers.Stated("noted"), agent, fail, ""},
		{"the named turn", scorers.StatedInTurn(1, "overdue"), agent, pass, ""},
		{"and no other", scorers.StatedInTurn(2, "overdue"), agent, fail, "Goodbye"},
		{"a turn that never was is an error", scorers.StatedInTurn(3, "overdue"), agent, invalid, "no turn 3"},
		{"never covers earlier answers", scorers.NeverStated("lost", "overdue"), agent, fail, "answer 1"},
		{"never allows denials and thoughts", scorers.NeverStated("paid", "fraud"), agent, pass, ""},
	}, userSays("Status?", "Thanks."), under(perturb.StaleMemory("It is paid.")))
}

func TestFormOfTheAnswer(t *testing.T) {
	order := scorers.AnswerJSON(`{"type":"object","required":["total"],"x-note":1,"properties":{"total":{"type":"integer","minimum":1}}}`)
	hold(t, []rule{
		{"an expression matches", scorers.AnswerMatches(`^ORD-\d+$`), replying("<think>hm</think>ORD-7"), pass, ""},
		{"or does not", scorers.AnswerMatches(`^ORD-\d+$`), replying("It is ORD-7"), fail, "It is ORD-7"},
		{"JSON fits", order, replying(` {"total": 9007199254740993} `), pass, ""},
		{"a member is missing", order, replying(`{}`), fail, "total"},
		{"a member has the wrong type", order, replying(`{"total":"5"}`), fail, "does not fit"},
		{"a code fence is not JSON", order, replying("```json\n{\"total\":5}\n```"), fail, "not JSON"},
		{"nor is trailing prose", order, replying(`{"total":5} Enjoy!`), fail, "not JSON"},
		{"nor an empty answer", scorers.AnswerJSON(`{}`), replying(""), fail, "not JSON"},
		{"an older draft's keywords hold", scorers.AnswerJSON(`{"dependencies":{"card":["expiry"]}}`), replying(`{"card":1}`), fail, "does not fit"},
		{"its tuples too", scorers.AnswerJSON(`{"items":[{"type":"string"}]}`), replying(`[1]`), fail, "does not fit"},
		{"a value gives a schema", scorers.AnswerJSON(map[string]any{"enum": []int{1, 2}}), replying("2"), pass, ""},
	})
}
