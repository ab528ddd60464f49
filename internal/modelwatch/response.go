package modelwatch

import (
	"context"
	"time"
)

// A Response is what is known of one response of the model, beside its content.
type Response struct {
	Waited   time.Duration // from the request until the response
	Toolless bool          // the request offered the model no tool
}

// An Observer is a place from which the responses are seen. Both may see the same ones.
type Observer int

// The observers.
const (
	StandIn Observer = iota
	Loop
)

// Responded notes a response of the model.
func Responded(ctx context.Context, by Observer, r Response) {
	w := from(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.responses[by] = append(w.responses[by], r)
}

// TakeResponses returns a turn's responses, and forgets them. They are zero unless an observer saw as many as the turn has steps.
func (w *Watch) TakeResponses(steps int) []Response {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.responses[:])
	for _, seen := range w.responses {
		if len(seen) == steps {
			return seen
		}
	}
	return make([]Response, steps)
}
