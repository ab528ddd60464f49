package wire_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestEachKindOfTokenIsReadWholeOrStreamed(t *testing.T) {
	opening := map[*wire.Format]string{
		wire.Chat:      `{"choices":[{"message":{"role":"assistant","content":"ok"},"finish_reason":"stop"}],"usage":`,
		wire.Responses: `{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"ok"}]}],"usage":`,
		wire.Messages:  `{"stop_reason":"end_turn","content":[{"type":"text","text":"ok"}],"usage":`,
	}
	for name, c := range map[string]struct {
		format *wire.Format
		usage  string
		want   [6]int // in, out, cached, written, written for an hour, reasoning
	}{
		"chat has its details inside its counts": {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,"total_tokens":150,
			"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":10},"completion_tokens_details":{"reasoning_tokens":30}}`, [6]int{100, 50, 60, 10, 0, 30}},
		"so do responses": {wire.Responses, `{"input_tokens":100,"output_tokens":50,"total_tokens":150,
			"input_tokens_details":{"cached_tokens":60},"output_tokens_details":{"reasoning_tokens":30}}`, [6]int{100, 50, 60, 0, 0, 30}},
		"messages have the cache beside the input": {wire.Messages, `{"input_tokens":30,"output_tokens":50,"cache_read_input_tokens":60,"cache_creation_input_tokens":10,
			"cache_creation":{"ephemeral_5m_input_tokens":6,"ephemeral_1h_input_tokens":4},"output_tokens_details":{"thinking_tokens":30}}`, [6]int{100, 50, 60, 10, 4, 30}},
		"a compaction is paid for": {wire.Messages, `{"input_tokens":30,"output_tokens":5,"iterations":[
			{"type":"compaction","input_tokens":900,"output_tokens":40},{"type":"message","input_tokens":30,"output_tokens":5}]}`, [6]int{930, 45}},
		"a cache hit may have another name": {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,"prompt_cache_hit_tokens":60}`, [6]int{100, 50, 60}},
		"so may a cache write": {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,
			"prompt_tokens_details":{"cache_creation_tokens":10,"cache_creation_token_details":{"ephemeral_1h_input_tokens":4}}}`, [6]int{100, 50, 0, 10, 4}},
		"a cache that only the total has is input":    {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,"total_tokens":210,"cache_read_input_tokens":60}`, [6]int{160, 50, 60}},
		"so is one that is larger than the input":     {wire.Chat, `{"prompt_tokens":10,"completion_tokens":50,"total_tokens":60,"cache_read_input_tokens":60}`, [6]int{70, 50, 60}},
		"reasoning that only the total has is output": {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,"total_tokens":180}`, [6]int{100, 80, 0, 0, 0, 30}},
		"so is reasoning that is larger than the output": {wire.Chat, `{"prompt_tokens":100,"completion_tokens":5,"completion_tokens_details":{"reasoning_tokens":30}}`,
			[6]int{100, 35, 0, 0, 0, 30}},
		"null details are none":     {wire.Chat, `{"prompt_tokens":100,"completion_tokens":50,"prompt_tokens_details":null}`, [6]int{100, 50}},
		"a total alone is no count": {wire.Chat, `{"total_tokens":150}`, [6]int{}},
		"nor is a negative number":  {wire.Chat, `{"prompt_tokens":-1,"completion_tokens":-1,"total_tokens":-1}`, [6]int{}},
		"nor is null":               {wire.Responses, `null`, [6]int{}},
	} {
		t.Run(name, func(t *testing.T) {
			whole := []byte(opening[c.format] + c.usage + "}")
			for _, body := range [][]byte{whole, wire.FormatEvents(c.format.Stream(whole))} {
				r, err := c.format.DecodeResponse(body)
				u := r.Usage
				if got := [6]int{u.InputTokens, u.OutputTokens, u.CachedTokens, u.CacheWriteTokens, u.CacheWriteHourTokens, u.ReasoningTokens}; err != nil || got != c.want {
					t.Errorf("got %v, %v; want %v from\n%s", got, err, c.want, body)
				}
			}
		})
	}
}

func TestTheEndOfAStreamAddsToTheCountsOfItsStart(t *testing.T) {
	const start = `{"type":"message_start","message":{"usage":{"input_tokens":30,"cache_read_input_tokens":60,"output_tokens":1}}}`
	for name, ending := range map[string]string{
		"it may give only the output": `{"output_tokens":50}`,
		"null keeps a count":          `{"input_tokens":null,"output_tokens":50}`,
		"zero keeps a count":          `{"input_tokens":0,"cache_read_input_tokens":0,"output_tokens":50}`,
	} {
		t.Run(name, func(t *testing.T) {
			r, err := wire.Messages.DecodeResponse(stream(start, `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":`+ending+`}`, `{"type":"message_stop"}`))
			if want := (windtunnel.Usage{InputTokens: 90, OutputTokens: 50, CachedTokens: 60}); err != nil || r.Usage != want {
				t.Errorf("got %+v, %v", r.Usage, err)
			}
		})
	}
}

func TestUsageIsReadAsItWasWritten(t *testing.T) {
	want := windtunnel.Usage{InputTokens: 100, OutputTokens: 50, CachedTokens: 60, CacheWriteTokens: 10, CacheWriteHourTokens: 4, ReasoningTokens: 30}
	for _, format := range testkit.Formats {
		if r, err := format.DecodeResponse(format.EncodeResponse("1", "small", windtunnel.Step{Text: "ok", Usage: want})); err != nil || r.Usage != want {
			t.Errorf("%s: got %+v, %v", format.Name, r.Usage, err)
		}
	}
}
