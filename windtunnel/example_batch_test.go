package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var openingHours = windtunnel.Scenario{Name: "opening_hours", Prompt: "When does the depot open?", TargetFacts: [][]string{{"Monday"}}}

func ExampleReliability() {
	s := openingHours
	s.Reliability = windtunnel.Reliability{Accept: 0.95, Reject: 0.75}
	fmt.Printf("%v: at most %d trials\n", s.Reliability, s.Reliability.MaxTrials())

	for _, scripted := range []string{"On Monday.", "I do not know."} {
		batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: runtimes.Script(windtunnel.Step{Text: scripted})})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(batch.Verdict, "after", batch.Ran())
	}
	// Output:
	// accept 95%, reject 75%, risk 5%: at most 45 trials
	// PASS after 14
	// FAIL after 2
}

func ExampleBill() {
	bill := windtunnel.Bill{
		{Role: "agent", Model: "heron-small", Usage: windtunnel.Usage{InputTokens: 9000, OutputTokens: 400}, USD: new(0.02)},
		{Role: "judge", Model: "heron-large", Usage: windtunnel.Usage{InputTokens: 2500, OutputTokens: 500}},
	}
	fmt.Println(bill)
	fmt.Println(bill.Priced(func(_ string, used windtunnel.Usage) (float64, bool) { return float64(used.Total()) * 10e-6, true }))
	// Output:
	// cost unknown (no price for "heron-large"), and at least $0.02
	// $0.05 (agent $0.02, judge $0.03)
}

func ExamplePrices() {
	var prices windtunnel.Prices = func(model string, used windtunnel.Usage) (usd float64, known bool) {
		return float64(used.InputTokens)*2e-6 + float64(used.OutputTokens)*8e-6, model == "heron-small"
	}
	// This scripted answer stands for that of a live agent, which reports its usage.
	agent := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		step := windtunnel.Step{Text: "On Monday.", Usage: windtunnel.Usage{InputTokens: 1000, OutputTokens: 50}}
		return windtunnel.Reply{Text: step.Text, Steps: []windtunnel.Step{step}}, nil
	})
	batch, err := windtunnel.Run(context.Background(), openingHours, windtunnel.Options{
		Runtime: agent, Config: windtunnel.Config{Model: "heron-small"}, Trials: 5, Prices: prices,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(batch.Bill())
	// Output: $0.012
}

func ExampleModel_BilledAs() {
	// This scripted judge stands for your own client of a live model.
	judge := windtunnel.Model(func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		return windtunnel.Step{Text: `{"reason": "It names a day.", "verdict": "pass"}`, Usage: windtunnel.Usage{InputTokens: 300, OutputTokens: 20}}, nil
	})
	s := openingHours
	s.Outcome = scorers.LLMJudge("The answer names a day.", judge.BilledAs("heron-large"))

	for _, charge := range try(s, runtimes.Script(windtunnel.Step{Text: "On Monday."})).Trace.Bill {
		fmt.Println(charge.Role, charge.Model, charge.Usage.Total())
	}
	// Output: judge heron-large 320
}

// To finish a batch of an earlier process, find it with store.Scan and read it with its Load method.
func ExampleOptions_redo() {
	asked := 0
	scripted := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		if asked++; asked == 2 {
			return windtunnel.Reply{}, errors.New("the endpoint is down")
		}
		return windtunnel.Reply{Text: "On Monday."}, nil
	})
	first, err := windtunnel.Run(context.Background(), openingHours, windtunnel.Options{Runtime: scripted, Trials: 3})
	if err != nil {
		log.Fatal(err)
	}
	finished, err := windtunnel.Run(context.Background(), openingHours, windtunnel.Options{Runtime: scripted, Redo: &first})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(first.Verdict, "and then", finished.Verdict)
	for _, trial := range finished.Trials {
		fmt.Println("trial", trial.Trace.Trial, "redone:", trial.Trace.Redo)
	}
	// Output:
	// INVALID and then PASS
	// trial 1 redone: false
	// trial 2 redone: true
	// trial 3 redone: false
}
