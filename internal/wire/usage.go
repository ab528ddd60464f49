package wire

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// usageNames are what one of OpenAI's two formats calls the tokens in and out.
type usageNames struct{ input, output string }

var (
	chatUsage      = usageNames{"prompt_tokens", "completion_tokens"}
	responsesUsage = usageNames{"input_tokens", "output_tokens"}
)

func (n usageNames) decode(counts gjson.Result) windtunnel.Usage {
	count := counter(counts)
	u := windtunnel.Usage{
		InputTokens:          count(n.input),
		OutputTokens:         count(n.output),
		CachedTokens:         cmp.Or(count(n.input+"_details.cached_tokens"), count("prompt_cache_hit_tokens"), count("cache_read_input_tokens")),
		CacheWriteTokens:     cmp.Or(count(n.input+"_details.cache_write_tokens"), count(n.input+"_details.cache_creation_tokens"), count("cache_creation_input_tokens")),
		CacheWriteHourTokens: count(n.input + "_details.cache_creation_token_details.ephemeral_1h_input_tokens"),
		ReasoningTokens:      count(n.output + "_details.reasoning_tokens"),
	}
	// A gateway to Messages may leave the cache out of the input, as that format does.
	if cache := u.CachedTokens + u.CacheWriteTokens; cache > u.InputTokens || cache == count("total_tokens")-u.Total() && cache != u.ReasoningTokens {
		u.InputTokens += cache
	}
	// Some servers count reasoning in the total alone, though they charge it as output.
	if unlisted := count("total_tokens") - u.Total(); unlisted > 0 && u.InputTokens > 0 {
		u.OutputTokens, u.ReasoningTokens = u.OutputTokens+unlisted, cmp.Or(u.ReasoningTokens, unlisted)
	}
	if u.ReasoningTokens > u.OutputTokens {
		u.OutputTokens += u.ReasoningTokens
	}
	return u
}

func (n usageNames) encode(u windtunnel.Usage) object {
	input := object{"cached_tokens": u.CachedTokens, "cache_write_tokens": u.CacheWriteTokens}
	if u.CacheWriteHourTokens > 0 {
		input["cache_creation_token_details"] = object{"ephemeral_1h_input_tokens": u.CacheWriteHourTokens}
	}
	return object{
		n.input: u.InputTokens, n.output: u.OutputTokens, "total_tokens": u.Total(),
		n.input + "_details":  input,
		n.output + "_details": object{"reasoning_tokens": u.ReasoningTokens},
	}
}

// decodeMessagesUsage adds the cached tokens to the input, as the other formats do. A response
// that took several passes of the model, as after a compaction, has counts for each, and its own leave some out.
func decodeMessagesUsage(counts gjson.Result) windtunnel.Usage {
	var passes windtunnel.Usage
	for _, pass := range counts.Get("iterations").Array() {
		passes = passes.Add(decodeMessagesCounts(pass))
	}
	whole := decodeMessagesCounts(counts)
	if passes.Total() <= whole.Total() {
		return whole
	}
	passes.ReasoningTokens = max(passes.ReasoningTokens, whole.ReasoningTokens)
	return passes
}

func decodeMessagesCounts(counts gjson.Result) windtunnel.Usage {
	count := counter(counts)
	read, written := count("cache_read_input_tokens"), count("cache_creation_input_tokens")
	return windtunnel.Usage{
		InputTokens: count("input_tokens") + read + written, OutputTokens: count("output_tokens"),
		CachedTokens: read, CacheWriteTokens: written, CacheWriteHourTokens: count("cache_creation.ephemeral_1h_input_tokens"),
		ReasoningTokens: count("output_tokens_details.thinking_tokens"),
	}
}

func encodeMessagesUsage(u windtunnel.Usage) object {
	return object{
		"input_tokens": u.InputTokens - u.CachedTokens - u.CacheWriteTokens, "output_tokens": u.OutputTokens,
		"cache_read_input_tokens": u.CachedTokens, "cache_creation_input_tokens": u.CacheWriteTokens,
		"cache_creation": object{
			"ephemeral_5m_input_tokens": u.CacheWriteTokens - u.CacheWriteHourTokens, "ephemeral_1h_input_tokens": u.CacheWriteHourTokens,
		},
		"output_tokens_details": object{"thinking_tokens": u.ReasoningTokens},
	}
}

func counter(counts gjson.Result) func(path string) int {
	return func(path string) int { return max(0, int(counts.Get(path).Int())) }
}
