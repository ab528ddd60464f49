package main

import (
	"flag"
	"io"

	"github.com/windtunnel/windtunnel/windtunnel/report"
)

var reportCommand = command{
	name:     "report",
	synopsis: "[--runs DIR]... [--all] [--format FORMAT] [--out FILE]",
	summary:  "Report on saved runs",
	details:  "It exits with 0 whatever the verdicts: go test or wtgen gate decides.",
	examples: []string{
		"go tool wtgen report --out report.html",
		"go tool wtgen report --runs shard-1 --runs shard-2 --format markdown",
	},
	setup: func(flags *flag.FlagSet) action {
		from := newRunsFlags(flags, "text", "markdown", "html", "json", "junit")
		return func(args []string, stdout, stderr io.Writer) error {
			runs, err := from.read(args, stderr)
			if err != nil {
				return err
			}
			return from.write(stdout, func(w io.Writer, format string) error { return report.Write(w, runs, format) })
		}
	},
}
