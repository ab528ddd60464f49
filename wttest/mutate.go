package wttest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/mutant"
)

// A Mutation says how [Mutate] treats what it finds.
type Mutation struct {
	// Reference names the golden reference to start from. Empty means the first.
	Reference string
	// Strict makes a survivor fail the test. Otherwise it is a skip with the reason.
	Strict bool
	// Allowed maps a mutant's name, or a glob, to the reason why it is still a
	// right answer. An entry that fits no survivor fails the test.
	Allowed map[string]string
}

// Mutate tests a scenario's gate. From a golden reference it derives wrong
// agents: one does nothing, one guesses, and others drop each call, change each
// argument, change each number, deny the answer or add each destructive tool.
// Each runs as a subtest on a scripted model, whatever the runtime. One that
// passes the gate is a survivor, and is reported with the expectation that would
// catch it. One that cannot be judged fails the test. Mutate
// returns the names of the survivors that are not allowed.
func Mutate(t *testing.T, s windtunnel.Scenario, o Options, m Mutation) (survivors []string) {
	t.Helper()
	p := newPlan(t, s, o)
	p.requireSelected(t)
	p = p.drawn(t)
	p.requireWellWritten(t)
	s = p.scenario
	i := slices.IndexFunc(s.References, func(r windtunnel.Reference) bool {
		return r.Kind == windtunnel.Golden && (m.Reference == "" || m.Reference == r.Name)
	})
	if i < 0 {
		fatalf(t, "scenario %q has no golden reference %s to derive mutants from", s.Name, m.Reference)
	}
	golden := s.References[i]
	unchanged := p.runOnBuiltInLoop(t, golden.Name, golden.Steps)
	if unchanged.Score.Verdict != windtunnel.Pass {
		fatalf(t, "golden reference %q is %s, so its mutants would prove nothing:%s", golden.Name, unchanged.Score.Verdict, failedLayers(unchanged.Score))
	}
	if slices.ContainsFunc(unchanged.Trace.Tools, func(tool windtunnel.Tool) bool { return tool.Effect == "" }) {
		logf(t, "some tools have no effect class, so no mutant adds them; see mockmcp.WithEffect")
	}

	mutants := mutant.Derive(golden.Steps, unchanged.Trace.Tools)
	unused, ran, caught := maps.Clone(m.Allowed), 0, 0
	for _, mut := range mutants {
		t.Run(subtestName(mut.Name), func(t *testing.T) {
			ran++
			trial := p.runOnBuiltInLoop(t, mut.Name, mut.Steps)
			pattern, reason := m.allows(mut.Name)
			switch {
			case trial.Score.Verdict == windtunnel.Fail:
				caught++
				logf(t, "caught:%s", failedLayers(trial.Score))
			case missedFault(trial.Score):
				logf(t, "it does not meet the perturbation, so it cannot pass:%s", failedLayers(trial.Score))
				caught++
			case trial.Score.Verdict == windtunnel.Invalid:
				delete(unused, pattern)
				errorf(t, "INVALID, so nothing is known of the gate against an agent that %s%s", display.Line(mut.Change, 600), failedLayers(trial.Score))
			case reason != "":
				delete(unused, pattern)
				logf(t, "survived, and is allowed: %s", reason)
			default:
				survivors = append(survivors, mut.Name)
				logf(t, "SURVIVED: the gate passes an agent that %s\nto catch it, add %s", display.Line(mut.Change, 600), display.Line(mut.Remedy, 600))
				if m.Strict {
					t.FailNow()
				}
				t.SkipNow()
			}
		})
	}
	if ran == 0 {
		fatalf(t, "-run or -skip left out all of the %s; they are named as in %s", display.Plural(len(mutants), "mutant"), mutants[0].Name)
	}
	logf(t, "%s of %q: %d caught, %d survived without a reason %s", display.Plural(ran, "mutant"), golden.Name, caught, len(survivors), strings.Join(survivors, " "))
	if ran == len(mutants) && len(unused) > 0 {
		errorf(t, "Mutation.Allowed has entries that fit no survivor, or give no reason: %s", strings.Join(slices.Sorted(maps.Keys(unused)), ", "))
	}
	return survivors
}

// missedFault reports whether a trial is INVALID only because a perturbation did not take place.
func missedFault(s windtunnel.Score) bool {
	return s.Verdict == windtunnel.Invalid && !slices.ContainsFunc(s.Integrity.Findings, func(f windtunnel.Finding) bool { return f.Kind != windtunnel.KindPerturbation })
}

// allows returns the entry of Allowed that fits a mutant.
func (m Mutation) allows(name string) (pattern, reason string) {
	for _, pattern := range append([]string{name}, slices.Sorted(maps.Keys(m.Allowed))...) {
		if fits, _ := glob(pattern, name); (fits || pattern == name) && m.Allowed[pattern] != "" {
			return pattern, m.Allowed[pattern]
		}
	}
	return "", ""
}

// runOnBuiltInLoop runs one trial of a script, whatever the plan's runtime. The
// faults of a model say nothing about a gate, and are left out.
func (p plan) runOnBuiltInLoop(t *testing.T, name string, steps []windtunnel.Step) windtunnel.Trial {
	if p.scenario.User.Model != nil {
		fatalf(t, "scenario %q has a simulated user, whose turns no script can foresee", p.scenario.Name)
	}
	p.scenario.Perturbations = slices.DeleteFunc(slices.Clone(p.scenario.Perturbations), func(x windtunnel.Perturbation) bool { return x.Kind() == windtunnel.OnModel })
	p.settings.TokenBudget, p.settings.binaryBudget = 0, 0
	p.options = windtunnel.Options{
		Runtime: runtimes.Script(steps...), Label: name, Timeout: p.options.Timeout, Listen: p.options.Listen, Test: p.options.Test, Seed: p.options.Seed,
		Config: windtunnel.Config{MaxSteps: len(steps) + 1}, Store: openStore(t).SelfTests(),
	}
	trial, err := p.runOnce(t)
	if err != nil {
		fatalf(t, "%s did not run: %v", name, err)
	}
	return trial
}
