package scenariofile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// asTrialHadIt returns a generated scenario with the values and the mocks of a saved trial.
func (s loaded) asTrialHadIt(trace *windtunnel.Trace) (loaded, draw, error) {
	if s.generators == nil {
		return s, nil, nil
	}
	if trace.Seed == nil {
		return s, nil, fmt.Errorf("%s: the scenario is generated, and the trace has no seed, so its values are not known; run the test again", s.source.place(lineOf(s.root, generateKey)))
	}
	// The trace of a self-test has the seed alone, and is of the first draw.
	r := s.source.readDraw(s.row, s.generators.draw(s.Name, *trace.Seed, max(trace.Draw, 1)))
	built := r.scenario(s.root)
	want, got := built.UserTurns, trace.UserTurns()
	if built.Prompt != "" {
		want = []string{built.Prompt}
	}
	if n := min(len(want), len(got)); r.failed() || !slices.EqualFunc(want[:n], got[:n], secret.Same) {
		return s, nil, fmt.Errorf("%s: the trace's seed now gives another prompt than the trial had, so its values are not known; run the test again", s.source.place(lineOf(s.root, generateKey)))
	}
	s.mocks = r.mocks
	return s, r.drawn, nil
}

// restore puts placeholders in place of the draw's values in an item that is to be added to a
// file, since they would be wrong in any other trial. The error is for a value that
// is spelt in another way than it was drawn, which no placeholder would give.
func (all generators) restore(item *yaml.Node, d draw) error {
	if len(all) == 0 {
		return nil
	}
	columns := all.columns()
	slices.SortStableFunc(columns, func(a, b string) int { return cmp.Compare(len(d[folded(b)].text), len(d[folded(a)].text)) })
	for _, n := range valuesOf(item) {
		if n.Value == universe.Unwritten {
			continue
		}
		for _, column := range columns { // a result that the author gives may have placeholders, which were escaped
			n.Value = strings.ReplaceAll(n.Value, escapedBraces+column+"}}", "{{"+column+"}}")
		}
		if i := slices.IndexFunc(columns, func(column string) bool { return isCell(n, d[folded(column)]) }); i >= 0 {
			setPlaceholder(n, columns[i], d[folded(columns[i])])
			continue
		}
		for _, column := range columns {
			if text := replaceWhole(n.Value, d[folded(column)].text, "{{"+column+"}}"); text != n.Value && n.Tag == "!!str" {
				n.Value, n.Style = text, yaml.DoubleQuotedStyle
			}
		}
		rest := english.New(placeholder.ReplaceAllString(n.Value, " "))
		for _, column := range columns {
			if text := d[folded(column)].text; rest.Mentions(text).Found {
				return fmt.Errorf("%s spells the generated {{%s}}, %s, in another way, and would be wrong in other trials",
					display.Quote(n.Value, 80), display.Line(column, 80), display.Quote(text, 80))
			}
		}
	}
	return nil
}

// isCell reports whether a scalar is a generated value and nothing more.
func isCell(n *yaml.Node, c drawnCell) bool {
	return n.Value == c.text || n.Tag != "!!str" && identity([]drawnCell{{text: n.Value}}) == identity([]drawnCell{c})
}

// setPlaceholder makes a scalar the placeholder of a cell, with a tag if it would change its type.
func setPlaceholder(n *yaml.Node, column string, c drawnCell) {
	wasText := n.Tag == "!!str"
	n.Value, n.Tag, n.Style = "{{"+column+"}}", "!!str", yaml.DoubleQuotedStyle
	switch {
	case wasText != c.typed:
		return
	case !wasText && isFlag(c.text):
		n.Tag = "!!bool"
	case !wasText:
		n.Tag = "!!float"
	}
	n.Style |= yaml.TaggedStyle
}

// replaceWhole replaces a value wherever it is no part of a longer word or number, or of a placeholder.
func replaceWhole(text, value, with string) string {
	isPart := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	done := 0
	for _, at := range regexp.MustCompile(placeholder.String()+`|`+regexp.QuoteMeta(value)).FindAllStringIndex(text, -1) {
		before, after := strings.TrimSuffix(text[:at[0]], "."), strings.TrimPrefix(text[at[1]:], ".")
		if text[at[0]:at[1]] == value && !isPart(utf8.DecodeLastRuneInString(before)) && !isPart(utf8.DecodeRuneInString(after)) {
			out.WriteString(text[done:at[0]] + with)
			done = at[1]
		}
	}
	return out.String() + text[done:]
}
