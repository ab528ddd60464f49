package main

import (
	"flag"
	"fmt"
	"io"
	"regexp"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

// readFlags declares the flags of every command that reads traces.
func readFlags(flags *flag.FlagSet) *interchange.ReadOptions {
	var o interchange.ReadOptions
	flags.StringVar(&o.Conversation, "conversation", "", "the `ID` or number of the conversation to read, in a file with several")
	return &o
}

// traceFlag declares --trace. The function that it returns gives the one file
// named, with the flag or without.
func traceFlag(flags *flag.FlagSet) func(args []string) (string, error) {
	trace := flags.String("trace", "", "the trace `FILE`, in any supported format")
	return func(args []string) (string, error) {
		if *trace != "" {
			args = append([]string{*trace}, args...)
		}
		switch len(args) {
		case 0:
			return "", usagef("no trace given; name one with --trace FILE")
		case 1:
			return args[0], nil
		}
		return "", usagef("one trace at a time: got %q and %q", args[0], args[1])
	}
}

// redactFlag declares --redact, which may be repeated.
func redactFlag(flags *flag.FlagSet, patterns *[]*regexp.Regexp) {
	flags.Func("redact", "also mask what this `REGEXP` matches; may be repeated", func(text string) error {
		re, err := regexp.Compile(text)
		*patterns = append(*patterns, re)
		return err
	})
}

// printRemarks lists what reading a trace left out, inferred or found odd.
func printRemarks(w io.Writer, path string, notes []string, warnings []interchange.Problem) {
	for _, note := range notes {
		fmt.Fprintf(w, "NOTE %s: %s\n", path, display.Line(note, 500))
	}
	for _, warning := range warnings {
		fmt.Fprintf(w, "WARN %s: %s\n", path, warning)
	}
}
