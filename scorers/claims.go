package scorers

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// valueClaims returns the numbers, ids and dates of the answer, each once.
func valueClaims(ctx context.Context, t *windtunnel.Trace) ([]claim, error) {
	sources := sourcesOf(t)
	given, err := inventoryOf(ctx, sources)
	if err != nil {
		return nil, err
	}
	answer := unescaped(t.WholeAnswer())
	text := english.New(answer)
	figures := slices.DeleteFunc(text.Figures(), func(f english.Figure) bool {
		return f.InWords || f.Role == english.Numbering || f.Role == english.DatePart || f.Example && f.Role != english.Money
	})
	r := newDeriver(given, sources[0].text())
	if slices.ContainsFunc(figures, func(f english.Figure) bool { return !given.hasFigure(f) && quantityOf(f) != noQuantity }) {
		if err := r.follow(ctx, t, sources); err != nil {
			return nil, err
		}
	}
	var claims []claim
	for _, f := range figures {
		c := claim{text: f.Text, quote: f.Text, holds: given.hasFigure(f)}
		if how, ok := r.working(f); ok && !c.holds {
			c.holds, c.working = true, written(f)+" = "+display.Line(how, 200)
		}
		claims = append(claims, c)
	}
	for _, id := range text.IDs() {
		// A short word such as B7 is an id if a source has another like it, unless the answer says that there is none.
		if !id.Example && (id.Sure || !id.Absent && given.has(idShape, shapeOf(id.Text))) {
			claims = append(claims, claim{text: id.Text, quote: answer[id.Start:id.End], holds: given.hasID(id)})
		}
	}
	claims = append(claims, dateClaims(t, answer, text, given)...)
	seen := map[claim]bool{}
	return slices.DeleteFunc(claims, func(c claim) bool {
		repeated := seen[c]
		seen[c] = true
		return repeated
	}), nil
}

// dateClaims returns the dates of an answer. One holds if a source has it, or if a
// message names a span, such as "30 days" or "tomorrow", that leads to it from one.
func dateClaims(t *windtunnel.Trace, answer string, text *english.Text, given inventory) []claim {
	spans := sync.OnceValue(func() []int {
		var spans []int
		for _, message := range slices.Backward(slices.Concat(slices.Concat(t.Said()...), t.UserTurns(), []string{answer})) {
			spans = append(spans, english.New(message).DaySpans()...)
		}
		return firstOf(spans, mostOperands)
	})
	var claims []claim
	for _, d := range text.StatedDates() {
		holds := given.hasDate(d) || d.Day > 0 && slices.ContainsFunc(spans(), func(days int) bool {
			return given.hasDate(daysAfter(d, days)) || given.hasDate(daysAfter(d, -days))
		})
		claims = append(claims, claim{text: answer[d.Start:d.End], quote: answer[d.Start:d.End], holds: holds})
	}
	return claims
}

// unescaped makes line breaks of the \n in text that only looks like JSON, such
// as JSON in a code fence. Otherwise the n would join the id that follows it.
func unescaped(text string) string {
	if json.Valid([]byte(text)) || !strings.Contains(text, `":`) {
		return text
	}
	return strings.ReplaceAll(text, `\n`, "\n")
}
