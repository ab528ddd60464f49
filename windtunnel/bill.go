package windtunnel

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
)

// Prices give the cost in US dollars of one response of a model, and whether
// that is known. Package store reads them from a file.
type Prices func(model string, used Usage) (usd float64, known bool)

// A Charge is one response of a live model.
type Charge struct {
	// Role says who asked: "agent", "user" for a simulated user, or "judge" for any scorer.
	Role  string
	Model string // as it was asked for, or empty if that is not known
	Usage Usage
	// USD is what the response cost, or nil if that is not known.
	USD *float64
}

// The roles of a [Charge].
const (
	agentRole = "agent"
	userRole  = "user"
	judgeRole = "judge"
)

// A Bill lists what live models were asked. A scripted or replayed agent adds nothing to it.
type Bill []Charge

// USD returns the sum of the charges whose cost is known, and whether that is all of them.
func (b Bill) USD() (usd float64, known bool) {
	known = true
	for _, c := range b {
		if c.USD == nil {
			known = false
		} else {
			usd += *c.USD
		}
	}
	return usd, known
}

// Priced returns a copy of the bill, with a cost for each charge that lacked one and that prices know.
func (b Bill) Priced(prices Prices) Bill {
	b = slices.Clone(b)
	for i, c := range b {
		if prices != nil && c.USD == nil && c.Model != "" && c.Usage.InputTokens > 0 { // no request is empty
			if usd, known := prices(c.Model, c.Usage); known {
				b[i].USD = &usd
			}
		}
	}
	return b
}

// String gives the cost and the share of each role, or says why the cost is unknown.
func (b Bill) String() string {
	usd, known := b.USD()
	if !known {
		text := "cost unknown (" + b[slices.IndexFunc(b, func(c Charge) bool { return c.USD == nil })].whyUnknown() + ")"
		if usd > 0 {
			text += ", and at least " + display.USD(usd)
		}
		return text
	}
	if !slices.ContainsFunc(b, func(c Charge) bool { return c.Role != agentRole }) {
		return display.USD(usd)
	}
	var shares []string
	for _, role := range []string{agentRole, userRole, judgeRole} {
		if part := slices.DeleteFunc(slices.Clone(b), func(c Charge) bool { return c.Role != role }); len(part) > 0 {
			share, _ := part.USD()
			shares = append(shares, role+" "+display.USD(share))
		}
	}
	return display.USD(usd) + " (" + strings.Join(shares, ", ") + ")"
}

func (c Charge) whyUnknown() string {
	switch {
	case c.Usage.InputTokens <= 0:
		return "the " + c.Role + " reports no token usage"
	case c.Model == "":
		return "the " + c.Role + "'s model has no name"
	}
	return "no price for " + display.Quote(display.Name(c.Model), 200)
}

// less returns the bill without one charge for each of the responses.
func (b Bill) less(responses []Usage) Bill {
	for _, u := range responses {
		// Clients differ on whether cached tokens are input, so the output tells a response.
		same := slices.IndexFunc(b, func(c Charge) bool { return c.Usage.OutputTokens == u.OutputTokens })
		if same >= 0 {
			b = slices.Delete(b, same, same+1)
		}
	}
	return b
}

func (b Bill) tokens() int {
	n := 0
	for _, c := range b {
		n += c.Usage.Total()
	}
	return n
}

// BilledAs returns m with each response put on the trial's [Bill] under the given
// name, by which its price is found. The clients of package runtimes do that already,
// so this is for a model of your own, or for one that the price file knows by another
// name. An empty name keeps any that m has.
func (m Model) BilledAs(name string) Model {
	if m == nil {
		return nil
	}
	return func(ctx context.Context, request ModelRequest) (Step, error) {
		outer, _ := ctx.Value(tabKey{}).(*tab)
		if outer == nil {
			return m(ctx, request)
		}
		if outer.closed {
			return Step{}, errors.New("no model is asked about a trial that has its verdict")
		}
		ctx, inner := openTab(ctx, outer.role)
		step, err := m(ctx, request)
		charges := inner.bill()
		if len(charges) == 0 && (err == nil || step.Usage.Total() > 0) {
			charges = Bill{{Role: outer.role, Usage: step.Usage}}
		}
		for i, c := range charges {
			charges[i].Model = cmp.Or(name, c.Model)
		}
		outer.add(charges)
		return step, err
	}
}

// A tab gathers the charges of the models that are asked under a context.
type tab struct {
	role   string
	closed bool // the models refuse to be asked

	mu      sync.Mutex
	charges Bill
}

type tabKey struct{}

func openTab(ctx context.Context, role string) (context.Context, *tab) {
	t := &tab{role: role}
	return context.WithValue(ctx, tabKey{}, t), t
}

// withoutModels returns a context under which every billed model returns an error, and costs nothing.
func withoutModels(ctx context.Context) context.Context {
	return context.WithValue(ctx, tabKey{}, &tab{closed: true})
}

func (t *tab) add(charges Bill) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.charges = append(t.charges, charges...)
}

func (t *tab) bill() Bill {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.charges)
}

// agentBill returns what the agent was charged in one user turn. Three sources may tell
// of the same responses: the stand-in, the models that it asked in this process, and
// its own steps. A response whose model has no name is taken to be of the given one.
// Served has the usage of the responses that a fork took from its saved trial, which are free.
func agentBill(observed ModelAccount, asked Bill, own []Step, served []Usage, model string) Bill {
	var seen, reported Bill
	for i, step := range observed.Steps {
		seen = append(seen, Charge{Role: agentRole, Model: observed.Models[i], Usage: step.Usage})
	}
	for _, step := range own {
		if step.Usage.Total() > 0 { // an agent may report a whole turn's usage on one step
			reported = append(reported, Charge{Role: agentRole, Usage: step.Usage})
		}
	}
	bill := fuller(merge(seen.less(served), asked), reported.less(served))
	for i, c := range bill {
		bill[i].Model = cmp.Or(c.Model, model)
	}
	return bill
}

// merge counts once each response that the stand-in saw or that was asked for in this
// process. One that both tell of has the usage that was seen, and the name that it was
// billed as. If both have some left over, one side is taken to have summed the other's.
func merge(seen, asked Bill) Bill {
	var both, onlyAsked Bill
	for _, c := range asked {
		// Clients differ on whether cached tokens are input, so the output tells a response.
		i := slices.IndexFunc(seen, func(s Charge) bool { return s.Usage.OutputTokens == c.Usage.OutputTokens || c.Usage.Total() == 0 })
		if i < 0 {
			onlyAsked = append(onlyAsked, c)
			continue
		}
		both = append(both, Charge{Role: c.Role, Model: cmp.Or(c.Model, seen[i].Model), Usage: seen[i].Usage})
		seen = slices.Delete(seen, i, i+1)
	}
	return append(both, fuller(seen, onlyAsked)...)
}

// fuller returns the one of two accounts of the same responses that has more tokens, or else the first that has any charge.
func fuller(a, b Bill) Bill {
	if len(a) == 0 || b.tokens() > a.tokens() {
		return b
	}
	return a
}
