package baseline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func ExampleBaseline_Gate() {
	scenario := windtunnel.Scenario{Name: "opening_hours", Prompt: "When does the depot open?", TargetFacts: [][]string{{"Monday"}}}
	run := func(scripted string, trials int) store.Runs { // store.Scan reads saved ones
		batch, err := windtunnel.Run(context.Background(), scenario, windtunnel.Options{Runtime: runtimes.Script(windtunnel.Step{Text: scripted}), Trials: trials})
		if err != nil {
			log.Fatal(err)
		}
		return store.RunsOf(batch)
	}
	base, err := baseline.New(run("On Monday.", 40), "")
	if err != nil {
		log.Fatal(err)
	}
	for _, runs := range []store.Runs{run("On Monday.", 40), run("On Monday.", 5), run("I do not know.", 5)} {
		decision, err := base.Gate(runs, baseline.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(decision.Verdict)
	}
	// Output:
	// no worse
	// cannot tell
	// worse
}
