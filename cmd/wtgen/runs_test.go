package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/windtunnel/windtunnel/internal/testkit"
)

// saver returns the command that adds batches to a runs folder, with trials spelt as in
// [testkit.Batch]: save [-narrowed] DIR LABEL SCENARIO=TRIALS...
func saver(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		narrowed := len(args) > 0 && args[0] == "-narrowed"
		if narrowed {
			args = args[1:]
		}
		if negated || len(args) < 3 {
			ts.Fatalf("usage: save [-narrowed] DIR LABEL SCENARIO=TRIALS...")
		}
		for _, arg := range args[2:] {
			name, trials, _ := strings.Cut(arg, "=")
			testkit.SaveRuns(t, ts.MkAbs(args[0]), testkit.Batch{Scenario: testkit.Named(name), Label: args[1], Trials: trials, Narrowed: narrowed})
		}
	}
}
