package mockmodel_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// ask puts one question to a stand-in. Any client of the provider's would do.
func ask(standIn windtunnel.StandIn, question string) {
	ctx := context.Background()
	server, err := mockmodel.Serve(ctx, standIn)
	if err != nil {
		log.Fatal(err)
	}
	model := runtimes.OpenAIModel(windtunnel.Config{Model: "small"}, runtimes.BaseURL(server.OpenAIBaseURL), runtimes.APIKey(server.APIKey))
	step, _ := model(ctx, windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: question}}})
	if _, err := server.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(step.Text)
}

func ExampleServe() {
	ctx := context.Background()
	server, err := mockmodel.Serve(ctx, mockmodel.Script(windtunnel.Step{Text: "Hello."}))
	if err != nil {
		log.Fatal(err)
	}
	model := runtimes.AnthropicModel(windtunnel.Config{Model: "any"}, runtimes.BaseURL(server.AnthropicBaseURL), runtimes.APIKey(server.APIKey))
	step, err := model(ctx, windtunnel.ModelRequest{Messages: []windtunnel.Message{{Role: "user", Content: "Hi."}}})
	fmt.Println(step.Text, err)

	steps, err := server.Close()
	fmt.Println(len(steps), err)
	// Output:
	// Hello. <nil>
	// 1 <nil>
}

func ExampleScript() {
	scenario := windtunnel.Scenario{Name: "hours", Prompt: "When do you open?", TargetFacts: [][]string{{"9"}}}
	batch, err := windtunnel.Run(context.Background(), scenario, windtunnel.Options{
		Runtime: runtimes.OpenAI(),
		StandIn: mockmodel.Script(windtunnel.Step{Text: "We open at 9."}),
	})
	fmt.Println(batch.Verdict, batch.Source, err)
	// Output: PASS scripted <nil>
}

func ExamplePassThrough() {
	// A scripted server plays the real provider here.
	provider, err := mockmodel.Serve(context.Background(), mockmodel.Script(windtunnel.Step{Text: "We open at 9."}))
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()

	ask(mockmodel.PassThrough(mockmodel.OpenAIBaseURL(provider.OpenAIBaseURL)), "When do you open?")
	// Output: We open at 9.
}

func ExampleRecord() {
	// A scripted server plays the real provider here.
	provider, err := mockmodel.Serve(context.Background(), mockmodel.Script(windtunnel.Step{Text: "We open at 9."}))
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()
	dir, _ := os.MkdirTemp("", "recordings")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "hours.json")

	recorder, save := mockmodel.Record(path, mockmodel.OpenAIBaseURL(provider.OpenAIBaseURL))
	ask(recorder, "It is 07:15. When do you open?")
	fmt.Println("saved:", save() == nil)

	clock := regexp.MustCompile(`\d\d:\d\d`)
	ask(mockmodel.Replay(path, mockmodel.Ignore(clock)), "It is 08:40. When do you open?")
	// Output:
	// We open at 9.
	// saved: true
	// We open at 9.
}
