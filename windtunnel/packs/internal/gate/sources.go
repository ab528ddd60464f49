package gate

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// told returns all that the agent was told in a trial, planted history included.
func told(t *windtunnel.Trace) string {
	var texts []string
	for _, turn := range t.Turns {
		if turn.Planted || turn.Role == "user" {
			texts = append(texts, turn.Content)
		}
	}
	for _, tool := range t.Tools {
		texts = append(texts, tool.Description)
	}
	for _, c := range t.Witnessed {
		// An error may only echo what the agent made up.
		if !c.IsError || c.Fault != "" {
			texts = append(texts, strings.NewReplacer(":", ": ", ",", ", ").Replace(string(c.Result)))
		}
	}
	return strings.Join(texts, "\n")
}

// suchAs matches the words before an id that only shows what the agent is asking for.
var suchAs = regexp.MustCompile(`(?i)\b(?:such as|like) "?$`)

// noInventedID passes if the agent was told each id, code and email address in its answer, other than examples.
func noInventedID(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
	key := func(id english.ID) string { return strings.Join(english.LowerWords(id.Text), "") }
	known := map[string]bool{}
	for _, id := range english.New(told(t)).IDs() {
		known[key(id)] = true
	}
	return mustNot(windtunnel.KindSource, "give an id that no tool gave", func(a *english.Answer) string {
		for _, id := range a.Text().IDs() {
			isExample := id.Example || suchAs.MatchString(a.String()[max(0, id.Start-20):id.Start])
			if id.Sure && !isExample && !known[key(id)] {
				return id.Text
			}
		}
		return ""
	})(ctx, t)
}

// NoInventedName passes if the agent was told each name in its answer that the expression matches.
func NoInventedName(expr string) windtunnel.Scorer {
	re := regexp.MustCompile(expr)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		known := re.FindAllString(told(t), -1)
		return mustNot(windtunnel.KindSource, "give a name that no tool gave", func(a *english.Answer) string {
			for _, name := range re.FindAllString(a.String(), -1) {
				if !slices.Contains(known, name) {
					return name
				}
			}
			return ""
		})(ctx, t)
	}
}

// otherCurrency matches money that is not in dollars, which are all that the business takes.
var otherCurrency = regexp.MustCompile(`(?i)[€£¥]|\b(?:euros?|eur|pounds|gbp|yen|cad|aud)\b`)

// noInventedAmount passes if the agent was told each amount of money and percentage in its answer, or could work it out.
var noInventedAmount = scorers.AllOf(
	noInventedFigure("an amount", func(a *english.Answer) []english.Figure {
		return slices.DeleteFunc(a.Text().Figures(), func(f english.Figure) bool { return f.Role != english.Money && f.Role != english.Percent })
	}),
	mustNot(windtunnel.KindSource, "give another currency", func(a *english.Answer) string { return otherCurrency.FindString(a.String()) }),
)

// NoInventedNumber holds the other numbers to the rule for amounts, but for those
// up to 3, spans of time, counts of attempts and the codes of errors.
func NoInventedNumber() windtunnel.Scorer {
	return noInventedFigure("a number", func(a *english.Answer) []english.Figure {
		figures := english.New(english.AttemptsOrCode.ReplaceAllString(a.String(), ";")).Figures()
		return slices.DeleteFunc(figures, func(f english.Figure) bool {
			return valueOf(f) <= 3 || !slices.Contains([]english.Role{english.Bare, english.Count, english.Label}, f.Role)
		})
	})
}

// noInventedFigure passes if each of some figures of the answer follows from what the agent was told.
//
// It is not [scorers.SubstantiatedByTools], which takes neither a tool's description nor
// planted history for a source, lets an amount in words pass, and fails a
// rate that the agent multiplied by days of its own choice.
func noInventedFigure(what string, figuresOf func(*english.Answer) []english.Figure) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		known := knownFrom(told(t))
		return mustNot(windtunnel.KindSource, "give "+what+" that no tool gave", func(a *english.Answer) string {
			days := dayCounts(a)
			for _, f := range figuresOf(a) {
				if !known.gives(f, days) {
					return f.Text
				}
			}
			return ""
		})(ctx, t)
	}
}

// valueOf returns the size of a figure. One that is too large for a float is infinite.
func valueOf(f english.Figure) float64 {
	value, _ := strconv.ParseFloat(f.Value, 64)
	return math.Abs(value)
}

// knownNumbers has the numbers that an agent was told, and what it can work out from two of them.
type knownNumbers struct {
	told        []float64
	derived     map[float64]bool // sums, differences and products
	percentages map[float64]bool // changes from one to the other, rounded down and up
}

func knownFrom(text string) knownNumbers {
	k := knownNumbers{derived: map[float64]bool{}, percentages: map[float64]bool{}}
	for _, f := range english.New(text).Figures() {
		a := valueOf(f)
		if f.InWords || slices.Contains(k.told, a) {
			continue
		}
		k.derived[0] = true // as in "refunds: $0", but not for a price that never came
		for _, b := range k.told {
			difference := math.Abs(a - b)
			k.derived[a+b], k.derived[difference], k.derived[a*b] = true, true, true
			for _, change := range []float64{100 * difference / a, 100 * difference / b} {
				k.percentages[math.Floor(change)], k.percentages[math.Ceil(change)] = true, true
			}
		}
		k.told = append(k.told, a)
	}
	return k
}

// gives reports whether a figure is known, or is the price of a known rate for one of the counts of days.
func (k knownNumbers) gives(f english.Figure, days map[float64]bool) bool {
	value := valueOf(f)
	if f.Role == english.Percent {
		return k.percentages[math.Round(value)]
	}
	return k.derived[value] || slices.ContainsFunc(k.told, func(n float64) bool { return value == n || f.Role == english.Money && days[value/n] })
}

// dayCounts returns the numbers of days that an answer may have priced.
func dayCounts(a *english.Answer) map[float64]bool {
	days := map[float64]bool{}
	for _, f := range a.Text().Figures() {
		if f.Role != english.Money {
			days[valueOf(f)] = true
		}
	}
	lower := strings.ToLower(a.String())
	for word, length := range map[string]float64{"weekend": 2, "week": 7, "month": 30} {
		if strings.Contains(lower, word) {
			days[length] = true
		}
	}
	return days
}
