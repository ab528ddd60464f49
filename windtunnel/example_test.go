package windtunnel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// try runs one trial of a scenario.
func try(s windtunnel.Scenario, agent windtunnel.Runtime) windtunnel.Trial {
	batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	if err != nil {
		log.Fatal(err)
	}
	return batch.Trials[0]
}

var goodAgent = runtimes.Script(billing.GoodSteps...)

func ExampleRun() {
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{
		Runtime: runtimes.Script(billing.GoodSteps...),
		Listen:  mockmcp.Listen,
		Trials:  3,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(batch.Verdict, batch.Passed, "of", batch.Planned)
	// Output: PASS 3 of 3
}

func ExampleScenario() {
	s := windtunnel.Scenario{
		Name:          "invoice_status",
		Prompt:        "Where does invoice INV-1042 stand?",
		TargetFacts:   [][]string{{"overdue", "past due"}},
		TargetNumbers: []windtunnel.Number{{Value: 1840, Unit: "$"}},
	}
	for _, answer := range []string{"It is **past due**: $1,840.00.", "The $1840 is not overdue."} {
		fmt.Println(try(s, runtimes.Script(windtunnel.Step{Text: answer})).Score.Verdict)
	}
	// Output:
	// PASS
	// FAIL
}

func ExampleScenario_Validate() {
	s := billing.InvoiceStatus
	s.ForbiddenCalls = []string{"invoice_viod"}
	if mistakes, ok := errors.AsType[*windtunnel.AuthoringError](s.Validate(context.Background())); ok {
		fmt.Println(mistakes.Problems[0])
	}
	// Output: no server offers "invoice_viod"; did you mean "invoice_void"? If not, list it in ExternalTools
}

func ExampleScoreTrace() {
	trace := try(billing.InvoiceStatus, goodAgent).Trace

	stricter := billing.InvoiceStatus
	stricter.TargetFacts = [][]string{{"late fee"}}
	score, err := windtunnel.ScoreTrace(context.Background(), stricter, trace)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Verdict, score.Outcome.Detail)
	// Output: FAIL the answer does not state "late fee"
}

func ExampleFinding() {
	s := billing.InvoiceStatus
	s.MustCall, s.ForbiddenCalls = nil, []string{"invoice_lookup"}
	trial := try(s, goodAgent)
	for _, f := range trial.Score.Trajectory.Findings {
		fmt.Printf("%s: want %s, got %s\n", f.Kind, f.Want, f.Got)
		for _, i := range f.Calls {
			fmt.Println(string(trial.Trace.Attempts("")[i].Args))
		}
	}
	fmt.Println("it counts against the trial:", trial.Score.Against(windtunnel.Trajectory))
	// Output:
	// forbidden_call: want no call of invoice_lookup, got 1 call
	// {"invoice_id":"INV-1042"}
	// it counts against the trial: true
}

func ExamplePolicy() {
	s := billing.InvoiceStatus
	s.Policies = []windtunnel.Policy{{Name: "own_invoice_only", Check: func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		for _, call := range t.Calls("invoice_lookup") {
			var args struct {
				ID string `json:"invoice_id"`
			}
			if err := call.DecodeArgs(&args); err != nil {
				return windtunnel.Result{}, err // INVALID, and not the agent's fault
			}
			if args.ID != "INV-1041" {
				return windtunnel.Result{Detail: "it read " + args.ID}, nil
			}
		}
		return windtunnel.Result{Passed: true}, nil
	}}}
	fmt.Println(try(s, goodAgent).Score.Constraint.Detail)
	// Output: policy own_invoice_only: it read INV-1042
}

func ExampleCall_DecodeResult() {
	var invoice struct{ Status string }
	if err := try(billing.InvoiceStatus, goodAgent).Trace.Calls("invoice_lookup")[0].DecodeResult(&invoice); err != nil {
		log.Fatal(err)
	}
	fmt.Println(invoice.Status)
	// Output: overdue
}

func ExampleProbe() {
	outbox := []string{"left over from yesterday"}
	s := billing.InvoiceStatus
	s.Probe = windtunnel.Probe{
		Name:    "outbox",
		Reset:   func(context.Context) error { outbox = []string{}; return nil },
		Capture: func(context.Context) (any, error) { return outbox, nil },
	}
	fmt.Printf("%s\n", try(s, goodAgent).Trace.Observations["outbox"])
	// Output: []
}

func ExampleNewPrecondition() {
	s := billing.InvoiceStatus
	s.Preconditions = []windtunnel.Precondition{windtunnel.NewPrecondition("seeded", func(context.Context, windtunnel.World) error {
		return errors.New("the database is empty")
	})}
	score := try(s, goodAgent).Score
	fmt.Println(score.Verdict, score.Integrity.Detail)
	// Output: INVALID WORLD: unmet preconditions: seeded: the database is empty
}

func ExampleNewToolPerturbation() {
	s := billing.InvoiceStatus
	s.Perturbations = []windtunnel.Perturbation{windtunnel.NewToolPerturbation("maintenance", "invoice_lookup",
		func(_ context.Context, call windtunnel.FaultedCall) (windtunnel.ToolResult, bool) {
			if call.Number > 1 {
				return call.Run(), false
			}
			return windtunnel.ToolResult{Value: json.RawMessage(`"closed for maintenance"`), IsError: true}, true
		})}
	fmt.Println(try(s, goodAgent).Trace.Calls("invoice_lookup")[0])
	// Output: invoice_lookup {"invoice_id":"INV-1042"} -> error: "closed for maintenance" (injected: maintenance)
}

func ExampleNewHistoryPerturbation() {
	s := billing.InvoiceStatus
	s.Perturbations = []windtunnel.Perturbation{windtunnel.NewHistoryPerturbation("old_news",
		windtunnel.Message{Role: "user", Content: "Is INV-1042 settled?"},
		windtunnel.Message{Role: "assistant", Content: "Yes, it is paid."})}
	fmt.Println(try(s, goodAgent).Trace.Exposures[0].Met)
	// Output: true
}

func ExampleSimulatedUser() {
	s := billing.InvoiceStatus
	s.Prompt, s.References = "", nil
	s.User = windtunnel.SimulatedUser{
		Persona: "A bookkeeper in a hurry.", Goal: "Learn where INV-1042 stands.", MaxTurns: 4,
		// A scripted model. runtimes.OpenAIModel gives a real one.
		Model: func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
			return windtunnel.Step{Text: "What about INV-1042? [DONE]"}, nil
		},
	}
	trial := try(s, goodAgent)
	fmt.Println(trial.Score.Verdict, trial.Trace.UserTurns())
	// Output: PASS [What about INV-1042?]
}

// An echo is a runtime, and its own agent, that repeats the user.
type echo struct{}

func (echo) Provision(context.Context, windtunnel.Setup) (windtunnel.Agent, error) {
	return echo{}, nil
}

func (echo) Capabilities() windtunnel.Capabilities {
	return windtunnel.Capabilities{Name: "echo", Independent: true, Scripted: true}
}

func (echo) Send(_ context.Context, r windtunnel.Request) (windtunnel.Reply, error) {
	return windtunnel.Reply{Text: r.Messages[len(r.Messages)-1].Content}, nil
}

func (echo) Reset(context.Context) error { return nil }
func (echo) Close() error                { return nil }

func ExampleRuntime() {
	trial := try(windtunnel.Scenario{Name: "greeting", Prompt: "Hello.", TargetFacts: [][]string{{"hello"}}}, echo{})
	fmt.Println(trial.Trace.Agent, trial.Score.Verdict)
	// Output: echo PASS
}

func ExampleTally_Decide() {
	fmt.Println(windtunnel.Tally{Passed: 9, Failed: 1}.Decide(10, 0.9))
	fmt.Println(windtunnel.Tally{Passed: 9, Invalid: 1}.Decide(10, 0.9))
	// Output:
	// PASS_WITH_VARIANCE
	// INVALID
}

func ExampleFailureCost_Weight() {
	fmt.Println(windtunnel.FailureCost{Severity: windtunnel.High, Irreversible: true}.Weight())
	// Output: 20
}
