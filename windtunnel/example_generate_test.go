package windtunnel_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func ExampleGenerate() {
	sum := windtunnel.Generate("sum", func(r *rand.Rand) windtunnel.Scenario {
		a, b := r.IntN(1000), r.IntN(1000)
		return windtunnel.Scenario{
			Prompt:        fmt.Sprintf("What is %d plus %d?", a, b),
			TargetNumbers: []windtunnel.Number{{Value: float64(a + b)}},
		}
	})

	// This scripted agent knows the answer to the first trial by heart.
	agent := runtimes.Script(windtunnel.Step{Text: "It is 441."})
	batch, err := windtunnel.Run(context.Background(), sum, windtunnel.Options{Runtime: agent, Trials: 3, Seed: new(uint64(7))})
	if err != nil {
		log.Fatal(err)
	}
	for _, trial := range batch.Trials {
		fmt.Println(trial.Trace.UserTurns()[0], trial.Score.Verdict)
	}
	// Output:
	// What is 318 plus 123? PASS
	// What is 590 plus 983? FAIL
	// What is 594 plus 302? FAIL
}
