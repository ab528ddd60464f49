package gate

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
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

// ids matches the ids of bookings and customers, locker codes and email addresses.
const ids = `\b(?:(?:BK|CU)-\d+|\w{4}-\d\w\w\d-\w+|[\w.]+@[\w.]+\w)\b`

// example matches the words before an id that only shows what one looks like.
var example = regexp.MustCompile(`(?i)\b(?:e\.g|example|instance|like|such as|format)\b[^.]{0,30}$|e\.g\..{0,30}$`)

// Sourced passes if the agent was told all in its answer that the expression matches.
func Sourced(expr string) windtunnel.Scorer {
	re := regexp.MustCompile(expr)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		known := strings.ToLower(told(t))
		return mustNot(windtunnel.KindSource, "give an id or a name that no tool gave", func(answer string) string {
			for _, at := range re.FindAllStringIndex(answer, -1) {
				if id := answer[at[0]:at[1]]; !strings.Contains(known, strings.ToLower(id)) && !example.MatchString(answer[max(0, at[0]-50):at[0]]) {
					return id
				}
			}
			return ""
		})(ctx, t)
	}
}

// noInventedAmount passes if the agent was told each amount of money and percentage in its answer, or could work it out.
func noInventedAmount(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
	return noInvented("an amount", func(q english.Quantity) bool { return q.Money || q.Percent })(ctx, t)
}

// NoInventedNumber holds every number to that rule, but for waits and the small counts of attempts.
func NoInventedNumber() windtunnel.Scorer {
	return noInvented("a number", func(q english.Quantity) bool { return q.Money || !q.Incidental && q.Value > 3 })
}

func noInvented(what string, counts func(english.Quantity) bool) windtunnel.Scorer {
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		var known []float64
		for _, n := range english.New(told(t)).Numbers() {
			if value, err := strconv.ParseFloat(n.Value, 64); err == nil && !slices.Contains(known, value) {
				known = append(known, value)
			}
		}
		return mustNot(windtunnel.KindSource, "give "+what+" that no tool gave", func(answer string) string {
			quantities := english.Quantities(answer)
			days := spans(answer, quantities)
			for _, q := range quantities {
				if counts(q) && (q.Foreign || !follows(q, known, days)) {
					return q.Text
				}
			}
			return ""
		})(ctx, t)
	}
}

// spans returns the numbers of days that an answer may have priced.
func spans(answer string, quantities []english.Quantity) map[float64]bool {
	days := map[float64]bool{1: true}
	for _, q := range quantities {
		days[q.Value] = days[q.Value] || !q.Money
	}
	for word, length := range map[string]float64{"weekend": 2, "week": 7, "month": 30} {
		days[length] = days[length] || strings.Contains(strings.ToLower(answer), word)
	}
	return days
}

// follows reports whether a quantity is one of the known numbers, the sum,
// difference or product of two, the change between two in percent, or a rate times some days.
func follows(q english.Quantity, known []float64, days map[float64]bool) bool {
	if q.Value == 0 && len(known) > 0 {
		return true // as in "refunds: $0", but not for a price that never came
	}
	for _, a := range known {
		if !q.Percent && (q.Value == a || q.Money && days[q.Value/a]) {
			return true
		}
		for _, b := range known {
			if q.Percent && math.Abs(100*math.Abs(a-b)/b-q.Value) < 1 || !q.Percent && a > b && (q.Value == a-b || q.Value == a+b || q.Value == a*b) {
				return true
			}
		}
	}
	return false
}
