package runtimes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// longestRetryAfter is the longest wait that a provider may ask for.
const longestRetryAfter = 5 * time.Minute

// withRetries tries again while the provider's trouble may pass. The time from
// the first refusal on is the provider's, and is not held against the agent.
func withRetries(ctx context.Context, retries int, try func() (wire.Response, error)) (wire.Response, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.Multiplier = 2
	for attempt := 1; ; attempt++ {
		response, err := try()
		if err == nil || ctx.Err() != nil || !mayPass(err) {
			return response, err
		}
		if attempt > retries {
			return response, fmt.Errorf("gave up after attempt %d: %w", attempt, err)
		}
		if attempt == 1 {
			defer windtunnel.Backoff(ctx, err)()
		}
		pause := pauses.NextBackOff()
		if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.RetryAfter >= 0 {
			pause = refusal.RetryAfter
		}
		if deadline, ok := ctx.Deadline(); pause > longestRetryAfter || ok && pause > time.Until(deadline) {
			return response, fmt.Errorf("no time is left for a back-off of %v: %w", pause.Round(time.Millisecond), err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return response, fmt.Errorf("%w, in back-off after %w", ctx.Err(), err)
		}
	}
}

func mayPass(err error) bool {
	if wire.IsAnswer(err) {
		return false
	}
	if refusal, ok := errors.AsType[*wire.StatusError](err); ok {
		return refusal.Transient
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return !neverConnected(err)
	}
	return errors.Is(err, wire.ErrBrokenOff) || errors.Is(err, wire.ErrReported) || errors.Is(err, wire.ErrInterrupted) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "server closed idle connection") // net/http does not export it
}

func neverConnected(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && (failed.Op == "dial" || failed.Op == "proxyconnect")
}
