package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

var validateCommand = command{
	name:     "validate",
	synopsis: "[--strict] [--conversation ID] FILE...",
	summary:  "Check that traces can be imported, and universes served",
	details: `
Each file gets an OK line, or an INVALID line for each fault with its JSON path.
WARN lines tell what would make the test less than faithful, and NOTE lines what
a conversion left out. For other formats than the envelope, paths point into
what "convert" prints.`,
	examples: []string{
		"go tool wtgen validate incident.wtin.json",
		"go tool wtgen validate --strict traces/*.json",
	},
	setup: func(flags *flag.FlagSet) action {
		strict := flags.Bool("strict", false, "exit with 1 if there is a warning")
		var o interchange.ReadOptions
		conversationFlag(flags, &o)
		return func(paths []string, stdout, stderr io.Writer) error {
			if len(paths) == 0 {
				return usagef("no file given")
			}
			var worst exitCode
			for _, path := range paths {
				worst = max(worst, validate(path, o, *strict, stdout, stderr))
			}
			return worst
		}
	},
}

func validate(path string, o interchange.ReadOptions, strict bool, stdout, stderr io.Writer) exitCode {
	v, err := interchange.Validate(path, o)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(stderr, "wtgen validate: %v\n", err)
		return 2
	}
	if invalid, ok := errors.AsType[*interchange.InvalidError](err); ok {
		for _, fault := range invalid.Faults {
			fmt.Fprintf(stdout, "INVALID %s: %s\n", path, fault)
		}
		return 1
	}
	if err != nil {
		if unread, ok := errors.AsType[*fs.PathError](err); ok {
			err = unread.Err
		}
		fmt.Fprintf(stdout, "INVALID %s: %v\n", path, err)
		return 1
	}
	if v.Format == "" {
		fmt.Fprintf(stdout, "OK %s\n", path)
	} else {
		fmt.Fprintf(stdout, "OK %s (%s)\n", path, display.Line(v.Format, 200))
	}
	printRemarks(stdout, path, v.Notes, v.Warnings)
	if strict && len(v.Warnings) > 0 {
		return 1
	}
	return 0
}
