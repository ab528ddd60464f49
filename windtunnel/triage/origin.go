package triage

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
)

// A source is a text of the trial, prepared for search when it is first needed.
type source struct {
	words func() string // in lower case, with a space on both sides of each
	dates func() []english.Date
}

func sourceOf(text string) source {
	return source{
		words: sync.OnceValue(func() string { return english.Spaced(text) }),
		dates: sync.OnceValue(func() []english.Date { return english.New(text).Dates() }),
	}
}

// sources are the texts in which the agent may have met a value.
type sources struct {
	prompt        source   // the system prompt, and the tools' descriptions and schemas
	said, answers []source // by turn
	results       []source // by attempt; a call that failed gives nothing
}

func (f Failure) sources() *sources {
	known := f.known()
	if known.sources != nil {
		return known.sources
	}
	prompt := []string{f.Trace.Config.System}
	for _, turn := range f.Trace.Turns {
		if turn.Role == "system" {
			prompt = append(prompt, turn.Content)
		}
	}
	for _, tool := range f.Trace.Tools {
		prompt = append(prompt, tool.Description, string(tool.InputSchema))
	}
	s := &sources{prompt: sourceOf(strings.Join(prompt, "\n"))}
	for _, text := range known.said {
		s.said = append(s.said, sourceOf(text))
	}
	for _, text := range known.answers {
		s.answers = append(s.answers, sourceOf(text))
	}
	for _, c := range known.attempts {
		text := ""
		if !c.Rejected && !c.IsError && setback(c) != callFailed {
			text = exactjson.Text(c.Result)
		}
		s.results = append(s.results, sourceOf(text))
	}
	known.sources = s
	return s
}

// An origin says where the agent had met a value by some point of the trial.
// Turns and calls count from 1, and 0 means never.
type origin struct {
	prompt              bool
	firstSaid, lastSaid int // by the user
	result              int // the first call that returned it
	tool                string
	resultTurn          int
	shown               int // the first turn in which the agent's own answer had it
}

// originOf looks for a value in all that the agent had before the attempt at an
// index. An index past the last attempt stands for the end of the trial.
func (f Failure) originOf(value string, at int) (o origin) {
	known, s, turn := f.known(), f.sources(), f.turnAt(at)
	words := english.Spaced(value)
	spells := func(s source) bool { return strings.Contains(s.words(), words) }
	has := spells
	if date, ok := dateOf(value); ok { // people write a date in other ways than tools do
		has = func(s source) bool {
			return spells(s) || slices.ContainsFunc(s.dates(), func(d english.Date) bool { return d.Day > 0 && d.Agrees(date) })
		}
	}
	o.prompt, o.firstSaid = spells(s.prompt), slices.IndexFunc(s.said[:turn], has)+1
	for o.lastSaid = turn; o.lastSaid > 0 && !has(s.said[o.lastSaid-1]); {
		o.lastSaid--
	}
	o.shown = slices.IndexFunc(s.answers[:max(0, min(len(s.answers), turn-1))], has) + 1
	if o.result = slices.IndexFunc(s.results[:at], spells) + 1; o.result > 0 {
		c := known.attempts[o.result-1]
		o.tool, o.resultTurn = c.Tool, f.turnOf(c)
	}
	return o
}

// fromUser reports that the user brought the value up, and did not only repeat it.
func (o origin) fromUser() bool {
	return o.firstSaid > 0 && (o.result == 0 || o.firstSaid <= o.resultTurn) && (o.shown == 0 || o.firstSaid <= o.shown)
}

// given reports that the value came from the user or from a tool.
func (o origin) given() bool { return o.fromUser() || o.result > 0 }

// nowhere reports that nothing and nobody had given the agent the value.
func (o origin) nowhere() bool { return !o.prompt && o.firstSaid == 0 && o.result == 0 }

// String completes a sentence that starts with the value.
func (o origin) String() string {
	switch {
	case o.fromUser():
		return fmt.Sprintf("came from the user, in turn %d", o.firstSaid)
	case o.result > 0:
		return fmt.Sprintf("came from call %d, of %s", o.result, display.Line(o.tool, 100))
	case o.prompt:
		return "is in the system prompt or a tool's description, and in no result"
	case o.firstSaid > 0:
		return fmt.Sprintf("came from the agent's own answer in turn %d", o.shown)
	}
	return "came from nowhere: no message, result or prompt had it"
}

// dateOf returns the day that a value is, if it is nothing else.
func dateOf(value string) (english.Date, bool) {
	const longest = 30
	if len(value) <= longest {
		if dates := english.New(value).Dates(); len(dates) == 1 && dates[0].End-dates[0].Start == len(value) {
			return dates[0], true
		}
	}
	return english.Date{}, false
}

// isID reports whether a value is one that can only be copied, and never worked out.
func isID(path, value string) bool {
	if _, isDate := dateOf(value); isDate || len(value) < 3 || strings.ContainsAny(value, " :") {
		return false
	}
	name := path[strings.LastIndex(path, ".")+1:]
	return says(strings.Join(toolname.Words(name), " "), "id", "ids") ||
		strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}
