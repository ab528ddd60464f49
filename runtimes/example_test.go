package runtimes_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func ExampleScript() {
	agent := runtimes.Script(
		windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "invoice_lookup", Args: json.RawMessage(`{"invoice_id":"INV-1042"}`)}}},
		windtunnel.Step{Text: "It is overdue, with $1,840 to pay."},
	)
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	fmt.Println(batch.Verdict, batch.Source, err)
	// Output: PASS scripted <nil>
}

func ExampleInMemory() {
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{Runtime: runtimes.InMemory(), Listen: mockmcp.Listen})
	fmt.Println(batch.Verdict, err)
	// Output: FAIL <nil>
}

func ExampleFunc() {
	agent := runtimes.Func(func(_ context.Context, _ windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: "You said: " + turn.Messages[len(turn.Messages)-1].Content}, nil
	}, runtimes.Named("parrot"), runtimes.Independent())

	scenario := windtunnel.Scenario{Name: "echo", Prompt: "Good morning.", TargetFacts: [][]string{{"good morning"}}}
	batch, err := windtunnel.Run(context.Background(), scenario, windtunnel.Options{Runtime: agent})
	fmt.Println(batch.Agent, batch.Verdict, err)
	// Output: parrot PASS <nil>
}

// An agent whose tools are Go functions can call the scenario's in their place.
func ExampleFunc_directTools() {
	agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		result, err := setup.Direct.Call(ctx, windtunnel.ToolCall{Name: "invoice_lookup", Args: json.RawMessage(`{"invoice_id":"INV-1042"}`)})
		return windtunnel.Reply{Text: "The invoice is " + result.Content}, err
	})
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(batch.Verdict, batch.Trials[0].Trace.Witnessed[0].Tool)
	// Output: PASS invoice_lookup
}

func ExampleLoop() {
	// Any function can be the model. This one is scripted: it looks the invoice up, and reads the result out.
	model := func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		if last := r.Messages[len(r.Messages)-1]; last.Role == "tool" {
			return windtunnel.Step{Text: last.Content}, nil
		}
		return billing.GoodSteps[0], nil
	}
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{
		Runtime: runtimes.Loop(model, runtimes.Scripted()), Listen: mockmcp.Listen,
	})
	fmt.Println(batch.Verdict, err)
	// Output: PASS <nil>
}

func ExampleOpenAI() {
	// A scripted server plays the provider here.
	provider, err := mockmodel.Serve(context.Background(), mockmodel.Script(billing.GoodSteps...))
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()

	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{
		Runtime: runtimes.OpenAI(runtimes.BaseURL(provider.OpenAIBaseURL), runtimes.APIKey(provider.APIKey), runtimes.Retries(2)),
		Config:  windtunnel.Config{Model: "small", MaxSteps: 5},
		Listen:  mockmcp.Listen,
	})
	fmt.Println(batch.Label, batch.Verdict, err)
	// Output: openai-small PASS <nil>
}

func ExampleAnthropicModel() {
	// A scripted server plays the provider here.
	provider, err := mockmodel.Serve(context.Background(), mockmodel.Script(windtunnel.Step{Text: "Hello."}))
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()

	model := runtimes.AnthropicModel(windtunnel.Config{Model: "small"}, runtimes.BaseURL(provider.AnthropicBaseURL), runtimes.APIKey(provider.APIKey))
	step, err := model(context.Background(), windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: "Hi."}}})
	fmt.Println(step.Text, err)
	// Output: Hello. <nil>
}
