package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// LoadPrices reads a price file in the format of LiteLLM's
// model_prices_and_context_window.json: an object with an entry for each model,
// which gives input_cost_per_token and output_cost_per_token in US dollars.
func LoadPrices(path string) (windtunnel.Prices, error) {
	text, err := disk.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	list, err := parsePrices(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return list.cost, nil
}

// Priced returns the runs with a cost for each charge that was saved without one, where prices know it.
func (r Runs) Priced(prices windtunnel.Prices) Runs {
	r.Batches = convert(r.Batches, func(b Batch) Batch {
		b.Trials = convert(b.Trials, func(s Summary) Summary {
			s.setBill(s.Bill().Priced(prices))
			return s
		})
		return b
	})
	return r
}

// A priceList has a price file's entries. They stay raw, since there are thousands and few are needed.
type priceList struct {
	byName map[string]gjson.Result
	// byModel has the entries named <provider>/<model>, by that model.
	byModel map[string][]gjson.Result
}

func parsePrices(text string) (priceList, error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return priceList{}, fmt.Errorf("it is not valid JSON: %w", err)
	}
	list, priced := priceList{map[string]gjson.Result{}, map[string][]gjson.Result{}}, false
	for name, entry := range gjson.Parse(text).ForEach {
		list.byName[name.Str] = entry
		if _, model, ok := strings.Cut(name.Str, "/"); ok {
			list.byModel[model] = append(list.byModel[model], entry)
		}
		if !priced && name.Str != "" {
			_, priced = ratesOf(entry, 1).cost(windtunnel.Usage{})
		}
	}
	if !priced {
		return list, errors.New(`it gives no model a price; the format is {"MODEL": {"input_cost_per_token": 2e-6, "output_cost_per_token": 8e-6}}`)
	}
	return list, nil
}

// cost implements [windtunnel.Prices]. A model is found under its own name, or with a
// provider's prefix dropped or added. Providers charge differently for one model, so
// a prefix is added only if all of them ask the same, and do ask something.
func (l priceList) cost(model string, used windtunnel.Usage) (usd float64, known bool) {
	if entry, ok := l.byName[model]; ok {
		return l.costBy(entry, used)
	}
	if provider, bare, ok := strings.Cut(model, "/"); ok && l.byName[bare].Get("litellm_provider").Str == provider {
		return l.costBy(l.byName[bare], used)
	}
	for i, entry := range l.byModel[model] {
		asked, ok := l.costBy(entry, used)
		if !ok || i > 0 && asked != usd {
			return 0, false
		}
		usd = asked
	}
	return usd, usd > 0
}

func (l priceList) costBy(entry gjson.Result, used windtunnel.Usage) (usd float64, known bool) {
	if alias := entry.Get("alias_of"); alias.Exists() {
		entry = l.byName[alias.Str]
	}
	return ratesOf(entry, used.InputTokens).cost(used)
}

// rates are the dollars for one token, by the name that the format gives each kind.
type rates map[string]float64

// longInput matches the name of a rate that applies to a request of more than some thousand tokens.
var longInput = regexp.MustCompile(`^(.+)_above_(\d+)k_tokens$`)

// ratesOf returns the rates that an entry has for a request of the given length.
func ratesOf(entry gjson.Result, input int) rates {
	found, from := rates{}, map[string]int{}
	for key, value := range entry.ForEach {
		name, threshold := key.Str, 0
		if parts := longInput.FindStringSubmatch(name); parts != nil {
			thousands, _ := strconv.Atoi(parts[2]) // the pattern lets only digits through
			name, threshold = parts[1], 1000*thousands
		}
		// A file that was made from YAML may have a rate such as 1e-6 as a string.
		rate, err := strconv.ParseFloat(value.String(), 64)
		if err == nil && rate >= 0 && !math.IsInf(rate, 0) && threshold >= from[name] && (threshold == 0 || input > threshold) {
			found[name], from[name] = rate, threshold
		}
	}
	if tiers := entry.Get("tiered_pricing").Array(); len(tiers) > 0 {
		i := slices.IndexFunc(tiers, func(tier gjson.Result) bool { return float64(input) <= tier.Get("range.1").Num })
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
	return tokens(used.InputTokens-used.CachedTokens-used.CacheWriteTokens)*input +
		tokens(used.CachedTokens)*rate("cache_read_input_token_cost", rate("input_cost_per_token_cache_hit", input)) +
		tokens(used.CacheWriteTokens-used.CacheWriteHourTokens)*write +
		tokens(used.CacheWriteHourTokens)*rate("cache_creation_input_token_cost_above_1hr", write) +
		tokens(used.OutputTokens-used.ReasoningTokens)*output +
		tokens(used.ReasoningTokens)*rate("output_cost_per_reasoning_token", output), hasInput && hasOutput
}
