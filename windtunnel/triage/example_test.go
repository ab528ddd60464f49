package triage_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

// guess is the failure of a scripted model that answers without looking.
func guess() triage.Failure {
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{
		Runtime: runtimes.Script(windtunnel.Step{Text: "It is probably paid."}),
		Listen:  mockmcp.Listen,
	})
	if err != nil {
		log.Fatal(err)
	}
	return triage.FailureOf(batch.Trials[0], batch.Trials)
}

func ExampleClassify() {
	fmt.Println(triage.Classify(context.Background(), triage.DefaultRules(), guess()))
	// Output: tool_affordance (confidence 0.85); edit_soul_md: say in the system prompt that this kind of request needs invoice_lookup
}

func ExampleRules() {
	hedges := func(f triage.Failure) (triage.Classification, bool) {
		answer := f.Trace.Answer()
		return triage.Classification{Category: triage.Clarification, Confidence: 0.6, Evidence: []string{answer}}, strings.Contains(answer, "probably")
	}
	rules := append(triage.Rules{hedges}, triage.DefaultRules()...)
	c := triage.Classify(context.Background(), rules, guess())
	fmt.Println(c.Category, c.Evidence)
	// Output: clarification [It is probably paid.]
}

func ExampleLLM() {
	// A scripted model; runtimes.OpenAIModel and its like give real ones.
	model := func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		args := `{"reason":"It guessed.","category":"tool_affordance","confidence":0.9,"fix":"Require a lookup."}`
		return windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: r.ForceTool, Args: []byte(args)}}}, nil
	}
	fmt.Println(triage.Classify(context.Background(), triage.LLM(model), guess()))
	// Output: tool_affordance (confidence 0.90); edit_soul_md: Require a lookup.
}

func ExampleSaved() {
	runs, err := store.Scan("../store/testdata/runs")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range triage.Saved(context.Background(), triage.DefaultRules(), runs).Failures {
		fmt.Println(f.Scenario, f.Label, f.Category)
	}
	// Output: invoice_status candidate side_effect_safety_violation
}

func ExampleMeasure() {
	agreement, err := triage.Measure(context.Background(), triage.DefaultRules(), "testdata/labelled")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(agreement)
	// Output:
	// agrees on 1 of 1 (100%)
	//
	// labelled \ classified  recovery
	// recovery               1
}
