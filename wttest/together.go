package wttest

import (
	"cmp"
	"context"
	"sync"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An ending is how one scenario's subtest went.
type ending struct {
	batch   *windtunnel.Batch // nil if it did not get that far
	began   bool              // -run and -skip let it
	skipped bool
}

func batchesOf(endings []ending) (batches []windtunnel.Batch) {
	for _, e := range endings {
		if e.batch != nil {
			batches = append(batches, *e.batch)
		}
	}
	return batches
}

// runTogether runs each scenario in a subtest. They begin in the order of the
// list, each as soon as there is room for its workers.
func runTogether(t *testing.T, scenarios []windtunnel.Scenario, o Options) []ending {
	t.Helper()
	o = o.group(t)
	places, need := roomFor(o)
	room, endings := semaphore.NewWeighted(int64(places)), make([]ending, len(scenarios))
	var subtests sync.WaitGroup
	for i, s := range scenarios {
		weight, begun := int64(need(s)), make(chan struct{})
		_ = room.Acquire(context.Background(), weight) // only the end of its context fails it
		subtests.Go(func() {
			defer room.Release(weight)
			begin := sync.OnceFunc(func() { close(begun) })
			defer begin()
			t.Run(subtestName(s.Name), func(t *testing.T) {
				begin()
				defer func() { endings[i].began, endings[i].skipped = true, t.Skipped() }()
				endings[i].batch = new(Run(t, s, o))
			})
		})
		<-begun
	}
	subtests.Wait()
	return endings
}

// group returns the options for subtests of t that share a budget, and among which a trial to fork may have its scenario.
func (o Options) group(t *testing.T) Options {
	t.Helper()
	findTarget(t).expectOwner(t)
	o.inGroup = true
	return o.metered()
}

// roomFor returns how many places there are for the workers of running scenarios, and
// how many a scenario takes. The binary's limiter decides how many trials run. There are
// twice as many places, so that it stays full while some batch waits for its last trial.
func roomFor(o Options) (places int, need func(windtunnel.Scenario) int) {
	set, setErr := readSettings(o)
	runtime, _, runtimeErr := chooseRuntime(o)
	caps := windtunnel.CapabilitiesOf(runtime)
	sharesRecording := o.StandIn.Start != nil && o.StandIn.Source != windtunnel.Scripted
	if setErr != nil || runtimeErr != nil || // each subtest reports those
		set.Parallel == 1 || set.Parallel == 0 && !caps.Independent || caps.Exclusive != nil ||
		set.fixedPort() || sharesRecording || getenv("WT_RESCORE") != "" {
		return 1, func(windtunnel.Scenario) int { return 1 }
	}
	places = 2 * min(cmp.Or(set.Parallel, defaultBinaryParallel), 1<<20)
	return places, func(s windtunnel.Scenario) int {
		if probe := drawOf(s, nil).Probe; probe.Capture != nil || probe.Reset != nil { // it looks at a world that other scenarios may change
			return places
		}
		return min(places, windtunnel.Options{Runtime: runtime, Parallel: set.Parallel, Trials: set.Trials}.Workers(s))
	}
}
