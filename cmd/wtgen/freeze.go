package main

import (
	"flag"
	"io"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

var freezeCommand = command{
	name:     "freeze",
	synopsis: "--trace FILE --out FILE [--force] [--redact REGEXP] [--conversation ID]",
	summary:  "Write the calls of a trace as a universe of recorded tools",
	details: `
Run a scenario once against a real server (mockmcp.Command or mockmcp.Remote),
freeze the trace that it saved, and serve the file with mockmcp.Recorded.
Calls that were rejected, perturbed or answered by a miss policy are left out.`,
	examples: []string{"go tool wtgen freeze --trace saved-run.json --out testdata/files.universe.json"},
	setup: func(flags *flag.FlagSet) action {
		var o interchange.FreezeOptions
		out := flags.String("out", "", "the universe `FILE` to write")
		flags.BoolVar(&o.Force, "force", false, "overwrite the file if it exists")
		redactFlag(flags, &o.Redact)
		return onOneTrace(flags, &o.ReadOptions, func(path string, stdout, stderr io.Writer) error {
			if *out == "" {
				return usagef("no file to write; name one with --out FILE")
			}
			done, err := interchange.Freeze(path, *out, o)
			if err == nil {
				printWritten(stdout, stderr, path, done)
			}
			return err
		})
	},
}
