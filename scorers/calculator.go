package scorers

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
)

var (
	// expression has numbers, brackets and an operator. A hyphen alone may be that of a date or an id.
	expression = regexp.MustCompile(`^[\d\s.()+*/^-]*[\d)](?: ?[+*] ?| [-/] )[\d\s.()+*/^-]+$`)
	operand    = regexp.MustCompile(`\d*\.?\d+`)
)

// calculation returns the arithmetic that a call sent, if it is the call of a
// calculator. Such a result is worth only as much as the numbers that went in.
func (s source) calculation() (string, bool) {
	if s.call == nil || s.call.IsError {
		return "", false
	}
	args := valuesOf(gjson.ParseBytes(s.call.Args), func(string) bool { return true }, false)
	if len(args) != 1 || !expression.MatchString(args[0]) {
		return "", false
	}
	return args[0], true
}

// isConstant reports whether a calculation may use a number without a source:
// a small count, a factor such as 1.08, or one that converts a unit.
func isConstant(value float64) bool {
	return isCount(value) || value < 2 || slices.Contains([]float64{24, 60, 100, 365, 1000, 1024, 3600}, value)
}

// addCalculation makes a source of a calculator's result, if its operands have one or were worked out.
func (r *deriver) addCalculation(ctx context.Context, s source, calculation string) error {
	operands := slices.DeleteFunc(operand.FindAllString(calculation, -1), func(number string) bool {
		value, _ := strconv.ParseFloat(number, 64)
		return isConstant(value)
	})
	figures := english.New(strings.Join(operands, "; ")).Figures()
	for i := range figures {
		figures[i].Directed = true // the operator before it was its sign
	}
	holds, err := r.checkFigures(ctx, figures, nil)
	if err == nil && !slices.Contains(holds, false) {
		r.inventory.addText(s.reading)
		r.results.add(gjson.ParseBytes(s.call.Result))
	}
	return err
}
