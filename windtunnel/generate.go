package windtunnel

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// Generate returns a scenario that is built anew for each trial, so that a guess, a
// memorised answer or one that is left over from the last trial cannot pass. What
// build returns for one trial is a draw. It must take all that varies from r, since
// re-scoring, a replay and a fork build the draw again from the batch's seed.
//
// Tags, Pack, Owner, Cost, Gate, MinPassRate and Reliability belong to the whole batch.
// They are read from build once, and the result has them. Its other fields are empty.
// What you then set on it holds for every draw: a list is added to the draw's own,
// and any other value takes the place of the draw's. Outcome, Trajectory and
// ExternalEffects may be set here or in build, but not in both.
func Generate(name string, build func(r *rand.Rand) Scenario) Scenario {
	g := &generator{name: name, build: build}
	d, _ := g.draw(0, 1) // Validate and Run report an error
	return Scenario{
		Name: name, Generator: g.draw,
		Tags: d.Tags, Pack: d.Pack, Owner: d.Owner, Cost: d.Cost, Gate: d.Gate, MinPassRate: d.MinPassRate, Reliability: d.Reliability,
	}
}

func (s Scenario) generated() bool { return s.Generator != nil }

// Draw returns the fixed scenario that the trial of that number gets under a seed.
// A scenario that is not generated is returned as it is. The error is an [*AuthoringError].
func (s Scenario) Draw(seed uint64, number int) (Scenario, error) {
	if !s.generated() {
		return s, nil
	}
	d, err := s.Generator(seed, number)
	if err == nil {
		err = d.add(s)
	}
	if err != nil {
		return s, &AuthoringError{Scenario: s.Name, Problems: []string{err.Error()}, Fields: []string{""}}
	}
	return d, nil
}

// A generator builds the draws of one scenario, one at a time.
type generator struct {
	name  string
	mu    sync.Mutex
	build func(*rand.Rand) Scenario
}

func (g *generator) draw(seed uint64, number int) (Scenario, error) {
	if g.build == nil {
		return Scenario{}, errors.New("the function that Generate was given is nil")
	}
	// Saved runs and recordings depend on this text, so it never changes. It has the
	// name so that two scenarios with one function do not share their facts.
	r := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %d %s", seed, number, g.name))))
	d, err := routine.Guard(context.Background(), 0, func() (Scenario, error) {
		g.mu.Lock()
		defer g.mu.Unlock()
		return g.build(r), nil
	})
	if err != nil {
		return Scenario{}, fmt.Errorf("the function that builds it %w", err)
	}
	return d.Draw(r.Uint64(), 1) // build may itself return a generated scenario
}

// batchFields are those that a draw takes from the generated scenario, whatever it has itself.
var batchFields = []string{"Name", "Tags", "Pack", "Owner", "Cost", "Gate", "MinPassRate", "Reliability"}

// add gives a draw what is set on the generated scenario. It goes over all
// fields, so that a new one cannot be forgotten, and a check lost with it.
func (s *Scenario) add(generated Scenario) error {
	to := reflect.ValueOf(s).Elem()
	for field, set := range reflect.ValueOf(generated).Fields() {
		switch own := to.FieldByIndex(field.Index); {
		case slices.Contains(batchFields, field.Name):
			own.Set(set)
		case field.Name == "Generator" || set.IsZero():
		case set.Kind() == reflect.Slice:
			own.Set(reflect.AppendSlice(own.Slice3(0, own.Len(), own.Len()), set))
		case (set.Kind() == reflect.Func || set.Kind() == reflect.Map) && !own.IsZero():
			return fmt.Errorf("%s is set both in Generate's function and on its result, and one would be lost; set it in one place", field.Name)
		default:
			own.Set(set)
		}
	}
	return nil
}

// unrepeatable says so if a draw differs when it is built again, or returns "".
func (s Scenario) unrepeatable(first Scenario, seed uint64, number int) string {
	again, _ := s.Draw(seed, number) // a draw that fails this time differs too
	if !s.generated() || changed(traitsOfScenario(first), traitsOfScenario(again)) == "" {
		return ""
	}
	return "the function that builds the scenario gave other facts for the same seed, so no trial can be built again; " +
		"take all that varies from its *rand.Rand, and nothing from the clock or from the functions of package rand"
}

// drawOf returns the scenario that a saved trial ran. If that cannot be known, lost says why.
func (s Scenario) drawOf(t *Trace) (d Scenario, lost string, err error) {
	if s.generated() && t.Seed == nil {
		d, err = s.Draw(0, 1)
		return d, "the scenario is generated, and the trace has no seed, so its facts are not known", err
	}
	if d, err = s.Draw(orZero(t.Seed), t.Draw); err != nil {
		return d, "", err
	}
	return d, s.unrepeatable(d, orZero(t.Seed), t.Draw), nil
}

func orZero(seed *uint64) uint64 {
	if seed == nil {
		return 0
	}
	return *seed
}
