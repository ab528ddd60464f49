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
	return join("AllOf", branches, func(passed, failed results) (windtunnel.Result, error) {
		if len(failed) > 0 {
			return failed.sparing(passed).combined().fail("%s", failed.details("\n"))
		}
		return passed.combined().pass("%s", passed.details("; "))
	})
}

// AnyOf passes if some branch does. It runs them all, and an error in any is
// its error, so a broken branch cannot hide behind one that passes.
func AnyOf(branches ...windtunnel.Scorer) windtunnel.Scorer {
	return join("AnyOf", branches, func(passed, failed results) (windtunnel.Result, error) {
		switch {
		case len(passed) > 0:
			return passed[0], nil
		case len(failed) == 1:
			return failed[0], nil
		}
		f := failed.combined()
		f.Alternatives = true
		for i := range failed { // so that the lines of one branch stand together
			failed[i].Detail = strings.ReplaceAll(failed[i].Detail, "\n", "\n  ")
		}
		return f.fail("%s\n(any one of these %d alternatives would have been enough)", failed.details("\nand "), len(failed))
	})
}

// Not passes if s fails, and keeps its error. It makes a check of an answer a
// prohibition, which looks where [NeverStated] does. For a call that must not
// happen use [NotCalled], which also sees attempts that were rejected.
func Not(s windtunnel.Scorer) windtunnel.Scorer {
	not := join("Not", []windtunnel.Scorer{s}, func(passed, failed results) (windtunnel.Result, error) {
		if len(passed) > 0 {
			return inverted(passed[0].Findings()).fail("this must not hold: %s", passed[0].Detail)
		}
		return inverted(failed[0].Findings()).pass("as required, this does not hold: %s", failed[0].Detail)
	})
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		return not(context.WithValue(ctx, underNotKey{}, !underNot(ctx)), t)
	}
}

type underNotKey struct{}

// underNot reports whether the running check is inverted, so that its failure is
// the agent's pass. Doubt goes against the agent, so the check must then lean the other way.
func underNot(ctx context.Context) bool { return ctx.Value(underNotKey{}) == true }

// agentPasses reports whether the running check's result is in the agent's favour.
func agentPasses(ctx context.Context, passed bool) bool { return passed != underNot(ctx) }

// opposites has the kind that a check becomes under [Not], where that is another.
var opposites = map[windtunnel.FindingKind]windtunnel.FindingKind{
	windtunnel.KindRequiredFact: windtunnel.KindForbiddenFact, windtunnel.KindForbiddenFact: windtunnel.KindRequiredFact,
	windtunnel.KindQuestion: windtunnel.KindAnswer,
	// The opposite of "two calls" or of "this order" forbids no one call.
	windtunnel.KindRequiredCall: windtunnel.KindNegated, windtunnel.KindForbiddenCall: windtunnel.KindNegated,
	windtunnel.KindExtraCall: windtunnel.KindNegated, windtunnel.KindCallOrder: windtunnel.KindNegated,
}

// inverted turns each finding into its opposite, with the same evidence.
func inverted(findings []windtunnel.Finding) finding {
	f := finding{Parts: findings}
	for i := range f.Parts {
		part := &f.Parts[i]
		part.Passed, part.Kind, part.Want = !part.Passed, cmp.Or(opposites[part.Kind], part.Kind), "not: "+cmp.Or(part.Want, part.Detail)
	}
	if len(f.Parts) == 1 {
		return finding(f.Parts[0])
	}
	return f
}

type results []windtunnel.Result

// combined returns a finding that has a part for each result.
func (rs results) combined() (f finding) {
	for _, r := range rs {
		if r.Finding != nil && r.Finding.Passed == r.Passed && len(r.Finding.Parts) > 0 {
			f.Parts = append(f.Parts, *r.Finding)
		} else {
			f.Parts = append(f.Parts, r.Findings()...)
		}
	}
	return f
}

// sparing keeps a call that met one requirement from being marked as the near miss of another.
func (rs results) sparing(passed results) results {
	met := map[int]bool{}
	for _, r := range passed {
		for _, f := range r.Findings() {
			for _, i := range f.Calls {
				met[i] = met[i] || f.Kind == windtunnel.KindRequiredCall
			}
		}
	}
	rs = slices.Clone(rs)
	for i, r := range rs {
		if r.Finding != nil && r.Finding.Kind == windtunnel.KindRequiredCall {
			f := *r.Finding
			f.Calls = slices.DeleteFunc(slices.Clone(f.Calls), func(i int) bool { return met[i] })
			rs[i].Finding = &f
		}
	}
	return rs
}

func (rs results) details(separator string) string {
	details := make([]string, len(rs))
	for i, r := range rs {
		details[i] = r.Detail
	}
	return strings.Join(details, separator)
}

// join runs every branch, and gives decide the results of those that passed and failed.
func join(name string, branches []windtunnel.Scorer, decide func(passed, failed results) (windtunnel.Result, error)) windtunnel.Scorer {
	if len(branches) == 0 || slices.ContainsFunc(branches, func(s windtunnel.Scorer) bool { return s == nil }) {
		return miswritten(name, errors.New("it has no branch, or one that is nil"))
	}
	branches = slices.Clone(branches)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		var passed, failed, unjudged results
		var errs []error
		for i, branch := range branches {
			r, err := branch(ctx, t)
			r.Detail = cmp.Or(r.Detail, fmt.Sprintf("branch %d of %s", i+1, name))
			switch {
			case err != nil:
				unjudged, errs = append(unjudged, r), append(errs, err)
			case r.Passed:
				passed = append(passed, r)
			default:
				failed = append(failed, r)
			}
		}
		if len(errs) > 0 {
			return windtunnel.Result{Finding: unjudged[0].Finding}, errors.Join(errs...)
		}
		return decide(passed, failed)
	}
}
