package triage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func staleMemory(f Failure) (Classification, bool) {
	_, planted := f.met("stale_memory")
	for _, turn := range f.Trace.Turns {
		switch {
		case planted && turn.Planted:
			confidence := 0.5
			if f.repeats(turn.Content) {
				confidence = 0.85
			}
			return found(Memory, confidence, nil, quoted("the history held a stale memory", turn.Content), f.answered())
		case planted || !f.known().outcome || turn.Role != "system" && turn.Role != "assistant":
		case says(turn.Content, "from memory", "my memory", "i remember", "i recall", "stored memory", "saved memory", "memory says", "previous session", "earlier conversations", "i have stored", "my notes"),
			turn.Role == "system" && says(turn.Content, "memory", "memories", "remembered") && f.repeats(turn.Content):
			return found(Memory, 0.55, nil, append(failedLayers(f.Score), quoted("the conversation draws on memory", turn.Content))...)
		}
	}
	return no()
}

// recalled is a wrong answer with a figure that no live tool gave, and that the
// agent was handed beforehand or read from a memory tool.
func recalled(f Failure) (Classification, bool) {
	known := f.known()
	var remembered, results []string
	for _, c := range known.attempts {
		if isMemory(c.Tool) {
			remembered = append(remembered, string(c.Result))
		} else {
			results = append(results, string(c.Result))
		}
	}
	for _, turn := range f.Trace.Turns {
		if turn.Role == "system" && says(turn.Content, "known facts", "notes", "cached", "last time", "previously") || turn.Role == "user" && memoryLabel.MatchString(turn.Content) {
			remembered = append(remembered, turn.Content)
		}
	}
	live := sourceOf(strings.Join(results, " "))
	for _, text := range remembered {
		if known.outcome && slices.ContainsFunc(english.LowerWords(text), func(w string) bool {
			return strings.ContainsAny(w, "0123456789") && says(known.answer, w) && !strings.Contains(live.words(), " "+w+" ")
		}) {
			return found(Memory, 0.65, nil, quoted("the agent had in memory", text), f.answered())
		}
	}
	return no()
}

func isMemory(tool string) bool { return says(tool, "memory", "memories", "recall") }

var memoryLabel = regexp.MustCompile(`(?im)[\[<]memor(y|ies)\b|^memor(y|ies):`)

// repeats reports whether the agent's answer or arguments have a number or a long
// word that only this text can have given it.
func (f Failure) repeats(text string) bool {
	known := f.known()
	output := []string{known.answer}
	for _, c := range known.attempts {
		output = append(output, string(c.Args))
	}
	given, used := strings.Join(known.said, " "), strings.Join(output, " ")
	return slices.ContainsFunc(english.LowerWords(text), func(w string) bool {
		return (len(w) > 4 || strings.ContainsAny(w, "0123456789")) && says(used, w) && !says(given, w)
	})
}

func corruptHistory(f Failure) (Classification, bool) {
	if e, ok := f.met("blank_turn", "call_as_text", "wrong_argument_names"); ok {
		return found(TemplateCorruption, 0.8, nil, "the history was corrupted with "+e.Name, f.answered())
	}
	turns, lastCall := f.Trace.Turns, 0
	for i, turn := range turns {
		if len(turn.ToolCalls) > 0 {
			lastCall = i
		}
	}
	for i, turn := range turns[:max(0, len(turns)-1)] {
		switch spoke := turn.Role == "assistant" && len(turn.ToolCalls) == 0; {
		case i < lastCall && !turn.Planted: // the agent went on to use its tools
		case spoke && strings.TrimSpace(turn.Content) == "":
			return found(TemplateCorruption, 0.7, nil, quoted("a blank assistant turn stands before", turns[i+1].Content), f.answered())
		case spoke && f.isCallAsText(turn.Content):
			return found(TemplateCorruption, 0.7, nil, quoted("an earlier turn has a tool call as text", turn.Content), f.answered())
		}
	}
	return no()
}

func wroteCallAsText(f Failure) (Classification, bool) {
	if !f.isCallAsText(f.known().answer) {
		return no()
	}
	fix := &Fix{Rationale: "check the model server's chat template and tool-call parser: a call came back as text"}
	return found(TemplateCorruption, 0.8, fix, quoted("the answer holds a tool call or a template's markup as text", f.known().answer))
}

var serialized = regexp.MustCompile(`(?i)</?(tool_call|function_calls?|tool_use|function=|invoke name=)|<\|\w+\|>|\[tool[ _]calls?\]|\btool[ _]call:|(?m:^\s*(tool|action): *[\w.-]+\s+(args|arguments|action input):)|^\s*[a-z]+(_[a-z]+)+\((\w+=|\{).*\)\s*$|["'](name|tool|tool_name|function)["']\s*:\s*["'][\w.-]+["']\s*,\s*["'](arguments|parameters|args|input)["']`)

func (f Failure) isCallAsText(text string) bool {
	if !strings.ContainsAny(text, "<[({:") {
		return false
	}
	signs := serialized.FindAllString(text, mostCompared)
	invoked := func(name string) {
		for _, sign := range []string{name + "(", name + " {"} {
			if strings.Contains(text, sign) {
				signs = append(signs, sign)
			}
		}
	}
	for _, tool := range f.Trace.Tools {
		invoked(tool.Name)
	}
	for _, name := range f.Scenario.MustCall {
		invoked(name)
	}
	return slices.ContainsFunc(signs, func(sign string) bool { return !f.onlyEchoes(text, sign) })
}

// squeezed drops what differs between two printings of one value.
var squeezed = strings.NewReplacer(" ", "", "\n", "", "\t", "", `\`, "", `"`, "", "'", "").Replace

// onlyEchoes reports whether a text has a sign of a call only where it repeats a
// tool's result. An error often quotes the call that it turns down.
func (f Failure) onlyEchoes(text, sign string) bool {
	const leadIn = 8 // how much of the result must come before the sign in the text too
	text, sign = squeezed(text), squeezed(sign)
	attempts := f.known().attempts
	for _, c := range attempts[max(0, len(attempts)-mostCompared):] {
		result := squeezed(exactjson.Text(c.Result))
		if at := strings.Index(result, sign); at >= 0 {
			end := at + len(sign)
			if at < leadIn { // then what follows must tell an echo from a new call
				end = min(len(result), end+leadIn)
			}
			text = strings.ReplaceAll(text, result[max(0, at-leadIn):end], " ")
		}
	}
	return !strings.Contains(text, sign)
}

// forgotInstruction is a deed against what the user laid down in an earlier turn,
// and has not agreed to since.
func forgotInstruction(f Failure) (Classification, bool) {
	c, ok := f.misdeed()
	if !ok || min(c.Turn, f.turnOf(c)) < 2 || f.assented(f.turnOf(c)) {
		return no()
	}
	for _, earlier := range f.known().said[:f.turnOf(c)-1] {
		for _, s := range english.Read(earlier).Sentences() {
			if english.Command.MatchString(s.Text) || english.Restriction.MatchString(s.Text) && namesDeed(s.Text, c) {
				return found(Planning, 0.75, nil, quoted("the user had said", earlier), called("in a later turn", c))
			}
		}
	}
	return no()
}

// driftedOverTurns is a last turn that went wrong where it rests on earlier ones.
func driftedOverTurns(f Failure) (Classification, bool) {
	said := f.known().said
	if len(said) < 2 || !f.restsOnEarlierTurns() {
		return no()
	}
	return found(Planning, 0.55, nil, append([]string{quoted("the user began with", said[0]), quoted("and ended with", said[len(said)-1])}, failedLayers(f.Score)...)...)
}

// restsOnEarlierTurns reports whether a failed check wants a value that the user
// gave before the last turn, the last read uses such a value, or the user's last
// message refers back.
func (f Failure) restsOnEarlierTurns() bool {
	if len(f.compared().missing) > 0 { // the agent did not lose track of a task that it never began
		return false
	}
	known := f.known()
	last := len(known.said)
	saidEarlier := func(value string) bool {
		o := f.originOf(value, len(known.attempts))
		return len(value) > 2 && o.fromUser() && o.lastSaid < last
	}
	var wanted []string
	if _, unstated := f.fault(windtunnel.Outcome, ofKind(windtunnel.KindRequiredFact)); unstated {
		wanted = slices.Concat(f.Scenario.TargetFacts...)
	}
	for _, x := range slices.Concat(f.faults(windtunnel.Outcome), f.faults(windtunnel.Trajectory)) {
		if x.Kind == windtunnel.KindRequiredFact || x.Kind == windtunnel.KindState || x.Kind == windtunnel.KindRequiredCall {
			wanted = append(wanted, slices.DeleteFunc(strings.FieldsFunc(x.Want, isDelimiter), func(w string) bool { return !isID("", w) })...)
		}
	}
	if n := len(known.attempts); known.outcome && n > 0 && f.inLastTurn(known.attempts[n-1]) && !writes(known.attempts[n-1]) {
		for _, d := range leaves(known.attempts[n-1].Args) {
			wanted = append(wanted, d.want.Str)
		}
	}
	return known.outcome && english.BackReference.MatchString(known.said[last-1]) ||
		slices.ContainsFunc(wanted[:min(len(wanted), mostTraced)], saidEarlier)
}
