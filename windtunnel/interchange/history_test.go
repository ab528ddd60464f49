package interchange_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// The conversations draw on very few words and ids, so that most of what is said
// has been said before.
func TestSpansTellWhatTheLogTells(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		one := func(words ...string) string { return words[r.IntN(len(words))] }
		ids, layout := one("unique", "reused", "none"), one("one trace", "session", "a trace for each call")
		dropsCalls, toolSpans := r.IntN(3) == 0, layout != "a trace for each call" && r.IntN(2) == 0

		var log, history, spans []string
		for turn := range 1 + r.IntN(4) {
			trace := "t"
			if layout == "session" {
				trace = fmt.Sprint("t", turn)
				spans = append(spans, inSession(trace, "s"))
			}
			add := func(message, remembered string) { log, history = append(log, message), append(history, remembered) }
			respond := func(message, remembered string) {
				if layout == "a trace for each call" {
					trace = fmt.Sprint("t", len(spans))
				}
				spans = append(spans, llm(fmt.Sprint(trace, "/", len(spans)), append(history[:len(history):len(history)], message)...))
				add(message, remembered)
			}
			question := asks(one("yes", "no"))
			add(question, question)
			for range r.IntN(3) {
				var fields []string
				for i := range 1 + r.IntN(2) {
					id := map[string]string{"unique": fmt.Sprint("c", len(log), "_", i), "reused": fmt.Sprint("c", i)}[ids]
					fields = append(fields, id, one("a", "b"), one("{}", `{"n":1}`))
				}
				if dropsCalls {
					respond(calls(fields...), says("null"))
				} else {
					respond(calls(fields...), calls(fields...))
				}
				for i := 0; i < len(fields); i += 3 {
					result := one("x", "y")
					add(returns(fields[i], result), returns(fields[i], result))
					if toolSpans {
						spans = append(spans, span(fmt.Sprint(trace, "/", len(spans)), "TOOL", fields[i+2], result, "tool.name", fields[i+1], "tool_call.id", fields[i]))
					}
				}
			}
			answer := says(one("ok", "done"))
			respond(answer, answer)
		}
		want, got := story(mustRead(t, traceFile(t, jsonList(log...)))), story(mustRead(t, traceFile(t, jsonList(spans...))))
		if got != want {
			t.Errorf("seed %d (%s ids, %s, drops calls %t, tool spans %t):\ngot  %s\nwant %s", seed, ids, layout, dropsCalls, toolSpans, got, want)
		}
	}
}
