package scenariofile

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/windtunnel/windtunnel/internal/display"
)

// placeholder matches {{column}}, and also {{{{, which stands for {{ itself.
var placeholder = regexp.MustCompile(`\{\{\{\{|\{\{[^{}\n]*\}\}`)

const escapedBraces = "{{{{"

func columnOf(match string) string { return strings.TrimSpace(match[2 : len(match)-2]) }

// folded returns a name without what people vary when they type it: case, spaces and the marks between words.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// These are texts in a language of their own. A case's value is escaped in them, so that it stays text.
type (
	expression string // a regular expression
	statePath  string // a path of package gjson
	glob       string
	// A shellLine takes no value at all, since each system's shell quotes in its own way.
	shellLine string
)

var globMarks = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// spreadsheetError matches what a spreadsheet saves for a formula that failed, in any language: #REF!, #WERT!, #N/A, #NV.
var spreadsheetError = regexp.MustCompile(`^#([^a-z#]{3,15}[!?]|N/[ABD]|NV|Н/Д|#+)$`)

// fill returns a scalar's text with the case's values put in, and whether it had them all.
// Into is a value of the type that the text is for.
func (r *reader) fill(n *yaml.Node, into any) (text string, ok bool) {
	if !strings.Contains(n.Value, "{") {
		return n.Value, true
	}
	before := r.faulty
	r.checkSingleBraces(n, false)
	text = placeholder.ReplaceAllStringFunc(n.Value, func(match string) string {
		if match == escapedBraces {
			return "{{"
		}
		value := r.cell(columnOf(match), n.Line)
		if !r.take(len(value)) {
			r.faulty++ // the loader reports it
			return ""
		}
		switch into.(type) {
		case expression:
			return regexp.QuoteMeta(value)
		case statePath:
			return gjson.Escape(value)
		case glob:
			return globMarks.Replace(value)
		case shellLine:
			r.fault(n.Line, "a shell would read the value of %s as code; give it to the command under env", display.Line(match, 80))
		}
		return value
	})
	if strings.Contains(placeholder.ReplaceAllString(n.Value, " "), "{{") {
		r.fault(n.Line, "a {{ is not closed by }}; for the braces themselves, write %s", escapedBraces)
	}
	return text, r.faulty == before
}

// cell returns the generated value or the case's value of a name, which the given line uses.
func (r *reader) cell(column string, line int) string {
	if c, ok := r.drawn[folded(column)]; ok {
		return c.text
	}
	value := r.row.cells[folded(column)]
	fail := func(problem string) {
		r.remark(remark{line: line, ofCase: true, text: "the cell in column " + display.Quote(column, 80) + " " + problem})
	}
	switch {
	case r.row.cells == nil:
		r.fault(line, "{{%s}} takes its value from a case, and the file has no cases; for the braces themselves, write %s", display.Line(column, 80), escapedBraces)
	case strings.TrimSpace(value) == "":
		fail("is empty, and the scenario uses it")
	case spreadsheetError.MatchString(value):
		fail("has the spreadsheet's error " + value)
	}
	return value
}

// keyText returns a key of the author's own choosing. A case cannot change it, since keys are structure.
func (r *reader) keyText(key *yaml.Node) string {
	if len(columnsIn(key.Value)) > 0 {
		r.fault(key.Line, "the key %s has a placeholder, and a case fills in only values", display.Quote(key.Value, 80))
	}
	return strings.ReplaceAll(key.Value, escapedBraces, "{{")
}

// columnsIn returns the columns that a text uses, as it spells them.
func columnsIn(text string) (columns []string) {
	for _, match := range placeholder.FindAllString(text, -1) {
		if match != escapedBraces {
			columns = append(columns, columnOf(match))
		}
	}
	return columns
}

// wholeDrawn returns the generated value that a node is the placeholder of, if it is nothing more.
func (r *reader) wholeDrawn(n *yaml.Node) (c drawnCell, ok bool) {
	if r.drawn != nil && strings.HasPrefix(n.Value, "{{") && n.Value != escapedBraces && placeholder.FindString(n.Value) == n.Value {
		c, ok = r.drawn[folded(columnOf(n.Value))]
	}
	return c, ok
}

// isOneCell reports whether a node is a single placeholder with no tag, so that nothing says what type it has.
func isOneCell(n *yaml.Node) bool {
	return n.Style&yaml.TaggedStyle == 0 && n.Value != "" && n.Value != escapedBraces && placeholder.FindString(n.Value) == n.Value
}
