package exactjson

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// A Difference is a part that only one of two values has.
type Difference struct {
	Added bool   // the second value has it, and not the first
	Path  string // as in "refunds.0.amount"
	Value json.RawMessage
	// Beside has the strings among the other members of its object, which may tell what record that is.
	Beside []json.RawMessage
}

// String writes the difference as a member of an object, named by its path, after a plus or a minus.
func (d Difference) String() string {
	sign := "- "
	if d.Added {
		sign = "+ "
	}
	if d.Path == "" {
		return sign + string(d.Value)
	}
	return sign + string(String(d.Path)) + ": " + string(d.Value)
}

// Differences compares two values from [Unmarshal]. Root, if any, is put before each path.
func Differences(root string, a, b any) []Difference {
	r := &reporter{root: root}
	type box struct{ Value any } // outside one, go-cmp takes null for no value
	cmp.Equal(box{a}, box{b}, cmp.Reporter(r))
	return r.found
}

// A reporter is told by go-cmp of each pair of values that it compares.
type reporter struct {
	root  string
	path  cmp.Path
	found []Difference
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }

func (r *reporter) PopStep() { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	for side := range 2 {
		if v := valueOn(r.path.Last(), side); !result.Equal() && v.IsValid() {
			raw, _ := Marshal(v.Interface()) // it was decoded from JSON
			r.found = append(r.found, Difference{side == 1, r.name(side), raw, r.beside(side)})
		}
	}
}

// valueOn returns what the first value, on side 0, or the second has at a step.
func valueOn(step cmp.PathStep, side int) reflect.Value {
	a, b := step.Values()
	return [2]reflect.Value{a, b}[side]
}

// name returns the current path on one side, where a list's items may have other indexes than on the other.
func (r *reporter) name(side int) string {
	var steps []string
	if r.root != "" {
		steps = append(steps, r.root)
	}
	for _, step := range r.path {
		switch step := step.(type) {
		case cmp.MapIndex:
			steps = append(steps, step.Key().String())
		case cmp.SliceIndex:
			a, b := step.SplitKeys()
			steps = append(steps, strconv.Itoa([2]int{a, b}[side]))
		}
	}
	return strings.Join(steps, ".")
}

// beside returns the strings beside the current value on one side, if that is a member of a record.
func (r *reporter) beside(side int) (values []json.RawMessage) {
	const mostMembers = 30 // a larger object is a table of records
	at := len(r.path) - 1
	if _, ok := r.path[at].(cmp.TypeAssertion); ok {
		at--
	}
	member, ok := r.path[at].(cmp.MapIndex)
	if !ok {
		return nil
	}
	if object, _ := valueOn(r.path[at-1], side).Interface().(map[string]any); len(object) <= mostMembers {
		for name, v := range object {
			if text, ok := v.(string); ok && name != member.Key().String() {
				values = append(values, String(text))
			}
		}
	}
	return values
}
