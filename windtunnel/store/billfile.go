package store

import "github.com/windtunnel/windtunnel/windtunnel"

type usageFile struct {
	InputTokens          int `json:"input_tokens"`
	OutputTokens         int `json:"output_tokens"`
	CachedTokens         int `json:"cached_tokens,omitempty"`
	CacheWriteTokens     int `json:"cache_write_tokens,omitempty"`
	CacheWriteHourTokens int `json:"cache_write_hour_tokens,omitempty"`
	ReasoningTokens      int `json:"reasoning_tokens,omitempty"`
}

type chargeFile struct {
	Role  string    `json:"role"`
	Model string    `json:"model,omitempty"`
	Usage usageFile `json:"usage"`
	USD   *float64  `json:"usd"`
}

func encodeCharge(c windtunnel.Charge) chargeFile {
	return chargeFile{c.Role, c.Model, usageFile(c.Usage), c.USD}
}

func (f chargeFile) decode() windtunnel.Charge {
	return windtunnel.Charge{Role: f.Role, Model: f.Model, Usage: windtunnel.Usage(f.Usage), USD: f.USD}
}

// bill returns a trace's bill. A file without one gets it from the usage of its
// turns, which leaves judges out, and a simulated user's model without a name.
// A live agent that has no usage there gets a charge without tokens, since it was not free.
func (h traceHead) bill() windtunnel.Bill {
	bill := convert(h.Bill, chargeFile.decode)
	if len(bill) > 0 {
		return bill
	}
	live, counted := h.Source != windtunnel.Scripted && h.Source != windtunnel.Replayed, false
	for _, turn := range h.Turns {
		switch used := windtunnel.Usage(turn.Usage); {
		case used.Total() == 0:
		case turn.Role != "assistant":
			bill = append(bill, windtunnel.Charge{Role: "user", Usage: used})
		case live:
			bill, counted = append(bill, windtunnel.Charge{Role: "agent", Model: known(h.Model), Usage: used}), true
		}
	}
	if live && !counted && h.Broken == "" {
		bill = append(bill, windtunnel.Charge{Role: "agent", Model: known(h.Model)})
	}
	return bill
}

// bill returns the same for a whole file as for its head.
func (f *traceFile) bill() windtunnel.Bill {
	turns := convert(f.Turns, func(t turnFile) turnHead { return turnHead{Role: t.Role, Usage: t.Usage} })
	return traceHead{Model: f.Model, Source: f.Source, Broken: f.Broken, Bill: f.Bill, Turns: turns}.bill()
}
