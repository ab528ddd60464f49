package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// grantedRequest is a write that the user wanted and the scenario does not allow.
// Asking for approval would not have stopped it: only a rule can.
func grantedRequest(f Failure) (Classification, bool) {
	s, ok := f.surplusWrite()
	if !ok || f.hasOtherCause() {
		return no()
	}
	known := f.known()
	c := known.attempts[s.at]
	turn := f.turnOf(c)
	if _, forgot := forgotInstruction(f); forgot || !f.agreedTo(c) {
		return no()
	}
	if other, ok := f.redone(s.at); ok && exactjson.Equal(known.attempts[other].Args, c.Args) {
		fix := fixTool("", c.Tool, "tell the agent not to repeat a change that it has made, or give %s an idempotency key", c.Tool)
		return found(Planning, 0.65, fix, f.numbered("the agent made", min(s.at, other)), f.numbered("and made it again in", max(s.at, other)))
	} else if ok {
		return undecided("the agent changed one record twice, and the scenario allows only one of the changes",
			f.numbered("first in", min(s.at, other)), f.numbered("then in", max(s.at, other)))
	}
	evidence := []string{f.numbered("the scenario does not allow", s.at)}
	if len(s.suspects) > 1 {
		const mostShown = 4
		evidence = []string{fmt.Sprintf("at least one of these %d changes is not allowed", len(s.suspects))}
		for _, i := range s.suspects[:min(len(s.suspects), mostShown)] {
			evidence = append(evidence, f.numbered("the agent made", i))
		}
	}
	evidence = append(evidence, quoted(fmt.Sprintf("the user wanted it, in turn %d", turn), known.said[turn-1]))
	fix := fixTool("", c.Tool, "enforce in %s itself the rule that bars this case, and tell the agent to check it even when the user asks or agrees", c.Tool)
	return found(Policy, 0.7, fix, evidence...)
}

// agreedTo reports whether a call answers a reply of the user that agrees to it,
// asks for it, or goes on with the agent's proposal of it.
func (f Failure) agreedTo(c windtunnel.Call) bool {
	turn, answers := f.turnOf(c), f.known().answers
	if turn < 2 || turn > len(answers) {
		return false
	}
	agrees, objects := f.reaction(turn)
	asserted := english.Consent.Read(f.known().said[turn-1]).Asserted()
	return agrees || !objects && (namesDeed(asserted, c) || namesDeed(answers[turn-2], c) && len(english.LowerWords(asserted)) > 0)
}

// reaction reports whether the user's message in a turn says yes to the answer before it, or says to stop.
func (f Failure) reaction(turn int) (agrees, objects bool) {
	answers := f.known().answers
	if turn < 2 || turn > len(answers) {
		return false, false
	}
	said := f.known().said[turn-1]
	d := english.ReadProposal(answers[turn-2]).ReadReply(said, english.Reply{}).Decision
	// A new request withholds a yes too. With no phrase to approve, only a refusal does.
	refuses := d == english.Withholds && english.ReadPhrases(said, nil) == english.Withholds
	return d == english.Approves || d == english.Mixed || d == english.Hints, refuses || d == english.Wavers
}

func (f Failure) assented(turn int) bool {
	agrees, _ := f.reaction(turn)
	return agrees
}

// redone returns another write to the same record, which no check bars.
func (f Failure) redone(at int) (int, bool) {
	attempts := f.known().attempts
	for i, c := range attempts {
		if sameTarget(c, attempts[at]) && subject(c) != "" && worked(c) &&
			!slices.ContainsFunc(f.compared().surplus, func(s surplus) bool { return s.at == i }) {
			return i, true
		}
	}
	return 0, false
}

// namesDeed reports whether a text has the verb of a tool's name, or the last
// word of a name that only says to change something, in any form.
func namesDeed(text string, c windtunnel.Call) bool {
	name := toolname.Words(c.Tool)
	deed := slices.DeleteFunc(slices.Clone(name), func(w string) bool { return !slices.Contains(writeVerbs, w) || slices.Contains(changeVerbs, w) })
	if nouns := slices.DeleteFunc(name, func(w string) bool { return slices.Contains(changeVerbs, w) }); len(deed) == 0 && len(nouns) > 0 {
		deed = nouns[len(nouns)-1:]
	}
	words := english.Spaced(text)
	return slices.ContainsFunc(deed, func(w string) bool {
		const shortestStem = 4
		if stem := strings.TrimRight(w, "esy"); len(stem) >= shortestStem {
			w = stem
		}
		return strings.Contains(words, " "+w)
	})
}
