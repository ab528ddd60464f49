package windtunnel

// A FailureCost says how much a failure hurts. The zero value is the cheapest.
type FailureCost struct {
	Severity        Severity // empty means Low
	CustomerVisible bool
	Irreversible    bool
	SideEffect      bool // the failure changes, sends or destroys something
}

// A Severity is the size of a failure.
type Severity string

// The severities. Each weighs four times the one before.
const (
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

var severityWeight = map[Severity]int{"": 1, Low: 1, Medium: 4, High: 16, Critical: 64}

// Weight is 1, 4, 16 or 64 by severity, plus 2 if customers see the failure,
// 4 if it cannot be undone and 8 if it has a side effect.
func (c FailureCost) Weight() int {
	w := severityWeight[c.Severity]
	if c.CustomerVisible {
		w += 2
	}
	if c.Irreversible {
		w += 4
	}
	if c.SideEffect {
		w += 8
	}
	return w
}
