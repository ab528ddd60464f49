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
func (h traceHead) bill() windtunnel.Bill {
	bill := convert(h.Bill, chargeFile.decode)
	if len(bill) > 0 || h.Source == windtunnel.Scripted || h.Source == windtunnel.Replayed {
		return bill
	}
	for _, turn := range h.Turns {
		switch used := windtunnel.Usage(turn.Usage); {
		case used.Total() == 0:
		case turn.Role == "assistant":
			bill = append(bill, windtunnel.Charge{Role: "agent", Model: known(h.Model), Usage: used})
		default:
			bill = append(bill, windtunnel.Charge{Role: "user", Usage: used})
		}
	}
	return bill
}
