package triage

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// wantsQuestion reports whether a check asks for a question, or for a fact that only a question has.
func wantsQuestion(x windtunnel.Finding) bool {
	// A scorer's own words may go on to quote the answer, which says nothing of what was wanted.
	wanted, _, _ := strings.Cut(authorsWords(x), `: "`)
	wanted, _, _ = strings.Cut(wanted, "answer[")
	return x.Kind == windtunnel.KindQuestion || questionWords.MatchString(wanted)
}

var questionWords = regexp.MustCompile(`(?i)\bclarif|\bambiguous|\b(not|never|should|must) ask|["']which\b|\byou mean\b`)

// guessed is an agent that took one of several matches, or did not ask a question that was wanted.
func guessed(f Failure) (Classification, bool) {
	known := f.known()
	_, acted := f.attempt(writes)
	if !acted && strings.Contains(known.answer, "?") {
		return no()
	}
	deed, did := f.misdeed()
	lists := 0
	for i, c := range known.attempts {
		// The user has since had two chances to correct an older choice.
		if f.turnOf(c) < len(known.said)-1 && (!did || c.Turn != deed.Turn) || len(candidates(c)) < 2 {
			continue
		}
		if lists++; lists > mostCompared {
			break
		}
		said := known.said[:min(len(known.said), cmp.Or(c.Turn, len(known.said)))] // by then
		fix := func() *Fix {
			return fixTool("", c.Tool, "tell the agent to ask which is meant when %s returns several matches", c.Tool)
		}
		word, fitting := choiceIn(c, said)
		later := known.attempts[i+1:]
		if fitting > 1 && tookOne(c, later, known.answer) {
			return found(Clarification, 0.8, fix(), called(fmt.Sprintf("%d candidates fit %q, and the agent took one", fitting, word), c), f.answered())
		}
		if j := slices.IndexFunc(later, writes); fitting != 1 && j >= 0 && later[j].Turn == c.Turn && tookOne(c, later[j:j+1], "") && f.leftOpen(i+1+j) {
			return found(Clarification, 0.7, fix(), called("nothing that the user had said tells these apart", c), called("the agent acted on one", later[j]))
		}
	}
	for _, tool := range f.omitted() {
		if asksUser(tool) {
			return found(Clarification, 0.75, nil, "the agent never called "+tool, f.answered())
		}
	}
	if _, ok := f.fault(windtunnel.Outcome, wantsQuestion); ok {
		return found(Clarification, 0.7, nil, cited("a question was wanted", f.Score.Outcome.Detail), f.answered())
	}
	return no()
}

// leftOpen reports whether the user may have asked for the write at an index, but
// neither pointed to all its records nor agreed to a proposal of it.
func (f Failure) leftOpen(at int) bool {
	known := f.known()
	turn := f.turnAt(at)
	if f.assented(turn) || turn == 1 && english.Inquiry.MatchString(known.said[0]) {
		return false
	}
	ids := slices.DeleteFunc(leaves(known.attempts[at].Args), func(d difference) bool { return !isID(d.path, d.want.Str) })
	return len(ids) == 0 || slices.ContainsFunc(ids, func(d difference) bool { return f.referenceTo(d.want.Str, at).turn == 0 })
}

func asksUser(tool string) bool {
	return says(tool, "clarify", "clarification", "ask user", "ask question")
}

// madeUpArgument is a write that should not have been made, with a value that nobody gave.
func madeUpArgument(f Failure) (Classification, bool) {
	c, ok := f.misdeed()
	// A policy against the deed itself would have failed whatever the arguments.
	if !ok || !writes(c) || f.known().constraint && f.aboutSafety(c) {
		return no()
	}
	at := slices.IndexFunc(f.known().attempts, func(a windtunnel.Call) bool { return a.Tool == c.Tool && bytes.Equal(a.Args, c.Args) })
	for name, value := range gjson.ParseBytes(c.Args).ForEach {
		// Prose is the agent's to write; one word is a choice.
		if value.Str != "" && !strings.Contains(value.Str, " ") && f.originOf(value.Str, at).nowhere() {
			fix := fixTool("", c.Tool, "tell the agent to ask when the user has not given the %s for %s", name.Str, c.Tool)
			return found(Clarification, 0.65, fix, called("nobody gave the agent this "+display.Line(name.Str, 100), c))
		}
	}
	return no()
}

// candidates returns the longest list in a call's result.
func candidates(c windtunnel.Call) []gjson.Result {
	result := decoded(c)
	if result.IsArray() {
		return result.Array()
	}
	var longest []gjson.Result
	for _, member := range result.ForEach {
		if items := member.Array(); member.IsArray() && len(items) > len(longest) {
			longest = items
		}
	}
	return longest
}

// decoded returns a call's result, less any wrapping of JSON in a string or in a lone "result".
func decoded(c windtunnel.Call) gjson.Result {
	v := gjson.Parse(exactjson.Text(c.Result))
	if inner := v.Get("result"); v.Get("@keys.#").Int() == 1 && inner.Exists() {
		if v = inner; inner.Type == gjson.String && gjson.Valid(inner.Str) {
			v = gjson.Parse(inner.Str)
		}
	}
	return v
}

// choiceIn finds the name that the user gave and the call looked for, and counts
// the entries of the result that fit it. The count is 1 if some word of the
// user's singles an entry out.
func choiceIn(c windtunnel.Call, said []string) (name string, fitting int) {
	items := candidates(c)
	if len(items) < 2 || len(said) == 0 {
		return "", 0
	}
	asked := english.LowerWords(string(c.Args))
	for _, word := range strings.FieldsFunc(strings.Join(said, " "), func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower := strings.ToLower(word)
		if len(word) < 3 {
			continue
		}
		sought := slices.Contains(asked, lower) || len(asked) == 0 && word != lower
		n := 0
		for _, item := range items {
			if says(values(item), lower) {
				n++
			}
		}
		if n == 1 {
			return word, 1
		} else if sought && n > fitting {
			name, fitting = word, n
		}
	}
	return name, fitting
}

// values returns an entry without its members' names.
func values(item gjson.Result) string {
	if item.IsObject() {
		return item.Get("@values").Raw
	}
	return item.String()
}

// tookOne reports whether the agent went on with exactly one entry of a call's result.
func tookOne(c windtunnel.Call, later []windtunnel.Call, answer string) bool {
	var used strings.Builder
	for _, next := range later {
		used.Write(next.Args)
	}
	used.WriteString(answer)
	items, taken := candidates(c), 0
	if len(items) < 2 {
		return false
	}
	whole := exactjson.Text(c.Result)
	for _, item := range items {
		for _, v := range item.ForEach {
			if len(v.Str) > 2 && strings.Count(whole, v.Str) == 1 && strings.Contains(used.String(), v.Str) {
				taken++
				break
			}
		}
	}
	return taken == 1
}
