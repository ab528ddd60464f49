//go:build unix

package runtimes_test

import (
	"context"
	"fmt"

	"github.com/windtunnel/windtunnel/runtimes"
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
