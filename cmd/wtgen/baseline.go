package main

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
)

var baselineCommand = command{
	name:     "baseline",
	synopsis: "--out FILE [--runs DIR]... [--label LABEL] [--all]",
	summary:  "Save how often each scenario passes, for wtgen gate",
	details: `
Commit the file. If it is there already, the command says how the refresh lowers
the bar, if it does. It exits with 1, and writes nothing, if a batch is INVALID
or was replayed.`,
	examples: []string{
		"go tool wtgen baseline --out windtunnel/baseline.json",
		"go tool wtgen baseline --runs results --label main --all --out windtunnel/baseline.json",
	},
	setup: func(flags *flag.FlagSet) action {
		from, label := newSourceFlags(flags), labelFlag(flags)
		out := flags.String("out", "", "the `FILE` to write or refresh")
		return func(args []string, stdout, stderr io.Writer) error {
			if *out == "" || *out == "-" {
				return usagef("name the file to write: --out FILE")
			}
			runs, err := from.scan(args, stderr)
			if err != nil {
				return err
			}
			b, err := baseline.New(runs, *label)
			if err != nil {
				return labelUsage(err)
			}
			notes, err := b.Save(*out)
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Fprintln(stdout, display.Line(note, 8000))
			}
			return nil
		}
	},
}

func labelFlag(flags *flag.FlagSet) *string {
	return flags.String("label", "", "the runs' `LABEL`, if they have several")
}

// labelUsage makes an error about the label one of usage.
func labelUsage(err error) error {
	if errors.Is(err, baseline.ErrLabel) {
		return usagef("--label: %w", err)
	}
	return err
}
