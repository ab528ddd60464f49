package scorers

import (
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Observation passes if holds accepts a value in the state after the trial.
// Source is the name of a tool server or a probe. Path is in the syntax of
// github.com/tidwall/gjson, as in "invoices.INV-7.status" or "refunds.#", and is
// empty for the whole state. The value is decoded from JSON into a T.
//
// A path that leads to nothing fails. A source that was not captured, or a
// value that is no T, is an error. So is a pass that may rest on a slip: a name in
// the path or a field of T that the state lacks, where it has one almost alike.
//
// If the server tracks its changes, a failure names the call that spoilt an accepted value.
// To find it, holds is also given the earlier values.
func Observation[T any](source, path string, holds func(T) bool) windtunnel.Scorer {
	if holds == nil {
		return miswritten("Observation", errors.New("the function is nil"))
	}
	if err := errors.Join(checkVisible(reflect.TypeFor[T]()), checkSyntax(path)); err != nil {
		return miswritten("Observation", err)
	}
	accepted := func(value gjson.Result) bool {
		var v T
		if exactjson.Unmarshal([]byte(value.Raw), &v) != nil {
			return false
		}
		// The function may not be written for a state that the agent has not finished with, and panic.
		ok, _ := routine.Guard(context.Background(), 0, func() (bool, error) { return holds(v), nil })
		return ok
	}
	blame := func(t *windtunnel.Trace) []attempt { return lastToBreak(stagesOf(t, source, path), accepted) }
	return observe(source, path, "an accepted value", blame, func(ctx context.Context, f finding, where string, raw json.RawMessage) (windtunnel.Result, error) {
		var v T
		if err := exactjson.Unmarshal(raw, &v); err != nil {
			return undecided("decoding %s into a %T: %w", where, v, err)
		}
		passed := holds(v)
		if agentPasses(ctx, passed) {
			if err := checkFields(v, raw); err != nil {
				return undecided("decoding %s into a %T: %w", where, v, err)
			}
		}
		if !passed {
			return f.fail("%s is %s, which the check does not accept", where, display.Line(string(raw), 500))
		}
		return f.pass("%s is %s", where, display.Line(string(raw), 200))
	})
}

// ObservationEquals is like [Observation], for a value that must equal want
// once both are JSON. Numbers are compared by exact value. A failure names the
// calls that made the value wrong: for certain if the server tracks its changes, and
// otherwise as far as their arguments are echoed in it.
func ObservationEquals(source, path string, want any) windtunnel.Scorer {
	wanted, err := exactjson.Marshal(want)
	if err := errors.Join(err, checkVisible(reflect.TypeOf(want)), checkSyntax(path)); err != nil {
		return miswritten("ObservationEquals", err)
	}
	blame := func(t *windtunnel.Trace) []attempt {
		stages := stagesOf(t, source, path)
		switch {
		case len(stages) == 1:
			return suspects(t, source, path, wanted)
		case strings.HasSuffix(path, "#") && gjson.ParseBytes(wanted).Int() > 0:
			return repeatsAmong(culprits(stages, wanted), stages)
		}
		return culprits(stages, wanted)
	}
	return observe(source, path, string(wanted), blame, func(ctx context.Context, f finding, where string, raw json.RawMessage) (windtunnel.Result, error) {
		switch {
		case exactjson.Equal(wanted, raw):
			return f.pass("%s is %s", where, display.Line(string(raw), 200))
		case underNot(ctx) && exactjson.Text(wanted) == exactjson.Text(raw):
			return undecided("%s is %s, which differs from %s only in its type", where, display.Line(string(raw), 200), display.Line(string(wanted), 200))
		case len(wanted)+len(raw) > 80:
			return f.fail("%s differs %s", where, diff(path, decode(wanted), decode(raw)))
		}
		return f.fail("%s is %s, want %s", where, display.Line(string(raw), 200), display.Line(string(wanted), 200))
	})
}

// observe looks a value up, and has decide judge it. Want describes a value that
// would pass. If the agent fails, blame finds the calls that made the value wrong.
func observe(source, path, want string, blame func(*windtunnel.Trace) []attempt,
	decide func(ctx context.Context, f finding, where string, raw json.RawMessage) (windtunnel.Result, error),
) windtunnel.Scorer {
	where := fmt.Sprintf("the state of %q", source)
	if path != "" {
		where += fmt.Sprintf(" at %#q", path)
	}
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		state, ok := t.Observations[source]
		if !ok {
			return undecided("no state of %q was captured, only of %q; a server needs Observe, and a Probe needs Capture", source, slices.Sorted(maps.Keys(t.Observations)))
		}
		v := lookUp(state, path)
		f := wanting(windtunnel.KindState, "%s in %s", want, where).got(v.Raw)
		var r windtunnel.Result
		var err error
		if v.Exists() {
			r, err = decide(ctx, f, where, json.RawMessage(v.Raw))
		} else {
			r, err = f.fail("there is nothing in %s; the state is %s", where, display.Line(string(state), 500))
		}
		if err == nil && agentPasses(ctx, r.Passed) {
			if err := checkPath(state, path); err != nil {
				return undecided("reading %s: %w", where, err)
			}
		}
		if err == nil && !r.Passed && !underNot(ctx) {
			r.Finding.Calls = f.at(blame(t)...).Calls
		}
		return r, err
	}
}

// checkVisible refuses a type that is or holds a struct of which JSON sees no field.
func checkVisible(t reflect.Type) error {
	encoders := []reflect.Type{reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](), reflect.TypeFor[encoding.TextMarshaler]()}
	containers := []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}
	seen := map[reflect.Type]bool{} // a list may hold its own type
	for t != nil && !seen[t] && slices.Contains(containers, t.Kind()) {
		seen[t], t = true, t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct || slices.ContainsFunc(encoders, reflect.PointerTo(t).Implements) {
		return nil
	}
	if fields := reflect.VisibleFields(t); len(fields) > 0 && !slices.ContainsFunc(fields, reflect.StructField.IsExported) {
		return fmt.Errorf("%v has no exported field, and the state is saved as JSON", t)
	}
	return nil
}
