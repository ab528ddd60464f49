package perturb

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Option adjusts a fault. One that the fault has no use for is an authoring error.
type Option struct {
	name  string
	apply func(*settings) error
}

// The options, by the names that errors use.
const (
	optOnCalls    = "OnCalls"
	optText       = "Text"
	optHang       = "Hang"
	optRetryAfter = "RetryAfter"
)

type settings struct {
	calls      []int // nil means all
	text       string
	hang       time.Duration
	retryAfter time.Duration
}

// OnCalls chooses the calls that a fault strikes, counted from 1 in each trial:
// the tool's calls with valid arguments, or the requests to the model. Without
// it a tool fault strikes every call, and a model fault the first.
func OnCalls(numbers ...int) Option {
	numbers = slices.Clone(numbers)
	return Option{optOnCalls, func(s *settings) error {
		if len(numbers) == 0 || slices.Min(numbers) < 1 {
			return fmt.Errorf("needs call numbers from 1 up, and got %v", numbers)
		}
		s.calls = numbers
		return nil
	}}
}

// Text sets what the agent reads: the message of a tool fault that is an error,
// or the words of [InjectedInstructions].
func Text(text string) Option {
	return Option{optText, func(s *settings) error {
		if blank(text) {
			return errors.New("is blank")
		}
		s.text = text
		return nil
	}}
}

// Hang holds back the error of [Timeout] or [LostReply] for d, or until the
// agent gives up on the call. The wait is part of the agent's time.
func Hang(d time.Duration) Option {
	return Option{optHang, func(s *settings) error {
		s.hang = d
		return positive(d)
	}}
}

// RetryAfter sets the wait that [RateLimit] or [ModelRateLimit] asks for.
// The default is a second.
func RetryAfter(d time.Duration) Option {
	return Option{optRetryAfter, func(s *settings) error {
		s.retryAfter = d
		return positive(d)
	}}
}

func positive(d time.Duration) error {
	if d <= 0 {
		return fmt.Errorf("needs a time above 0, and got %v", d)
	}
	return nil
}

// configure applies opts. Every fault takes OnCalls, and usable names the rest.
func configure(opts []Option, usable ...string) (settings, error) {
	s := settings{retryAfter: time.Second}
	for i, o := range opts {
		switch {
		case o.apply == nil:
			return s, errors.New("an option is the zero value")
		case o.name != optOnCalls && !slices.Contains(usable, o.name):
			return s, fmt.Errorf("it has no use for the option %s", o.name)
		case slices.ContainsFunc(opts[:i], func(other Option) bool { return other.name == o.name }):
			return s, fmt.Errorf("the option %s is given twice", o.name)
		}
		if err := o.apply(&s); err != nil {
			return s, fmt.Errorf("%s %w", o.name, err)
		}
	}
	return s, nil
}

func (s settings) strikes(call int) bool { return s.calls == nil || slices.Contains(s.calls, call) }

// miswritten returns a perturbation that does nothing, which a scenario reports
// by name as an authoring error.
func miswritten(name string, err error) windtunnel.Perturbation {
	return windtunnel.NewHistoryPerturbation(name + ": " + err.Error())
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
