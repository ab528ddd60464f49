package report

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A cost is what some trials were charged.
type cost struct {
	bill   windtunnel.Bill
	trials int
	lost   bool // further trials ran, whose charges cannot be read
}

// add adds a trial. A live agent is never free, so one without a charge gets a charge of unknown size.
func (c *cost) add(t store.Summary, source windtunnel.Source) {
	const agent = "agent"
	c.bill, c.trials = append(c.bill, t.Bill()...), c.trials+1
	free := source == windtunnel.Scripted || source == windtunnel.Replayed
	if !free && !slices.ContainsFunc(t.Bill(), func(c windtunnel.Charge) bool { return c.Role == agent }) {
		c.bill = append(c.bill, windtunnel.Charge{Role: agent})
	}
}

// addSpent adds all that a batch spent, which includes the trials that no longer count.
func (c *cost) addSpent(b store.Batch) {
	for _, t := range slices.Concat(b.Trials, b.Replaced, b.Unscored) {
		c.add(t, b.Source)
	}
	c.lost = c.lost || !b.Stopped && b.Ran()+len(b.Unscored) < b.Planned
}

// judgedCost returns the cost of the trials that passed or failed.
func judgedCost(b store.Batch) cost {
	var c cost
	for _, t := range b.Trials {
		if t.Verdict != windtunnel.Invalid {
			c.add(t, b.Source)
		}
	}
	return c
}

// priced reports whether any charge has a price. If none has, there is no money to show.
func (c cost) priced() bool {
	return slices.ContainsFunc(c.bill, func(c windtunnel.Charge) bool { return c.USD != nil })
}

// total returns the sum in US dollars, or nil if any part of it is unknown.
func (c cost) total() *float64 {
	if usd, known := c.bill.USD(); known && !c.lost {
		return &usd
	}
	return nil
}

// mean returns the cost of one trial, or nil if there is none or any part of the sum is unknown.
func (c cost) mean() *float64 {
	if total := c.total(); total != nil && c.trials > 0 {
		return new(*total / float64(c.trials))
	}
	return nil
}

// totalText gives the sum and the share of each role, or says why the sum is unknown.
func (c cost) totalText() string {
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

// meanText gives the cost of one trial, as far as it is known.
func (c cost) meanText() string {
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
