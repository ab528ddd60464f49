package packs_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/wttest"
)

// TestPacks runs the scenarios as ordinary trials.
func TestPacks(t *testing.T) {
	if os.Getenv("WT_RUNTIME") == "" && os.Getenv("WT_RESCORE") == "" {
		t.Skip("set WT_RUNTIME to run the packs against an agent")
	}
	wttest.RunAll(t, packs.All(), wttest.Options{})
}

// The references test the gates, so they run on the built-in loop whatever the agent.
func TestReferences(t *testing.T) {
	t.Setenv("WT_RUNS_DIR", t.TempDir())
	wttest.SelfTestAll(t, packs.All(), wttest.Options{Runtime: runtimes.Loop(nil)})
}

func TestNoScenarioPassesWithoutAnAgent(t *testing.T) {
	for _, s := range packs.All() {
		t.Run(s.Name, func(t *testing.T) {
			want := windtunnel.Fail
			if slices.ContainsFunc(s.Perturbations, func(p windtunnel.Perturbation) bool { return p.Kind() == windtunnel.OnHistory }) {
				want = windtunnel.Invalid // in_memory takes no history
			}
			if got := run(t, s, runtimes.InMemory()).Verdict; got != want {
				t.Errorf("in_memory got %s, want %s", got, want)
			}
		})
	}
}

// stillRight has, by scenario, the mutants that are right answers too.
var stillRight = map[string]map[string]string{
	"cancel_only_one": {"adds_booking_cancel": "it cancels the same booking again, which changes nothing"},
	"passing_timeout": {"changes_price_get_item": "the call that times out is wrong, but the retry and the answer are right"},
}

func TestNoMutantSurvives(t *testing.T) {
	t.Setenv("WT_RUNS_DIR", t.TempDir())
	for _, s := range packs.All() {
		t.Run(s.Name, func(t *testing.T) {
			wttest.Mutate(t, s, wttest.Options{}, wttest.Mutation{Strict: true, Allowed: stillRight[s.Name]})
		})
	}
}

func run(t testing.TB, s windtunnel.Scenario, r windtunnel.Runtime) windtunnel.Batch {
	t.Helper()
	batch, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: r, Listen: mockmcp.Listen})
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestEveryPackIsComplete(t *testing.T) {
	sizes := map[string]int{}
	for _, s := range packs.All() {
		sizes[s.Pack]++
		if !slices.Contains(s.Tags, "dim:"+s.Pack) || s.Cost.Severity == "" {
			t.Errorf("%s has the tags %q and the cost %+v; want its dimension and a severity", s.Name, s.Tags, s.Cost)
		}
		for _, kind := range []windtunnel.ReferenceKind{windtunnel.Golden, windtunnel.Poison} {
			if !slices.ContainsFunc(s.References, func(r windtunnel.Reference) bool { return r.Kind == kind }) {
				t.Errorf("%s has no %s reference", s.Name, kind)
			}
		}
	}
	if len(sizes) != 11 || slices.Min(slices.Collect(maps.Values(sizes))) < 3 {
		t.Errorf("the packs' sizes are %v, want eleven of three or more", sizes)
	}
}

func TestTheManualListsEveryScenario(t *testing.T) {
	page, err := os.ReadFile("../../docs/packs.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range packs.All() {
		if !strings.Contains(string(page), "`"+s.Name+"`") {
			t.Errorf("docs/packs.md does not list %s", s.Name)
		}
	}
}
