package mockmodel

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A ReplayOption changes how requests are matched.
type ReplayOption func(*replay)

// Ignore leaves text that matches any of the patterns out of the comparison,
// such as today's date in a system prompt.
func Ignore(patterns ...*regexp.Regexp) ReplayOption {
	return func(p *replay) { p.ignore = append(p.ignore, patterns...) }
}

// Replay returns a stand-in that serves the recording at path, and reaches no
// provider. Requests match by content: the ids of calls and of the session,
// loopback ports, the order of keys and of tools, and streaming make no
// difference. One that was never recorded makes the trial INVALID, with a diff
// against the nearest that was.
//
// Each trial gets the responses of the recorded trial of its number, and trials
// past the last start over at the first. A batch that is given no number of
// trials plays them all. A generated scenario gets the draws that were recorded.
func Replay(path string, opts ...ReplayOption) windtunnel.StandIn {
	load := sync.OnceValues(func() (*replay, error) {
		recorded, err := readRecording(path)
		if err != nil {
			return nil, err
		}
		p := &replay{path: path, recording: recorded}
		for _, opt := range opts {
			opt(p)
		}
		for _, trial := range p.Trials {
			for _, e := range trial.Exchanges {
				e.lines = e.Request.lines(p.ignore)
			}
		}
		return p, nil
	})
	replayed := standIn(windtunnel.Replayed, func(*server) (source, error) {
		p, err := load()
		return p.answer, err
	})
	replayed.Trials = func() int {
		if p, err := load(); err == nil {
			return len(p.Trials)
		}
		return 0 // the trial says why
	}
	replayed.Seed = func() *uint64 {
		if p, err := load(); err == nil {
			return p.Seed
		}
		return nil
	}
	return replayed
}

type replay struct {
	recording
	path   string
	ignore []*regexp.Regexp
}

func (p *replay) answer(_ context.Context, r *request) (response, error) {
	asked, err := contentOf(r)
	if err != nil {
		return response{}, err
	}
	live, err := newLiveRequest(asked, len(r.Namespaces) > 0, p.ignore)
	if err != nil {
		return response{}, err
	}
	lines, trial := live.lines, r.turn.trial
	own := max(trial.number-1, 0) % len(p.Trials)
	// An agent's state, such as a cache, may last from one trial to another on
	// the same worker, so a request may have been recorded in another trial.
	trials := slices.Concat(p.Trials[own:], p.Trials[:own])
	for _, recorded := range trials {
		matches := slices.DeleteFunc(slices.Clone(recorded.Exchanges), func(e *exchange) bool {
			return !sameModel(asked.Model, e.Request.Model) || !live.matches(e)
		})
		if e := trial.take(matches); e != nil {
			body, err := live.response(e)
			return response{status: e.Status, body: r.turn.showSession(body)}, err
		}
	}
	if r.format == nil {
		return answerOtherRoute(r, "the recording "+p.path)
	}
	return response{}, fmt.Errorf("this request is not in the recording %s; if the change is meant, record again with WT_MODEL_MODE=record%s", p.path, nearest(trials, asked.Model, lines))
}

// sameModel lets a client that names no model replay any. The recorded name may have been masked.
func sameModel(asked, recorded string) bool {
	return asked == recorded || asked == wire.AnyModel || strings.Contains(recorded, secret.Placeholder) && secret.Mask(asked) == recorded
}

// take returns the first of equal requests that the trial has not used, or else
// the last. A refusal is served only if asking again did not get past it,
// or if it reports a broken call, after which asking again gives the model a second try.
func (t *trial) take(matches []*exchange) *exchange {
	refused := func(e *exchange) bool {
		refusal := response{status: e.Status, body: e.Response}.refusal()
		return refusal != nil && !errors.Is(refusal, wire.ErrBrokenCall)
	}
	if slices.ContainsFunc(matches, func(e *exchange) bool { return !refused(e) }) {
		matches = slices.DeleteFunc(matches, refused)
	}
	for i, e := range matches {
		if _, used := t.used.LoadOrStore(e, nil); !used || i == len(matches)-1 {
			return e
		}
	}
	return nil
}
