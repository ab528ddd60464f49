package scenariofile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A pattern is a [scorers.Pattern] as a file has it.
type pattern struct {
	origin
	Tool        []string `key:"tool,short" doc:"The tool's name, or several of which any will do. Without it, every tool matches."`
	With        object   `key:"with" doc:"Arguments that the call has. It may have others."`
	WithExactly object   `key:"with_exactly" doc:"All of the call's arguments."`
	Succeeded   bool     `key:"succeeded" doc:"Only a call whose result is no error."`
	TookEffect  bool     `key:"took_effect" doc:"Only a call that the tool carried out, whatever the agent was then told."`
	InTurn      int      `key:"in_turn" doc:"Only a call in answer to this message of the user, counted from 1."`
}

func (r *reader) patterns(given []pattern) []scorers.Pattern {
	built := make([]scorers.Pattern, len(given))
	for i, p := range given {
		built[i] = r.pattern(p)
	}
	return built
}

func (r *reader) pattern(p pattern) scorers.Pattern {
	built := scorers.AnyCall()
	if len(p.Tool) > 0 {
		built = scorers.Call(p.Tool[0], p.Tool[1:]...)
	} else if p.has("tool") {
		r.fault(p.line("tool"), "tool is an empty list; without the key, every tool matches")
	}
	r.mentioned, r.patternsRead = append(r.mentioned, p.Tool...), r.patternsRead+1
	if p.has("with") {
		built = r.withArguments(built, p.Tool, r.arguments("with", p.With), false)
	}
	if p.has("with_exactly") {
		built = r.withArguments(built, p.Tool, r.arguments("with_exactly", p.WithExactly), true)
	}
	if p.has("succeeded") && !p.Succeeded || p.has("took_effect") && !p.TookEffect {
		r.fault(p.node.Line, "succeeded and took_effect can only be true; without them, a call matches either way")
	}
	if p.Succeeded {
		built = built.Succeeded()
	}
	if p.TookEffect {
		built = built.TookEffect()
	}
	if p.has("in_turn") {
		built, r.lastTurn = built.InTurn(p.InTurn), max(r.lastTurn, p.InTurn)
	}
	return built
}

// withArguments narrows a pattern to some arguments. A cell is text, and a prohibition
// of "500" would never fire on the number 500. So each argument gets the type that its
// tool's schema gives it, and where no schema decides, it matches as either.
func (r *reader) withArguments(p scorers.Pattern, tools []string, args []argument, exact bool) scorers.Pattern {
	var certain, all jsonview.Object
	for _, arg := range args {
		raw, sure := r.typeOf(arg, tools)
		if setMember(&all, arg.name, raw); sure {
			setMember(&certain, arg.name, raw)
		}
	}
	want := json.RawMessage(all.JSON())
	switch {
	case len(certain) == len(all) && exact:
		return p.WithExactly(want)
	case len(certain) == len(all):
		return p.With(want)
	case len(certain) > 0:
		p = p.With(certain.JSON())
	}
	what := "the arguments include "
	if exact {
		what = "the arguments are "
	}
	return p.Where(what+display.Line(string(want), 300), func(c windtunnel.Call) bool {
		return universe.Fits(want, c.Args) && (!exact || universe.Fits(c.Args, want))
	})
}

// typeOf returns an argument of a pattern, and whether a call of these tools can have it in that type alone.
func (r *reader) typeOf(arg argument, names []string) (raw json.RawMessage, sure bool) {
	ambiguous := !bytes.Equal(arg.asText, arg.typed)
	var tools []knownTool
	for _, name := range names {
		if tool, known := r.tools[name]; known {
			tools = append(tools, tool)
		} else if r.unstarted {
			tools = append(tools, knownTool{Tool: windtunnel.Tool{InputSchema: anyArguments}})
		}
	}
	takes := func(raw json.RawMessage) bool {
		return slices.ContainsFunc(tools, func(t knownTool) bool { return admits(t.InputSchema, arg.name, raw) == nil })
	}
	areOwn := len(tools) == 0 || len(tools) < len(names) // nothing at all is known of the agent's own tools
	guessed := slices.ContainsFunc(tools, func(t knownTool) bool { return t.inferred })
	if ambiguous && (guessed || takes(arg.typed)) {
		r.checkNumber(arg.node, string(arg.typed))
	}
	switch {
	case areOwn && ambiguous:
		r.fault(arg.line, `no schema says whether %s is text or a number; write !!str "{{column}}", !!float "{{column}}" or !!bool "{{column}}"`, display.Quote(arg.name, 80))
	case isOneCell(arg.node) && !ambiguous && formattedNumber.MatchString(exactjson.Text(arg.asText)) && (areOwn || guessed || takes(json.RawMessage("1"))):
		r.fault(arg.line, `%s would never match a number; format its column as 1840.5 is, or write !!str "{{column}}" if it is text`, display.Line(string(arg.asText), 80))
	case areOwn:
	case guessed && !slices.ContainsFunc(tools, func(t knownTool) bool { return schema.Lists(t.InputSchema, arg.name) }):
		r.fault(arg.line, "%s has no input_schema, and no reply's when has the argument %s, so a model would not know to send it; add either",
			display.Line(names[0], 80), display.Quote(arg.name, 80))
	case guessed: // the schema refuses no call, so only words have a single type
		text := exactjson.Text(arg.asText)
		return arg.asText, arg.asText[0] == '"' && !isFlag(text) && !jsonNumber.MatchString(text)
	case ambiguous && takes(arg.typed) && takes(arg.asText):
		return arg.asText, false
	case ambiguous && takes(arg.typed):
		return arg.typed, true
	}
	return arg.asText, true
}

// anyArguments is the input schema of a tool whose own is not known.
var anyArguments = json.RawMessage(`{"type":"object"}`)

// formattedNumber matches a number as spreadsheets show it, such as 1,840 or 12,5 € or $20.
var formattedNumber = regexp.MustCompile(`^-?(\p{Sc}\p{Zs}?\d[\d.,]*|\d[\d.,\p{Zs}]*[\p{Sc}%]|\d+([.\p{Zs}]\d{3})*,[\d,.]+|[1-9]\d{0,2}(\p{Zs}\d{3})+(\.\d+)?)$`)

// sentArguments returns the arguments of a scripted call, each in the type that the tool's schema gives it.
func (r *reader) sentArguments(tool string, args object) json.RawMessage {
	var sent jsonview.Object
	for _, arg := range r.arguments("args", args) {
		raw, t := arg.asText, r.tools[tool]
		if t.InputSchema != nil && admits(t.InputSchema, arg.name, raw) != nil && admits(t.InputSchema, arg.name, arg.typed) == nil {
			raw = arg.typed
		}
		if drawn := r.json(arg.node); !bytes.Equal(drawn, arg.asText) && (t.InputSchema == nil || admits(t.InputSchema, arg.name, drawn) == nil) {
			raw = drawn
		}
		setMember(&sent, arg.name, raw)
	}
	return json.RawMessage(sent.JSON())
}

// admits reports why a tool with an input schema could never be sent an argument.
func admits(inputSchema json.RawMessage, name string, raw json.RawMessage) error {
	var v any
	if err := exactjson.Unmarshal(raw, &v); err != nil {
		return err
	}
	v = exactjson.MapNumbers(v, func(n json.Number) any { return exactjson.CanonicalNumber(n) })
	return schema.Admits(inputSchema, map[string]any{name: v}, false)
}
