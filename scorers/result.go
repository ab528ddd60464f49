package scorers

import (
	"context"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

func pass(format string, args ...any) (windtunnel.Result, error) {
	return windtunnel.Result{Passed: true, Detail: fmt.Sprintf(format, args...)}, nil
}

func fail(format string, args ...any) (windtunnel.Result, error) {
	return windtunnel.Result{Detail: fmt.Sprintf(format, args...)}, nil
}

// undecided is the result of a check that can neither pass nor fail the agent.
func undecided(format string, args ...any) (windtunnel.Result, error) {
	return windtunnel.Result{}, fmt.Errorf(format, args...)
}

// miswritten returns a scorer that only reports what its constructor was wrongly given.
func miswritten(constructor string, err error) windtunnel.Scorer {
	return func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		return undecided("scorers.%s is wrongly written: %w", constructor, err)
	}
}

const mostListed = 10

// listed joins the first few of what may be very many findings.
func listed(items []string, separator string) string {
	if len(items) > mostListed {
		return fmt.Sprintf("%s%sand %d more", strings.Join(items[:mostListed], separator), separator, len(items)-mostListed)
	}
	return strings.Join(items, separator)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
