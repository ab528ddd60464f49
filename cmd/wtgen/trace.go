package main

import (
	"flag"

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
