package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
)

var suites = flag.Int("suites", 40, "how many suites of each kind the gate is measured on")

// gateOn writes a baseline from some runs, and returns the exit code and the output of the gate on others.
func gateOn(t *testing.T, before, after []string) (code int, shown string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "baseline.json")
	var out strings.Builder
	if code := run(append([]string{"baseline", "--out", path}, before...), &out, &out); code != 0 {
		t.Fatalf("baseline exits with %d:\n%s", code, &out)
	}
	out.Reset()
	code = run(append([]string{"gate", "--baseline", path}, after...), &out, &out)
	if red := strings.Contains(out.String(), "baseline: worse\n"); code != 0 && !red {
		t.Fatalf("gate exits with %d, and not for its verdict:\n%s", code, &out)
	}
	return code, out.String()
}

// The manual's figures are those of -suites 1000.
func TestTheGateOnSimulatedSuites(t *testing.T) {
	t.Parallel()
	const scenarios, trials = 30, 5
	// A suite is made of saved batches, of which each scenario has one for each number of passes.
	var folders [scenarios][trials + 1]string
	for i := range folders {
		for passed := range folders[i] {
			folders[i][passed] = t.TempDir()
			letters := strings.Repeat("P", passed) + strings.Repeat("F", trials-passed)
			testkit.SaveRuns(t, folders[i][passed], testkit.Batch{Scenario: testkit.Named(fmt.Sprint("s", i)), Trials: letters})
		}
	}
	type rates func(scenario int) float64
	draw := func(random *rand.Rand, rate rates) (flags []string) {
		for i := range folders {
			passed := 0
			for range trials {
				if random.Float64() < rate(i) {
					passed++
				}
			}
			flags = append(flags, "--runs", folders[i][passed])
		}
		return flags
	}
	oneAmong := func(one, others float64) rates {
		return func(i int) float64 { return map[bool]float64{true: one, false: others}[i == 0] }
	}
	all := func(rate float64) rates { return oneAmong(rate, rate) }
	spread := func(i int) float64 { return 0.05 + 0.9*float64(i)/(scenarios-1) }

	for name, c := range map[string]struct {
		before, after rates
		least, most   float64 // the share of suites that is red
	}{
		"an unchanged agent at 90% is seldom red": {all(0.9), all(0.9), 0, 0.05},
		"so is one with rates from 5% to 95%":     {spread, spread, 0, 0.05},
		"a fall from 90% to 75% is red":           {all(0.9), all(0.75), 0.85, 1},
		"one collapse among others at 96% is red": {oneAmong(1, 0.96), oneAmong(0, 0.96), 0.9, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, red, noWorse := rand.New(rand.NewPCG(1, 2)), 0, 0
			for range *suites {
				code, shown := gateOn(t, draw(random, c.before), draw(random, c.after))
				red, noWorse = red+code, noWorse+strings.Count(shown, "baseline: no worse\n")
			}
			t.Logf("of %d suites, %d are worse and %d no worse", *suites, red, noWorse)
			if share := float64(red) / float64(*suites); share < c.least || share > c.most {
				t.Errorf("want from %v to %v of them red", c.least, c.most)
			}
		})
	}
}

func TestTwoHalvesOfARealAgentsTrialsAreAlike(t *testing.T) {
	t.Parallel()
	half := func(trials ...string) []string {
		dir := t.TempDir()
		testkit.SaveRuns(t, dir, testkit.TauBench(t, trials...)...)
		return []string{"--runs", dir}
	}
	first, second := half("0", "1"), half("2", "3")
	for _, order := range [][2][]string{{first, second}, {second, first}} {
		code, shown := gateOn(t, order[0], order[1])
		if code != 0 {
			t.Errorf("the gate exits with %d:\n%s", code, shown)
		}
		testkit.Holds(t, shown, "of 50 scenarios")
	}
}
