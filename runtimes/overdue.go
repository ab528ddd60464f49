package runtimes

import (
	"context"
	"slices"
	"sync"
	"time"
)

// An overdueTurn is a request to an agent that its trial has given up on.
type overdueTurn struct {
	over   chan struct{} // closed when the endpoint has answered
	due    time.Time     // when it is no longer waited for
	hangUp context.CancelFunc
}

// overdueTurns may still call the tools, so no trial starts until they have ended.
type overdueTurns struct {
	mu    sync.Mutex
	turns []overdueTurn
}

func (o *overdueTurns) add(turn overdueTurn) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.turns = append(o.turns, turn)
}

// wait returns nil once the endpoint has answered them all.
func (o *overdueTurns) wait(ctx context.Context) error {
	o.mu.Lock()
	turns := slices.Clone(o.turns)
	o.mu.Unlock()
	for _, turn := range turns {
		select {
		case <-turn.over:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// abandon waits for each turn until it is due, and then hangs up on it.
func (o *overdueTurns) abandon(ctx context.Context) {
	o.mu.Lock()
	turns := o.turns
	o.turns = nil
	o.mu.Unlock()
	for _, turn := range turns {
		select {
		case <-turn.over:
		case <-time.After(time.Until(turn.due)):
		case <-ctx.Done():
		}
		turn.hangUp()
	}
}
