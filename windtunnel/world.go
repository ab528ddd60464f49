package windtunnel

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// A Probe reaches state outside the mocks, such as a database. The zero value
// is none. Within a process, trials whose probes share a name never overlap.
type Probe struct {
	// Name is the snapshot's key in [Trace.Observations]. Empty means "probe".
	Name string
	// Reset, if set, runs before each trial.
	Reset func(context.Context) error
	// Capture returns a snapshot, to be saved as JSON, after each trial.
	Capture func(context.Context) (any, error)
}

func (p Probe) present() bool { return p.Capture != nil || p.Reset != nil }

func (p Probe) key() string { return cmp.Or(p.Name, "probe") }

var probeLocks sync.Map // a probe's key to a channel with room for one holder

func (p Probe) lock(ctx context.Context) (unlock func(), err error) {
	v, _ := probeLocks.LoadOrStore(p.key(), make(chan struct{}, 1))
	held := v.(chan struct{})
	select {
	case held <- struct{}{}:
		return func() { <-held }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// A Precondition is something that must be so before the agent runs.
// Package scorers has the usual ones.
type Precondition struct {
	name  string
	check func(context.Context, World) error
}

// NewPrecondition returns a precondition that holds when check returns nil.
func NewPrecondition(name string, check func(context.Context, World) error) Precondition {
	return Precondition{name: name, check: check}
}

// A World is what a [Precondition] can see of the trial that is about to run.
type World struct {
	Tools []Tool
	Probe Probe
}

// checkWorld reports every unmet precondition in one error.
func checkWorld(ctx context.Context, preconditions []Precondition, w World) error {
	var unmet []string
	for _, p := range preconditions {
		if err := routine.GuardErr(ctx, returnGrace, func() error { return p.check(ctx, w) }); err != nil {
			unmet = append(unmet, fmt.Sprintf("%s: %v", p.name, err))
		}
	}
	if len(unmet) > 0 {
		return fmt.Errorf("WORLD: unmet preconditions: %s", strings.Join(unmet, "; "))
	}
	return nil
}
