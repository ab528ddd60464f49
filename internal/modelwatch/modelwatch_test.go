package modelwatch_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/windtunnel/windtunnel/internal/modelwatch"
)

func TestSilence(t *testing.T) {
	// A span is some seconds of a trial that has 100.
	type span struct {
		seconds time.Duration
		kind    string
	}
	for _, c := range []struct {
		name  string
		spans []span
		want  time.Duration
	}{
		{"no answer at all", []span{{100, "unanswered"}}, 100},
		{"none after a quick one", []span{{2, "answered"}, {98, "unanswered"}}, 98},
		{"none, though the agent asks again and again", []span{{2, "answered"}, {95, "unanswered"}, {3, "unanswered"}}, 98},
		{"none after a slow start", []span{{35, "answered"}, {65, "unanswered"}}, 65},
		{"a model that is as slow as before", []span{{35, "answered"}, {35, "answered"}, {30, "unanswered"}}, 0},
		{"an agent that asks at the last moment", []span{{95, "own"}, {5, "unanswered"}}, 0},
		{"an agent that hangs after an answer", []span{{2, "answered"}, {98, "own"}}, 0},
		{"an agent that hangs after a request that it dropped", []span{{2, "unanswered"}, {98, "own"}}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var w modelwatch.Watch
				for _, s := range c.spans {
					done := func(bool) {}
					if s.kind != "own" {
						done = modelwatch.Await(modelwatch.With(t.Context(), &w))
					}
					time.Sleep(s.seconds * time.Second)
					done(s.kind == "answered")
				}
				if got := w.Silence(time.Now(), 100*time.Second); got != c.want*time.Second {
					t.Errorf("got %v", got)
				}
			})
		})
	}
}
