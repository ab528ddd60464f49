package wttest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A meter counts the tokens that live trials have used.
type meter struct {
	tokens    atomic.Int64
	uncounted atomic.Bool // an agent answered without reporting its tokens
}

// binarySpent is the meter of the whole test binary.
var binarySpent meter

// metered returns o with a meter that its copies share.
func (o Options) metered() Options {
	o.spent = cmp.Or(o.spent, &meter{})
	return o
}

func (set settings) spend(t *windtunnel.Trace) {
	if set.budgetUSD > 0 {
		binaryCost.add(t.Bill)
	}
	if t.Source != windtunnel.Live {
		return
	}
	tokens := 0
	for _, turn := range t.Turns { // a simulated user's too
		tokens += turn.Usage.Total()
	}
	uncounted := t.Usage().Total() == 0
	if t.ForkOf != "" { // its saved responses have their usage, and are free
		paid := agentUsage(t.Bill)
		tokens -= t.Usage().Total() - paid.Total()
		uncounted = paid.Total() == 0 && len(t.Steps()) > t.ForkAfter
	}
	for _, m := range []*meter{set.spent, &binarySpent} {
		m.tokens.Add(int64(tokens))
		if uncounted && t.Failure == "" && t.Broken == "" {
			m.uncounted.Store(true)
		}
	}
}

// agentUsage returns the tokens that the agent was charged for.
func agentUsage(bill windtunnel.Bill) (sum windtunnel.Usage) {
	for _, charge := range bill {
		if charge.Role == "agent" {
			sum = sum.Add(charge.Usage)
		}
	}
	return sum
}

// withinBudget says why no further trial may start, or returns nil.
func (set settings) withinBudget() error {
	return cmp.Or(set.spent.within(set.TokenBudget, "Options.TokenBudget"), binarySpent.within(set.binaryBudget, "WT_TOKEN_BUDGET"),
		binaryCost.within(set.budgetUSD))
}

func (m *meter) within(budget int, name string) error {
	switch used := m.tokens.Load(); {
	case budget == 0:
	case used >= int64(budget):
		return fmt.Errorf("the token budget is spent: %d used, and %s is %d", used, name, budget)
	case m.uncounted.Load():
		return fmt.Errorf("%s cannot be kept, because an agent reports no token usage", name)
	}
	return nil
}

// money reads WT_PRICES and WT_BUDGET_USD.
func (e *envReader) money() (prices windtunnel.Prices, budget float64) {
	prices, err := store.DefaultPrices()
	budget = read(e, "WT_BUDGET_USD", "a sum above 0, such as 2.50", func(s string) (float64, bool) {
		v, err := strconv.ParseFloat(s, 64)
		return v, err == nil && v > 0 && !math.IsInf(v, 0)
	})
	if budget > 0 && prices == nil && err == nil {
		err = errors.New("WT_BUDGET_USD cannot be kept without prices; set WT_PRICES to a price file")
	}
	e.errs = append(e.errs, err)
	return prices, budget
}

// A costMeter adds up what trials have cost.
type costMeter struct {
	mu      sync.Mutex
	usd     float64
	unknown string // the first cost that was not known, and why
}

// binaryCost is the cost of the whole test binary.
var binaryCost costMeter

func (m *costMeter) add(bill windtunnel.Bill) {
	m.mu.Lock()
	defer m.mu.Unlock()
	usd, known := bill.USD()
	if m.usd += usd; !known && m.unknown == "" {
		m.unknown = bill.String()
	}
}

func (m *costMeter) within(budget float64) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	const rounding = 1e-9 // ten times $0.10 falls just short of a dollar
	switch {
	case budget == 0:
	case m.usd >= budget*(1-rounding):
		return fmt.Errorf("the money budget is spent: %s used, and WT_BUDGET_USD is %v", display.USD(m.usd), budget)
	case m.unknown != "":
		return fmt.Errorf("WT_BUDGET_USD cannot be kept, because a trial has its %s", m.unknown)
	}
	return nil
}
