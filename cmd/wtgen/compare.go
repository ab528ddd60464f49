package main

import (
	"cmp"
	"errors"
	"flag"
	"io"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel/report"
)

var compareCommand = command{
	name:     "compare",
	synopsis: "--labels BASE CANDIDATE... [--runs DIR]... [--all] [--format FORMAT] [--out FILE]",
	summary:  "Tell whether a change made things worse, or it is noise",
	details: `
It exits with 1 if a scenario's verdict got worse, its rate fell significantly,
or it is missing or INVALID in a candidate. It also exits with 1 if a candidate
has no scenario that could be compared with the base.`,
	examples: []string{
		"go tool wtgen compare --labels main new-prompt",
		"go tool wtgen compare --labels main small large --all --format markdown",
	},
	setup: func(flags *flag.FlagSet) action {
		from := newRunsFlags(flags, "text", "markdown", "json")
		var first []string
		flags.Func("labels", "the `BASE` label, followed by the candidates", func(label string) error {
			first = append(first, label)
			return nil
		})
		return func(args []string, stdout, stderr io.Writer) error {
			labels := slices.Concat(first, args)
			if len(labels) < 2 {
				return usagef("name a base and at least one candidate: --labels BASE CANDIDATE")
			}
			if slices.Contains(labels[1:], labels[0]) {
				return usagef("the base %q is also a candidate, and cannot differ from itself", labels[0])
			}
			runs, err := from.read(nil, stderr)
			if err != nil {
				return err
			}
			comparison, err := report.Compare(runs, labels[0], labels[1:]...)
			if errors.Is(err, report.ErrUnknownLabel) {
				return usageError{err}
			} else if err != nil {
				return err
			}
			if err := from.write(stdout, comparison.Write); err != nil || !comparison.Regressed() {
				return err
			}
			return cmp.Or[error](comparison.Inconclusive(), exitCode(1))
		}
	},
}
