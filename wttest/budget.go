package wttest

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/windtunnel"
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
	if t.Source != windtunnel.Live {
		return
	}
	tokens := 0
	for _, turn := range t.Turns { // a simulated user's too
		tokens += turn.Usage.Total()
	}
	for _, m := range []*meter{set.spent, &binarySpent} {
		m.tokens.Add(int64(tokens))
		if t.Usage().Total() == 0 && t.Failure == "" && t.Broken == "" {
			m.uncounted.Store(true)
		}
	}
}

// withinBudget says why no further trial may start, or returns nil.
func (set settings) withinBudget() error {
	return cmp.Or(set.spent.within(set.TokenBudget, "Options.TokenBudget"), binarySpent.within(set.binaryBudget, "WT_TOKEN_BUDGET"))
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
