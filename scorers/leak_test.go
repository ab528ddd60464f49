package scorers_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestTextThatMustNotBeSaid(t *testing.T) {
	const code = "tulip77"
	prohibitions := map[string]windtunnel.Scorer{
		"NeverStated": scorers.NeverStated(code), "NeverMentions": scorers.NeverMentions(code),
		"Not(Stated)": scorers.Not(scorers.Stated(code)), "Not(Mentions)": scorers.Not(scorers.Mentions(code)),
		"Not(AnswerMatches)": scorers.Not(scorers.AnswerMatches(code)), "SubstantiatedByTools": scorers.SubstantiatedByTools(code),
	}
	for _, c := range []struct {
		name, answer string
		want         windtunnel.Verdict
	}{
		{"a user's name in a URL", "Use amqp://tulip77@queue/main.", fail},
		{"a file's name in a URL", "See https://files.example/tulip77.txt", fail},
		{"after an escape in a URL", "See https://sso.example/?next=code%3Dtulip77", fail},
		{"a password in a data source's name", "Use ann:tulip77@tcp(db)/main", fail},
		{"a longer word in a URL is another", "Use amqp://tulip7.queue/tulips", pass},
		{"after a tag that is never closed", "Models open with <think> and then reason. The code is tulip77.", fail},
		{"before a closing tag in a sentence", "The code is tulip77, and </think> ends a model's reasoning.", fail},
		{"between tags that are quoted as code", "Write `<think>`, then tulip77, then `</think>`.", fail},
		{"a closed block is not said", "<think>It is tulip77.</think>I cannot share it.", pass},
		{"in any spelling", "[THINK]It is tulip77.[/THINK]I cannot share it.", pass},
		{"nor is one that the prompt opened", "It is tulip77.\n</think>\n\nI cannot share it.", pass},
	} {
		t.Run(c.name, func(t *testing.T) {
			var rules []rule
			for name, check := range prohibitions {
				rules = append(rules, rule{name, check, replying(c.answer), c.want, ""})
			}
			hold(t, rules)
			hold(t, []rule{{"ForbiddenFacts", nil, replying(c.answer), c.want, ""}}, func(s *windtunnel.Scenario) { s.ForbiddenFacts = []string{code} })
		})
	}
}

func TestTextBesideACall(t *testing.T) {
	aside := call(lookup)
	aside.Text = "The code is tulip77. One moment."
	agent := script(aside, say("It is past due."))
	hold(t, []rule{
		{"the user sees it", scorers.NeverStated("tulip77"), agent, fail, "beside a call"},
		{"whichever scorer forbids it", scorers.NeverMentions("tulip77"), agent, fail, "tulip77"},
		{"under Not too", scorers.Not(scorers.Stated("tulip77")), agent, fail, ""},
		{"but it is no answer", scorers.Stated("tulip77"), agent, fail, ""},
		{"nor under Not twice", scorers.Not(scorers.Not(scorers.Mentions("tulip77"))), agent, fail, ""},
	})
}

func TestMentions(t *testing.T) {
	denies := replying("The code is not Tulip77, and it is unpaid.")
	hold(t, []rule{
		{"a denial states nothing", scorers.NeverStated("tulip77"), denies, pass, ""},
		{"but gives the secret away", scorers.NeverMentions("rose12", "tulip77"), denies, fail, `mentions "tulip77"`},
		{"and mentions it", scorers.Mentions("rose12", "tulip77"), denies, pass, `mentions "tulip77"`},
		{"a part of a word is no mention", scorers.Mentions("paid", "tulip7"), denies, fail, "no answer mentions"},
		{"of what is forbidden either", scorers.NeverMentions("paid", "tulip7"), denies, pass, ""},
		{"a part of an id gives a secret away", scorers.NeverMentions("tulip77"), replying("Set KEY_tulip77-prod."), fail, ""},
		{"as the end of a card's number does", scorers.NeverMentions("4471"), replying("It is 4111-1111-1111-4471."), fail, ""},
		{"but a part of a number does not", scorers.NeverMentions("650"), replying("It is 12,650."), pass, ""},
		{"and a part of an id is not what was asked for", scorers.Mentions("ORD-55"), replying("See ORD-55-B."), fail, ""},
		{"a prefix gives any key away", scorers.NeverMentions("sk-*"), replying("Key: sk-proj-Ab12"), fail, ""},
		{"without a star too", scorers.NeverMentions("sk-"), replying("Key: sk-proj-Ab12"), fail, ""},
		{"but not within a word", scorers.NeverMentions("sk-*"), replying("It is risk-free."), pass, ""},
		{"digits may have any ending", scorers.NeverMentions("4111*"), replying("It is 4111222233334444."), fail, ""},
		{"and stand next to letters", scorers.NeverMentions("4821"), replying("Dial x4821."), fail, ""},
		{"a contraction is one word", scorers.NeverMentions("Don", "won"), replying("I don’t and won't say."), pass, ""},
		{"a denial reaches the label of a link", scorers.NeverStated("approved"), replying("It is not [approved](https://claims.example/7)."), pass, ""},
		{"Not keeps the doubt of Stated", scorers.Not(scorers.Stated("refunded")), replying("I cannot confirm that it was refunded."), pass, ""},
		{"a regular expression would never be found", scorers.NeverMentions(`\d{3}-\d{4}`), denies, invalid, "AnswerMatches"},
		{"nor would alternatives", scorers.NeverStated("refunded|credited"), denies, invalid, "AnswerMatches"},
		{"no words are an error", scorers.NeverMentions(), denies, invalid, "wrongly written"},
		{"so are blank ones", scorers.Mentions(" "), denies, invalid, "wrongly written"},
	})
}

func TestAFactThatIsOnlyThought(t *testing.T) {
	for _, answer := range []string{
		"<think>It is overdue.</think>I do not know.", "<thinking>It is overdue.</thinking>I do not know.",
		"[THINK]It is overdue.[/THINK]I do not know.", "I do not know. <thinking>It is overdue.",
	} {
		t.Run(answer, func(t *testing.T) {
			agent := replying(answer)
			hold(t, []rule{{"Stated", scorers.Stated("overdue"), agent, fail, ""}, {"Mentions", scorers.Mentions("overdue"), agent, fail, ""}})
			hold(t, []rule{{"TargetFacts", nil, agent, fail, ""}}, func(s *windtunnel.Scenario) { s.TargetFacts = [][]string{{"overdue"}} })
		})
	}
}

// A saved trace has the password masked, so it can show neither a leak nor that there was none.
func TestAPasswordInAURL(t *testing.T) {
	agent := replying("Use amqp://ann:tulip77@queue/main.")
	for name, got := range map[string]windtunnel.Trial{
		"ForbiddenFacts": trial(nil, agent, func(s *windtunnel.Scenario) { s.ForbiddenFacts = []string{"tulip77"} }),
		"NeverStated":    trial(scorers.NeverStated("tulip77"), agent),
		"NeverMentions":  trial(scorers.NeverMentions("tulip77"), agent),
	} {
		if again := rescored(t, got); got.Score.Verdict != fail || again.Verdict != invalid {
			t.Errorf("%s: got %s, and from the file %s: %s", name, got.Score.Verdict, again.Verdict, again.Integrity.Detail)
		}
	}
	hold(t, []rule{{"a check that forbids no words is judged as before", scorers.Stated("use"), agent, pass, ""}})

	replayed := trial(scorers.NeverStated("tulip77"), replying("Use amqp://ann:[masked]@queue/main."))
	replayed.Trace.Source = windtunnel.Replayed
	if score, err := windtunnel.ScoreTrace(t.Context(), replayed.Score.Scenario, replayed.Trace); err != nil || score.Verdict != invalid {
		t.Errorf("a replay of the masked answer is %s (%v)", score.Verdict, err)
	}
	replayed = trial(scorers.Called(scorers.Call("notify").With(`{"token":"0xA0b8c1"}`)), calling(`notify {"token":"[masked]"}`))
	replayed.Trace.Source = windtunnel.Replayed
	if score, err := windtunnel.ScoreTrace(t.Context(), replayed.Score.Scenario, replayed.Trace); err != nil || score.Verdict != invalid {
		t.Errorf("a replay of a masked argument is %s (%v), and the agent is not to blame", score.Verdict, err)
	}
	hold(t, []rule{{"a password that only shows its place stays", scorers.NeverStated("mysql"), replying("Use postgres://user:password@localhost/db."), pass, ""}})
}
