package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/windtunnel/windtunnel/windtunnel/baseline"
)

var gateCommand = command{
	name:     "gate",
	synopsis: "--baseline FILE [--runs DIR]... [--label LABEL] [--risk SHARE] [--min-pass-rate SHARE] [--all] [--format FORMAT] [--out FILE]",
	summary:  "Fail if an agent is worse than its baseline, by more than noise",
	details: `
It says "worse", "no worse" or "cannot tell", and exits with 1 only for "worse":
the pass rate fell across the suite or in one scenario, a scenario is missing,
INVALID or replayed, or --min-pass-rate or a scenario's Reliability is missed.`,
	examples: []string{
		"go tool wtgen gate --baseline windtunnel/baseline.json",
		"go tool wtgen gate --runs results --baseline windtunnel/baseline.json --min-pass-rate 0.8 --out gate.md",
	},
	setup: func(flags *flag.FlagSet) action {
		from, label := newRunsFlags(flags, "text", "markdown", "json"), labelFlag(flags)
		gate := newGateFlags(flags)
		return func(args []string, stdout, stderr io.Writer) error {
			if gate.path == "" {
				return usagef("name the baseline: --baseline FILE; wtgen baseline writes one")
			}
			if err := gate.check(from.out); err != nil {
				return err
			}
			runs, err := from.read(args, stderr)
			if err != nil {
				return err
			}
			b, err := baseline.Load(gate.path)
			if err != nil {
				return err
			}
			decision, err := b.Gate(runs, baseline.Options{Label: *label, Risk: gate.risk, MinPassRate: gate.least})
			if err != nil {
				return labelUsage(err)
			}
			if err := from.write(stdout, decision.Write); err != nil {
				return err
			}
			if from.out != "" && from.out != "-" { // so that a job's log says why it is red
				fmt.Fprintf(stderr, "wtgen gate: %s; see %s\n", decision.Verdict, from.out)
			}
			if decision.Verdict == baseline.Worse {
				return exitCode(1)
			}
			return nil
		}
	},
}

// gateFlags say how the gate decides.
type gateFlags struct {
	path        string
	risk, least float64
}

func newGateFlags(flags *flag.FlagSet) *gateFlags {
	g := &gateFlags{}
	flags.StringVar(&g.path, "baseline", "", "the `FILE` that wtgen baseline wrote")
	flags.Float64Var(&g.risk, "risk", baseline.DefaultRisk, "the most that an unchanged agent may be called worse, as a `SHARE` of runs")
	flags.Float64Var(&g.least, "min-pass-rate", 0, "the `SHARE` of all trials that must pass, whatever the baseline has")
	return g
}

// check returns the error for a wrong use of the flags. Out is the file that the command will write.
func (g *gateFlags) check(out string) error {
	switch err := (baseline.Options{Risk: g.risk, MinPassRate: g.least}).Validate(); {
	case err != nil:
		return usageError{err}
	case g.risk == 0:
		return usagef("--risk must be above 0: only a gate that is never red has no false alarm")
	case sameFile(g.path, out):
		return usagef("--out would overwrite the baseline")
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
