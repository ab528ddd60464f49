package store_test

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// plainRates and the other rates here are whole dollars, so that a cost shows which rate each token got.
const plainRates = `"input_cost_per_token": 10, "output_cost_per_token": 100`

const unknownCost = -1

func priceFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "prices.json")
	put(t, path, text)
	return path
}

func expectCost(t *testing.T, file, model string, used windtunnel.Usage, want float64) {
	t.Helper()
	prices, err := store.LoadPrices(priceFile(t, file))
	if err != nil {
		t.Fatal(err)
	}
	got, known := prices(model, used)
	if !known {
		got = unknownCost
	}
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("%s costs %v for %+v, want %v (%d is unknown)", model, got, used, want, unknownCost)
	}
}

func TestEachTokenGetsItsRate(t *testing.T) {
	type usage = windtunnel.Usage
	const (
		all = plainRates + `, "cache_read_input_token_cost": 1, "cache_creation_input_token_cost": 20,
			"cache_creation_input_token_cost_above_1hr": 30, "output_cost_per_reasoning_token": 200`
		long = all + `, "input_cost_per_token_above_2k_tokens": 12, "input_cost_per_token_above_1k_tokens": 11,
			"output_cost_per_token_above_1k_tokens": 110, "cache_read_input_token_cost_above_1k_tokens": 2,
			"cache_creation_input_token_cost_above_1hr_above_1k_tokens": 33`
		tiers = `"tiered_pricing": [{"range": [0, 10], ` + plainRates + `},
			{"range": [10, 20], "input_cost_per_token": 20, "output_cost_per_token": 200, "cache_read_input_token_cost": 2}]`
	)
	schedule := func(changes string) string { return plainRates + `, "scheduled_pricing": [` + changes + `]` }
	one, mixed := usage{InputTokens: 1, OutputTokens: 1}, usage{InputTokens: 9, CachedTokens: 2, CacheWriteTokens: 3, CacheWriteHourTokens: 1, OutputTokens: 5, ReasoningTokens: 4}
	for name, c := range map[string]struct {
		rates string
		used  usage
		want  float64
	}{
		"input and output have a rate each":        {all, usage{InputTokens: 3, OutputTokens: 2}, 230},
		"cached tokens are part of the input":      {all, usage{InputTokens: 3, CachedTokens: 2}, 12},
		"written tokens are part of the input":     {all, usage{InputTokens: 3, CacheWriteTokens: 2}, 50},
		"those for an hour are part of them":       {all, usage{InputTokens: 3, CacheWriteTokens: 3, CacheWriteHourTokens: 1}, 70},
		"reasoning is part of the output":          {all, usage{OutputTokens: 3, ReasoningTokens: 2}, 500},
		"a part too large takes nothing off":       {all, usage{InputTokens: 1, CachedTokens: 5}, 5},
		"a kind without a rate gets the plain one": {plainRates, mixed, 590},
		"null is no rate":                          {plainRates + `, "cache_read_input_token_cost": null`, mixed, 590},
		"a cache hit is a cached token":            {plainRates + `, "input_cost_per_token_cache_hit": 1`, mixed, 572},
		"a request may have a fee":                 {plainRates + `, "input_cost_per_request": 5`, one, 115},
		"a rate may be a string":                   {`"input_cost_per_token": "1e1", "output_cost_per_token": " 100"`, one, 110},
		"other kinds of service are ignored": {
			plainRates + `, "input_cost_per_token_batches": 1, "output_cost_per_token_priority": 900,
				"off_peak_pricing": {"hours_utc": "00:00-00:00", "input_cost_per_token": 1}`, one, 110,
		},

		"an input at the threshold is not long": {long, usage{InputTokens: 1000, OutputTokens: 1}, 10100},
		"but it is at xAI":                      {long + `, "litellm_provider": "xai"`, usage{InputTokens: 1000, OutputTokens: 1}, 11110},
		"a long input changes the whole price":  {long, usage{InputTokens: 1001, OutputTokens: 1}, 11121},
		"the highest threshold wins":            {long, usage{InputTokens: 2001, OutputTokens: 1}, 24122},
		"the cache counts towards the length":   {long, usage{InputTokens: 1001, CachedTokens: 1000, CacheWriteTokens: 1, CacheWriteHourTokens: 1}, 2033},
		"a tier includes its upper end":         {tiers, usage{InputTokens: 10, OutputTokens: 1}, 200},
		"one tier prices the whole request":     {tiers, usage{InputTokens: 11, CachedTokens: 1, OutputTokens: 1}, 402},
		"the last tier has no end":              {tiers, usage{InputTokens: 30}, 600},

		"a change to come is ignored":   {schedule(`{"effective_at": "2999-01-01T00:00:00Z", "input_cost_per_token": 1}`), one, 110},
		"a change's time needs no zone": {schedule(`{"effective_at": "2001-01-01T00:00:00", "input_cost_per_token": 1}`), one, 101},
		"a change may bring tiers":      {schedule(`{"effective_at": "2001-01-01T00:00:00Z", ` + tiers + `}`), usage{InputTokens: 30}, 600},
		"the latest change wins": {schedule(`{"effective_at": "2002-01-01T00:00:00Z", "input_cost_per_token": 2},
			{"effective_at": "2001-01-01T00:00:00Z", "input_cost_per_token": 1, "output_cost_per_token": 50}`), one, 52},

		"a model that is said to be free is": {`"input_cost_per_token": 0, "output_cost_per_token": 0`, one, 0},
		"no rate for output is unknown":      {`"input_cost_per_token": 10`, one, unknownCost},
		"no rate for input is unknown":       {`"input_cost_per_token": null, "output_cost_per_token": 100`, one, unknownCost},
		"a price by the second is unknown":   {`"input_cost_per_second": 1, "output_cost_per_second": 1`, one, unknownCost},
	} {
		t.Run(name, func(t *testing.T) {
			expectCost(t, `{"other": {`+plainRates+`}, "m": {`+c.rates+`}}`, "m", c.used, c.want)
		})
	}
}

func TestHowAModelIsFound(t *testing.T) {
	entry := func(name, provider string, usd int) string {
		return fmt.Sprintf(`%q: {"litellm_provider": %q, "input_cost_per_token": %d, "output_cost_per_token": 0},`, name, provider, usd)
	}
	file := "{" + entry("wren-1.5", "north", 1) + entry("south/wren-1.5", "south", 2) + entry("south/lark", "south", 3) +
		entry("south/kite", "south", 4) + entry("west/kite", "west", 4) + entry("south/rook", "south", 5) + entry("west/rook", "west", 6) +
		entry("home/tern", "home", 0) + entry("south/swan", "south", 7) + entry("heron", "bedrock_converse", 8) + entry("crane", "vertex_ai-language-models", 9) +
		`"west/swan": {}, "wren-latest": {"alias_of": "wren-1.5"}, "gone": {"alias_of": "dodo"}, "loop": {"alias_of": "loop"}}`
	for name, c := range map[string]struct {
		model string
		want  float64
	}{
		"by its own name first":                     {"wren-1.5", 1},
		"with the provider that is named":           {"south/wren-1.5", 2},
		"without its own provider's prefix":         {"north/wren-1.5", 1},
		"but not without another's":                 {"east/wren-1.5", unknownCost},
		"without the prefix of a provider's API":    {"bedrock/heron", 8},
		"without the prefix of a provider's family": {"vertex_ai/crane", 9},
		"but not without a part of it":              {"vertex/crane", unknownCost},
		"under its only provider":                   {"lark", 3},
		"under providers that agree":                {"kite", 4},
		"but not under those that differ":           {"rook", unknownCost},
		"nor if one of them has no price":           {"swan", unknownCost},
		"nor where it happens to be free":           {"tern", unknownCost},
		"by an alias":                               {"wren-latest", 1},
		"by an alias with a prefix":                 {"north/wren-latest", 1},
		"not by an alias of nothing":                {"gone", unknownCost},
		"not by an alias of itself":                 {"loop", unknownCost},
		"not by a name that is like it":             {"wren-1.5-mini", unknownCost},
		"not by a pattern":                          {"wren*", unknownCost},
		"not in another case":                       {"Wren-1.5", unknownCost},
		"not without a name":                        {"", unknownCost},
	} {
		t.Run(name, func(t *testing.T) { expectCost(t, file, c.model, windtunnel.Usage{InputTokens: 1}, c.want) })
	}
}

func TestABadPriceFileIsRefusedWithTheReason(t *testing.T) {
	with := func(members string) string { return `{"m": {` + plainRates + `, ` + members + `}}` }
	for name, c := range map[string]struct{ text, want string }{
		"an empty file":           {"", "empty"},
		"a file cut short":        {`{"m": {"input`, "cut short"},
		"YAML":                    {"m:\n  input_cost_per_token: 1", "not JSON at line 1"},
		"JSON lines":              {"{}\n{}", "2 JSON values"},
		"a list":                  {`[{` + plainRates + `}]`, `the format is {"MODEL"`},
		"rates without a model":   {`{` + plainRates + `}`, "gives no model a price"},
		"another format":          {`{"m": {"input": 2, "output": 8}}`, "gives no model a price"},
		"a rate with a currency":  {with(`"cache_read_input_token_cost": "$1"`), `model "m": cache_read_input_token_cost is "$1"`},
		"a negative rate":         {with(`"output_cost_per_reasoning_token": -1`), "is -1; it must be the dollars for one token"},
		"a rate that is no value": {with(`"input_cost_per_token_above_1k_tokens": "NaN"`), "NaN"},
		"a bad rate in a tier":    {with(`"tiered_pricing": [{"input_cost_per_token": true}]`), "input_cost_per_token is true"},
		"a change without a time": {with(`"scheduled_pricing": [{"effective_at": "1/2/2027"}]`), `effective_at is "1/2/2027"`},
	} {
		t.Run(name, func(t *testing.T) {
			path := priceFile(t, c.text)
			_, err := store.LoadPrices(path)
			testkit.Holds(t, fmt.Sprint(err), path, c.want)
		})
	}
}

func TestWTPricesNamesThePriceFile(t *testing.T) {
	for name, c := range map[string]struct{ path, want string }{
		"unset, there are no prices": {"", "cost unknown"},
		"a file gives its prices":    {priceFile(t, "\ufeff"+`{"m": {`+plainRates+"}}\r\n"), "$10.00"},
		"a missing file is an error": {filepath.Join(t.TempDir(), "none.json"), "WT_PRICES: "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("WT_PRICES", c.path)
			prices, err := store.DefaultPrices()
			bill := windtunnel.Bill{{Role: "agent", Model: "m", Usage: windtunnel.Usage{InputTokens: 1}}}
			testkit.Holds(t, fmt.Sprint(bill.Priced(prices), err), c.want)
		})
	}
}
