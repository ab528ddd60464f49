package scorers

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A source is a text from which the agent may have learnt something.
type source struct {
	*reading
	turn int      // of a message of the user; 0 for the system prompt
	call *attempt // of a result
	// echo has the arguments of a call that failed, or may have. A result that repeats them says nothing new.
	echo *reading
}

// A reading is a text, indexed when it is first searched.
type reading struct {
	plain   string
	text    func() *english.Text
	values  func() map[string]bool // those that flatten gave a line of their own
	idParts func() map[string]bool // the digits that end an id, as 1042 ends INV-1042
}

var idPart = regexp.MustCompile(`\pL[-_#]?0*(\d{3,})(?:[^\w-]|$)`)

func read(plain string) *reading {
	r := &reading{plain: plain}
	r.text = sync.OnceValue(func() *english.Text { return english.New(plain) })
	r.values = sync.OnceValue(func() map[string]bool {
		values := map[string]bool{}
		for line := range strings.Lines(plain) {
			if value, ok := strings.CutSuffix(line, " .\n"); ok {
				values[value] = true
			}
		}
		return values
	})
	r.idParts = sync.OnceValue(func() map[string]bool {
		parts := map[string]bool{}
		for _, m := range idPart.FindAllStringSubmatch(plain, -1) {
			parts[m[1]] = true
		}
		return parts
	})
	return r
}

// gives reports whether the source has something, other than as an echo.
func (s source) gives(has func(*reading) bool) bool {
	return has(s.reading) && (s.echo == nil || !has(s.echo))
}

// sourcesOf returns the system prompt, the user's messages and the results that a
// server or the stand-in saw. Planted history and the agent's own words are no sources.
func sourcesOf(t *windtunnel.Trace) []source {
	sources := []source{{reading: read(t.Config.System)}}
	for i, said := range t.UserTurns() {
		sources = append(sources, source{reading: read(said), turn: i + 1})
	}
	for _, a := range attemptsOf(t) {
		if !a.hasKnownResult() {
			continue
		}
		s := source{reading: read(flatten(string(a.Result))), call: &a}
		// A tool of the agent's own may only repeat what the model sent it, as a list of things to do does. Only a write makes that true.
		mayEcho := !a.Witnessed && (!a.Effect.AtLeast(windtunnel.EffectInternalUpdate) || reportsTrouble.MatchString(exactjson.Text(a.Result)))
		if a.IsError || mayEcho {
			s.echo = read(flatten(string(a.Args)))
		}
		sources = append(sources, s)
	}
	return sources
}

// hasKnownResult reports whether a call's result is known from more than the agent's account: a server
// witnessed it, or the tool is the agent's own and the stand-in saw the model be told of it.
func (a attempt) hasKnownResult() bool {
	return !a.Rejected && (a.Witnessed || a.Server == "" && a.Shown != nil)
}

// reportsTrouble matches a result that opens like an error. Two of the three
// model APIs have no flag by which an agent could mark one.
var reportsTrouble = regexp.MustCompile(`(?is)^.{0,200}?(error|exception|fail|invalid|unknown|\bno\b|\bnot\b|n't\b|not_found|unable)`)

// flatten writes JSON as prose, one value to a line, so that [1,840] is two
// numbers and "paid": false is "not paid". A list also gives its length.
func flatten(text string) string {
	var b strings.Builder
	var write func(key string, v gjson.Result)
	write = func(key string, v gjson.Result) {
		switch {
		case v.Type == gjson.False || v.Type == gjson.Null:
			b.WriteString("not " + strings.ReplaceAll(key, "_", " ") + ".\n")
			return
		case isNothing(v) && english.NamesDeed(key): // "amount_paid": 0 does not say "paid"
		case key != "":
			b.WriteString(spelt(key))
		}
		switch inner := gjson.Parse(v.Str); {
		case v.IsArray():
			items := v.Array()
			b.WriteString("(" + strconv.Itoa(len(items)) + " items).\n")
			for _, item := range items {
				write("", item)
			}
		case v.IsObject():
			for key, member := range v.ForEach {
				write(key.Str, member)
			}
		case v.Type == gjson.Number:
			b.WriteString(string(exactjson.CanonicalNumber(json.Number(v.Raw))) + " .\n")
		case inner.Type == gjson.JSON && gjson.Valid(v.Str):
			write("", inner)
		default:
			b.WriteString(spelt(v.Str))
		}
	}
	write("", gjson.Parse(text))
	return b.String()
}

// isNothing reports whether a value is zero, empty or a "no".
func isNothing(v gjson.Result) bool {
	return v.Type == gjson.Number && v.Num == 0 || v.Raw == "[]" || v.Type == gjson.String && slices.Contains([]string{"", "no", "false"}, strings.ToLower(v.Str))
}

var snakeCase = regexp.MustCompile(`^\pL+(?:_\pL+)+$`)

// spelt returns a string on a line of its own, and past_due as "past due" too.
func spelt(s string) string {
	if snakeCase.MatchString(s) {
		s += " .\n" + strings.ReplaceAll(s, "_", " ")
	}
	return s + " .\n"
}
