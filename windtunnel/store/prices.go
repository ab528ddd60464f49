package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/jsonview"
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
	priced := func(s Summary) Summary {
		s.setBill(s.Bill().Priced(prices))
		return s
	}
	r.Batches = convert(r.Batches, func(b Batch) Batch {
		b.Trials, b.Replaced, b.Unscored = convert(b.Trials, priced), convert(b.Replaced, priced), convert(b.Unscored, priced)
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
	docs, err := jsonview.Documents(text)
	if err != nil {
		return priceList{}, err
	}
	if len(docs) > 1 {
		return priceList{}, fmt.Errorf("it holds %d JSON values in a row; put all models in one object", len(docs))
	}
	list, priced := priceList{map[string]gjson.Result{}, map[string][]gjson.Result{}}, false
	for name, entry := range docs[0].ForEach {
		if err := checkRates(entry); err != nil {
			return list, fmt.Errorf("model %s: %w", display.Quote(name.Str, 200), err)
		}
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
	if provider, bare, ok := strings.Cut(model, "/"); ok && isOfProvider(l.resolve(l.byName[bare]), provider) {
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
	return ratesOf(l.resolve(entry), used.InputTokens).cost(used)
}

// resolve returns the entry that an alias stands for, and any other as it is.
func (l priceList) resolve(entry gjson.Result) gjson.Result {
	if alias := entry.Get("alias_of"); alias.Exists() {
		return l.byName[alias.Str]
	}
	return entry
}

// isOfProvider reports whether an entry is of the provider that a prefix names. The format may add
// an API or a family to a provider's name, as in bedrock_converse and vertex_ai-language-models.
func isOfProvider(entry gjson.Result, prefix string) bool {
	rest, ok := strings.CutPrefix(entry.Get("litellm_provider").Str, prefix)
	return ok && (rest == "" || rest == "_converse" || rest == "_chat" || rest[0] == '-')
}
