package mockmodel

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/wire"
)

// withUsage asks for the token counts that a stream of Chat Completions has
// only on request, and keeps their chunk from an agent that does not expect it.
// A provider that does not know the option is asked as the agent asked.
func withUsage(next source) source {
	var unknown atomic.Bool
	return func(ctx context.Context, r *request) (response, error) {
		if r.format != wire.Chat || !r.Stream || gjson.GetBytes(r.body, "stream_options").Exists() || unknown.Load() {
			return next(ctx, r)
		}
		counted := *r
		counted.body = bytes.Replace(r.body, []byte("{"), []byte(`{"stream_options":{"include_usage":true},`), 1)
		answer, err := next(ctx, &counted)
		if (answer.status == http.StatusBadRequest || answer.status == http.StatusUnprocessableEntity) && !wire.IsAnswer(answer.refusal()) {
			answer, err = next(ctx, r)
			unknown.Store(answer.status == http.StatusOK)
			return answer, err
		}
		events := wire.ParseEvents(answer.body)
		if all := len(events); wire.IsStream(answer.body) {
			if events = slices.DeleteFunc(events, onlyUsage); len(events) < all {
				answer.shown = wire.FormatEvents(events)
			}
		}
		return answer, err
	}
}

func onlyUsage(e wire.Event) bool {
	return gjson.GetBytes(e.Data, "usage").IsObject() && !gjson.GetBytes(e.Data, "choices.0").Exists()
}
