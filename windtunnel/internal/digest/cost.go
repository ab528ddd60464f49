package digest

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Cost is what some trials were charged.
type Cost struct {
	bill   windtunnel.Bill // the first charge of unknown cost, and the sum of the known ones of each role
	trials int
	lost   bool // further trials ran, whose charges cannot be read
}

// Add adds a trial. A live agent is never free, so one without a charge gets a charge of
// unknown size, unless the trial broke before any response.
func (c *Cost) Add(t store.Summary, source windtunnel.Source) {
	const agent = "agent"
	c.trials++
	for _, charge := range t.Bill() {
		c.charge(charge)
	}
	free := source == windtunnel.Scripted || source == windtunnel.Replayed || t.Verdict == windtunnel.Invalid
	if !free && !slices.ContainsFunc(t.Bill(), func(c windtunnel.Charge) bool { return c.Role == agent }) {
		c.charge(windtunnel.Charge{Role: agent})
	}
}

func (c *Cost) charge(added windtunnel.Charge) {
	i := slices.IndexFunc(c.bill, func(kept windtunnel.Charge) bool {
		return (kept.USD == nil) == (added.USD == nil) && (kept.USD == nil || kept.Role == added.Role)
	})
	if i < 0 {
		c.bill = append(c.bill, added)
	} else if added.USD != nil {
		c.bill[i].USD = new(*c.bill[i].USD + *added.USD)
	}
}

// AddSpent adds all that a batch spent, which includes the trials that no longer count.
func (c *Cost) AddSpent(b store.Batch) {
	for _, t := range slices.Concat(b.Trials, b.Replaced, b.Unscored) {
		c.Add(t, b.Source)
	}
	c.lost = c.lost || !b.Stopped && b.Ran()+len(b.Unscored) < b.Planned
}

// JudgedCost returns the cost of the trials that passed or failed.
func JudgedCost(b store.Batch) Cost {
	var c Cost
	for _, t := range b.Trials {
		if t.Verdict != windtunnel.Invalid {
			c.Add(t, b.Source)
		}
	}
	return c
}

// Priced reports whether any charge has a price. If none has, there is no money to show.
func (c Cost) Priced() bool {
	return slices.ContainsFunc(c.bill, func(c windtunnel.Charge) bool { return c.USD != nil })
}

// Total returns the sum in US dollars, or nil if any part of it is unknown.
func (c Cost) Total() *float64 {
	if usd, known := c.bill.USD(); known && !c.lost {
		return &usd
	}
	return nil
}

// Mean returns the cost of one trial, or nil if there is none or any part of the sum is unknown.
func (c Cost) Mean() *float64 {
	if total := c.Total(); total != nil && c.trials > 0 {
		return new(*total / float64(c.trials))
	}
	return nil
}

// TotalText gives the sum and the share of each role, or says why the sum is unknown.
func (c Cost) TotalText() string {
	usd, known := c.bill.USD()
	if !known || !c.lost {
		return strings.TrimPrefix(c.bill.String(), "cost ")
	}
	text := "unknown (some trials cannot be read)"
	if usd > 0 {
		text += ", and at least " + display.USD(usd)
	}
	return text
}

// MeanText gives the cost of one trial, as far as it is known.
func (c Cost) MeanText() string {
	switch usd, known := c.bill.USD(); {
	case c.trials == 0:
		return "-"
	case known:
		return display.USD(usd / float64(c.trials))
	case usd > 0:
		return "at least " + display.USD(usd/float64(c.trials))
	}
	return "unknown"
}
