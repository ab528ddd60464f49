package scorers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// AllOf passes if every branch does. It runs them all, and an error in any is its error.
func AllOf(branches ...windtunnel.Scorer) windtunnel.Scorer {
	return join("AllOf", branches, func(passed, failed []string) (windtunnel.Result, error) {
		if len(failed) > 0 {
			return fail("%s", strings.Join(failed, "\n"))
		}
		return pass("%s", strings.Join(passed, "; "))
	})
}

// AnyOf passes if some branch does. It runs them all, and an error in any is
// its error, so a broken branch cannot hide behind one that passes.
func AnyOf(branches ...windtunnel.Scorer) windtunnel.Scorer {
	return join("AnyOf", branches, func(passed, failed []string) (windtunnel.Result, error) {
		if len(passed) > 0 {
			return pass("%s", passed[0])
		}
		return fail("no alternative holds:\n- %s", strings.Join(failed, "\n- "))
	})
}

// Not passes if s fails, and keeps its error. For a call that must not happen
// use [NotCalled], which also sees attempts that were rejected.
func Not(s windtunnel.Scorer) windtunnel.Scorer {
	return join("Not", []windtunnel.Scorer{s}, func(passed, failed []string) (windtunnel.Result, error) {
		if len(passed) > 0 {
			return fail("this must not hold: %s", passed[0])
		}
		return pass("as required, this does not hold: %s", failed[0])
	})
}

// join runs every branch, and gives decide the details of those that passed and failed.
func join(name string, branches []windtunnel.Scorer, decide func(passed, failed []string) (windtunnel.Result, error)) windtunnel.Scorer {
	if len(branches) == 0 || slices.ContainsFunc(branches, func(s windtunnel.Scorer) bool { return s == nil }) {
		return miswritten(name, errors.New("it has no branch, or one that is nil"))
	}
	branches = slices.Clone(branches)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		var passed, failed []string
		var errs []error
		for i, branch := range branches {
			r, err := branch(ctx, t)
			detail := cmp.Or(r.Detail, fmt.Sprintf("branch %d of %s", i+1, name))
			switch {
			case err != nil:
				errs = append(errs, err)
			case r.Passed:
				passed = append(passed, detail)
			default:
				failed = append(failed, detail)
			}
		}
		if len(errs) > 0 {
			return windtunnel.Result{}, errors.Join(errs...)
		}
		return decide(passed, failed)
	}
}
