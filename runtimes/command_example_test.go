//go:build unix

package runtimes_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// This agent takes notes in its work folder, which lasts for one trial.
func ExampleCommand() {
	agent := runtimes.Command(`cat >>notes; echo >>notes; echo "You first said: $(head -n 1 notes)"`)
	recall := windtunnel.Scenario{
		Name:        "recall",
		UserTurns:   []string{"My invoice is INV-1042.", "Which invoice is mine?"},
		TargetFacts: [][]string{{"INV-1042"}},
	}
	batch, err := windtunnel.Run(context.Background(), recall, windtunnel.Options{Runtime: agent})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Verdict, batch.Trials[0].Trace.Answer())
	// Output: PASS You first said: My invoice is INV-1042.
}

// This agent mends a file, and the scenario looks at what it left behind.
func ExampleCommandArgs() {
	agent := runtimes.CommandArgs([]string{"tee", "total.txt"})
	mend := windtunnel.Scenario{
		Name:    "mend",
		Prompt:  "1840",
		Files:   fstest.MapFS{"total.txt": {Data: []byte("1800")}, "notes.txt": {Data: []byte("Keep this.")}},
		Outcome: scorers.AllOf(scorers.OnlyFilesChanged("total.txt"), scorers.CommandSucceeds("grep", "1840", "total.txt")),
	}
	batch, err := windtunnel.Run(context.Background(), mend, windtunnel.Options{Runtime: agent})
	if err != nil {
		fmt.Println(err)
		return
	}
	changes, _ := batch.Trials[0].Trace.FileChanges()
	fmt.Println(batch.Verdict, changes.Modified)
	// Output: PASS [total.txt]
}
