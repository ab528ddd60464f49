package main

import (
	"errors"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var reportCommand = command{
	name:     "report",
	synopsis: "[--base LABEL | --baseline FILE] [--runs DIR]... [--all] [--format FORMAT] [--out FILE]",
	summary:  "Report on saved runs, and say whether each label is worse than a base",
	details: `
With a base or a baseline, it opens with what wtgen gate decides of each other label.
It exits with 0 whatever the verdicts: go test or wtgen gate decides.`,
	examples: []string{
		"go tool wtgen report --base main --out report.html",
		"go tool wtgen report --baseline windtunnel/baseline.json --runs shard-1 --runs shard-2 --format markdown",
	},
	setup: func(flags *flag.FlagSet) action {
		from, base := newRunsFlags(flags, "text", "markdown", "html", "json", "junit"), newBaseFlags(flags)
		return func(args []string, stdout, stderr io.Writer) error {
			runs, err := from.read(args, stderr)
			if err != nil {
				return err
			}
			options, err := base.options(runs, from.out)
			if err != nil {
				return err
			}
			err = from.write(stdout, func(w io.Writer, format string) error { return options.Write(w, runs, format) })
			if errors.Is(err, baseline.ErrLabel) {
				return usagef("--base: %w", err)
			}
			return err
		}
	},
}

// baseFlags say what a report sets each label against.
type baseFlags struct {
	*gateFlags
	label string
}

func newBaseFlags(flags *flag.FlagSet) *baseFlags {
	b := &baseFlags{gateFlags: newGateFlags(flags)}
	flags.StringVar(&b.label, "base", "", "the `LABEL` to set the others against, or a baseline file that ends in .json")
	return b
}

// options checks the flags, and loads any baseline. Out is the file that the command will write.
func (b *baseFlags) options(runs store.Runs, out string) (report.Options, error) {
	if b.label != "" && b.path != "" {
		return report.Options{}, usagef("give --base or --baseline, and not both")
	}
	isLabel := slices.ContainsFunc(runs.Batches, func(batch store.Batch) bool { return batch.Label == b.label })
	if !isLabel && strings.EqualFold(filepath.Ext(b.label), ".json") {
		b.label, b.path = "", b.label
	}
	err := b.check(out)
	o := report.Options{Base: b.label, Risk: b.risk, MinPassRate: b.least}
	switch {
	case err != nil:
	case b.path != "":
		o.Baseline, err = baseline.Load(b.path)
	case b.label == "" && (b.least != 0 || b.risk != baseline.DefaultRisk):
		err = usagef("--risk and --min-pass-rate are the gate's, and need --base or --baseline")
	}
	return o, err
}
