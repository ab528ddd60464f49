package scenariofile

// This file finds the slips of people who type YAML: those that break it, and those that
// it reads without complaint as something else. The second kind could weaken a check.

import (
	"errors"
	"io"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
)

const quotePlaceholder = `put text that begins with {{, or has it inside [ ] or { }, in quotes: "{{column}}"`

var (
	syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	oddSpace    = regexp.MustCompile(`^[ -]*(\w+:)?\x{a0}`)
	// usualSlips are what most often breaks a line.
	usualSlips = []struct {
		line   *regexp.Regexp
		advice string
	}{
		{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
		{regexp.MustCompile(`^\s*- +\{\{|^[^"']*[:,\[] *\{\{|^[^"']*: +[\[{][^"']*\{\{`), quotePlaceholder},
		{regexp.MustCompile(`^\s*(- +)?\w+: +[^"'\[{|>#][^#]*:( |$)`), `put text that has ": " in quotes`},
		{regexp.MustCompile(`[\[{][^"']*\?`), "inside [ ] and { }, put text that has a ? in quotes"},
		{regexp.MustCompile(`"[^"]*\\[^"]*"`), `put text that has a \ in single quotes`},
	}
)

// syntaxFault words the parser's error. That names the line where the enclosing block begins,
// or none. So the line at fault is found as the first up to which the text gives the same error.
func syntaxFault(text string, err error) *remark {
	const mostSearched = 256 << 10 // bytes
	number, problem := 0, err.Error()
	if m := syntaxError.FindStringSubmatch(problem); m != nil {
		number, _ = strconv.Atoi(m[1]) // there may be none
		problem = m[2]
	}
	if len(text) > mostSearched {
		return faultAt(max(number, 1), "this is not valid YAML, here or below: %s", display.Line(problem, 200))
	}
	lines := slices.Collect(strings.Lines(text))
	last := sort.Search(len(lines)-1, func(i int) bool { return firstError(strings.Join(lines[:i+1], "")) == err.Error() })
	if i := slices.IndexFunc(lines[:last+1], oddSpace.MatchString); i >= 0 {
		return faultAt(i+1, "this is not valid YAML: the line has a no-break space, so type its spaces again")
	}
	for _, slip := range usualSlips {
		if slip.line.MatchString(strings.TrimRight(lines[last], "\r\n")) {
			return faultAt(last+1, "this is not valid YAML: %s", slip.advice)
		}
	}
	return faultAt(last+1, "this is not valid YAML: %s; check the indentation, the quotes and the brackets", display.Line(problem, 200))
}

// firstError returns what the parser says of a text, or "".
func firstError(text string) string {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return ""
		} else if err != nil {
			return err.Error()
		}
	}
}

// cutOff matches a comment that is more likely the rest of the text before it, as in "order #1042".
var cutOff = regexp.MustCompile(`^#([^ \t#]| *\d+\W*$)`)

// misread reports a value of which YAML drops a part, or keeps one that was meant as syntax.
func misread(n *yaml.Node) *remark {
	switch first, _ := utf8.DecodeRuneInString(n.Value); {
	case n.Style&yaml.TaggedStyle != 0 && !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool"}, n.Tag):
		return faultAt(n.Line, "the tag %s is not known; put text that begins with ! in quotes", display.Quote(n.Tag, 40))
	case isPlain(n) && n.Value != "" && cutOff.MatchString(n.LineComment):
		return faultAt(n.Line, "YAML takes %s for a comment; put the text in quotes, with the # if that is part of it", display.Quote(n.LineComment, 40))
	case isPlain(n) && strings.ContainsRune("“”„‘’", first):
		return faultAt(n.Line, `YAML takes curly quotes for part of the text; write straight ones, as in "text"`)
	}
	return nil
}

// unusedHolder reports a key for anchors to which no alias refers, since nothing reads what stands under it.
func unusedHolder(documents []*yaml.Node, used map[*yaml.Node]bool) *remark {
	var isUsed func(*yaml.Node) bool
	isUsed = func(n *yaml.Node) bool { return used[n] || slices.ContainsFunc(n.Content, isUsed) }
	for _, root := range documents {
		for key, v := range members(root) {
			if strings.HasPrefix(key.Value, anchorPrefix) && !isUsed(v) {
				return faultAt(key.Line, "no alias refers to %s, so what stands under it is not read", display.Quote(key.Value, 80))
			}
		}
	}
	return nil
}

var (
	// joinedItems matches unquoted text that is a list whose dashes or indentation went wrong.
	joinedItems = regexp.MustCompile(`^-[\pL{]| -[ \pL]`)
	// splitNumber matches two items that were one number, such as 1,840.
	splitNumber = regexp.MustCompile(`\d\n\d{3}([^\d\n][^\n]*)?$`)
)

// checkList reports a list of items of a type that YAML reads as more items than were meant, or fewer.
func (r *reader) checkList(key string, list *yaml.Node, of reflect.Type) {
	areFacts := slices.Contains([]string{"target_facts", "forbidden_facts", "stated", "mentions", "never_stated", "never_mentions", "facts", "phrases"}, key)
	items := itemsOf(list)
	for i, item := range items {
		if areFacts && strings.Contains(item.Value, "{") {
			r.checkSingleBraces(item, true)
		}
		switch before := items[max(i-1, 0)]; {
		case !isPlain(item) || of.Kind() == reflect.Int:
		case areFacts && joinedItems.MatchString(item.Value):
			r.fault(item.Line, `YAML reads %s as one item; begin each with "- " at the same depth, or put it in quotes`, display.Quote(item.Value, 80))
		case areFacts && item == list && (strings.Contains(item.Value, ", ") || strings.Contains(item.Value, "; ")):
			r.fault(item.Line, "YAML reads %s as one item; put several in [ ] with commas, or one in quotes", display.Quote(item.Value, 80))
		case i > 0 && isPlain(before) && before.Line == item.Line && item.Column == before.Column+utf8.RuneCountInString(before.Value)+1 &&
			splitNumber.MatchString(before.Value+"\n"+item.Value):
			r.fault(item.Line, "YAML reads %s as two items; put it in quotes, or a space after the comma", display.Line(before.Value+","+item.Value, 80))
		}
	}
}

// checkExpression returns a regular expression without the line end that a block has. It reports
// one in which double quotes have turned \b into a backspace, which no answer has.
func (r *reader) checkExpression(n *yaml.Node, text string) string {
	if n.Style&yaml.DoubleQuotedStyle != 0 && strings.Contains(n.Value, "\b") {
		r.fault(n.Line, `between double quotes, \b is a backspace; put a regular expression in single quotes`)
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return strings.TrimRight(text, "\n")
	}
	return text
}

// singleBraces matches a name in one pair of braces, unless it is a wildcard of a path.
var singleBraces = regexp.MustCompile(`(?:^|[^/{])(\{([^{}\n]{1,100})\}\}?)`)

// checkSingleBraces reports {column} for {{column}}. Within prose it may be meant, so there it is only warned of.
func (r *reader) checkSingleBraces(n *yaml.Node, isFact bool) {
	if r.row.columns == nil && r.drawn == nil {
		return
	}
	for _, m := range singleBraces.FindAllStringSubmatch(placeholder.ReplaceAllString(n.Value, "{{"), -1) {
		severity := warning
		if isFact || m[1] == n.Value {
			severity = fault
		}
		if r.row.columns[folded(m[2])] {
			r.say(severity, n.Line, "%s is plain text; for the case's value, write {{%s}}", display.Quote(m[1], 80), display.Line(m[2], 80))
		} else if _, ok := r.drawn[folded(m[2])]; ok {
			r.say(severity, n.Line, "%s is plain text; for the generated value, write {{%s}}", display.Quote(m[1], 80), display.Line(m[2], 80))
		}
	}
}

var thousandsOrFraction = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// checkNumber reports a cell that is about to be read as a number, and could be either of two.
func (r *reader) checkNumber(n *yaml.Node, text string) {
	if _, generated := r.wholeDrawn(n); r.row.european && !generated && text != n.Value && thousandsOrFraction.MatchString(text) {
		r.fault(n.Line, "in a file with semicolons the point in %s may mark thousands; write the number without it, or with another count of decimals", text)
	}
}
