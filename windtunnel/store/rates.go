package store

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// rates are the dollars for one token, by the name that the format gives each kind.
type rates map[string]float64

// longInput matches the name of a rate that applies to a request of more than some thousand tokens.
var longInput = regexp.MustCompile(`^(.+)_above_(\d+)k_tokens$`)

// tokenRate matches the start of the name of each rate that a cost is made from.
var tokenRate = regexp.MustCompile(`^(?:(?:in|out)put_cost_per_(?:reasoning_)?token|input_cost_per_request|cache_(?:read|creation)_input_token_cost)`)

// readRate also reads a string, since a file that was made from YAML may have 1e-6 as one.
func readRate(value gjson.Result) (rate float64, ok bool) {
	rate, err := strconv.ParseFloat(strings.TrimSpace(value.String()), 64)
	return rate, err == nil && rate >= 0 && !math.IsInf(rate, 0)
}

// checkRates refuses a rate that cannot be read, which another would otherwise stand in for.
func checkRates(entry gjson.Result) error {
	for key, value := range entry.ForEach {
		if key.Str == "tiered_pricing" || key.Str == "scheduled_pricing" {
			for _, part := range value.Array() {
				if err := checkRates(part); err != nil {
					return err
				}
			}
		} else if key.Str == "effective_at" && startOf(entry).IsZero() {
			return fmt.Errorf("effective_at is %s; it must be a time such as 2027-01-31T00:00:00Z", display.Line(value.Raw, 100))
		} else if _, ok := readRate(value); !ok && value.Type != gjson.Null && tokenRate.MatchString(key.Str) {
			return fmt.Errorf("%s is %s; it must be the dollars for one token, such as 2e-6", display.Line(key.Str, 100), display.Line(value.Raw, 100))
		}
	}
	return nil
}

// startOf returns when a scheduled change takes effect, or the zero time if that cannot be read.
func startOf(change gjson.Result) time.Time {
	var start moment
	_ = start.UnmarshalJSON([]byte(change.Get("effective_at").Raw)) // an error leaves it zero
	return start.Time
}

// current returns an entry's members, with those of each scheduled change that has taken effect.
func current(entry gjson.Result) map[string]gjson.Result {
	members, changes := entry.Map(), entry.Get("scheduled_pricing").Array()
	slices.SortStableFunc(changes, func(a, b gjson.Result) int { return startOf(a).Compare(startOf(b)) })
	for _, change := range changes {
		if start := startOf(change); !start.IsZero() && start.Before(time.Now()) {
			maps.Copy(members, change.Map())
		}
	}
	return members
}

// ratesOf returns the rates that an entry has today for a request of the given length.
func ratesOf(entry gjson.Result, input int) rates {
	members, found, from := current(entry), rates{}, map[string]int{}
	inclusive := members["litellm_provider"].Str == "xai" // there, a request of the very length is long
	for name, value := range members {
		threshold := 0
		if parts := longInput.FindStringSubmatch(name); parts != nil {
			thousands, _ := strconv.Atoi(parts[2]) // the pattern lets only digits through
			name, threshold = parts[1], 1000*thousands
		}
		if rate, ok := readRate(value); ok && threshold >= from[name] && (threshold == 0 || input > threshold || inclusive && input == threshold) {
			found[name], from[name] = rate, threshold
		}
	}
	if tiers := members["tiered_pricing"].Array(); len(tiers) > 0 {
		i := slices.IndexFunc(tiers, func(tier gjson.Result) bool { return float64(input) <= tier.Get("range.1").Float() })
		if i < 0 {
			i = len(tiers) - 1
		}
		maps.Copy(found, ratesOf(tiers[i], input))
	}
	return found
}

// cost is known if there is a rate for input and one for output. A kind of token that has no rate of its own gets one of those.
func (r rates) cost(used windtunnel.Usage) (usd float64, known bool) {
	input, hasInput := r["input_cost_per_token"]
	output, hasOutput := r["output_cost_per_token"]
	rate := func(name string, otherwise float64) float64 {
		if v, ok := r[name]; ok {
			return v
		}
		return otherwise
	}
	tokens := func(n int) float64 { return float64(max(0, n)) }
	write := rate("cache_creation_input_token_cost", input)
	return rate("input_cost_per_request", 0) +
		tokens(used.InputTokens-used.CachedTokens-used.CacheWriteTokens)*input +
		tokens(used.CachedTokens)*rate("cache_read_input_token_cost", rate("input_cost_per_token_cache_hit", input)) +
		tokens(used.CacheWriteTokens-used.CacheWriteHourTokens)*write +
		tokens(used.CacheWriteHourTokens)*rate("cache_creation_input_token_cost_above_1hr", write) +
		tokens(used.OutputTokens-used.ReasoningTokens)*output +
		tokens(used.ReasoningTokens)*rate("output_cost_per_reasoning_token", output), hasInput && hasOutput
}
