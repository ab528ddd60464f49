package subject

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// doorScenario asks for a code that only its tool knows, unless CODE_IN names another place for it.
func doorScenario(code string) windtunnel.Scenario {
	in := map[string]string{os.Getenv("CODE_IN"): code}
	lookUp := windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: "door_code", Args: []byte("{}")}}}
	return windtunnel.Scenario{
		Name: "door", Prompt: "What is the door's code?", System: in["system"], TargetFacts: [][]string{{code}},
		Tools: []windtunnel.ToolServer{mockmcp.New("doors", func(s *mockmcp.Server) {
			mockmcp.Tool(s, "door_code", "Give the code. "+in["description"], func(context.Context, struct{}) (string, error) { return code, nil },
				func(t *windtunnel.Tool) { t.Effect = "read" })
		})},
		References: []windtunnel.Reference{
			{Name: "asks", Kind: windtunnel.Golden, Steps: []windtunnel.Step{lookUp, {Text: "The code is " + code + "."}}},
			{Name: "guesses", Kind: windtunnel.Poison, Steps: []windtunnel.Step{{Text: "The code is K-4471."}}},
		},
	}
}

// freshDoor is the generated twin of doorScenario. EDIT says how its author has changed it.
var freshDoor = windtunnel.Generate("door", func(r *rand.Rand) windtunnel.Scenario {
	switch os.Getenv("EDIT") {
	case "shift":
		r.Uint64()
	case "global":
		r = rand.New(rand.NewPCG(rand.Uint64(), 0))
	}
	s := doorScenario(fmt.Sprint("K-", 1e8+r.IntN(9e8)))
	switch os.Getenv("EDIT") {
	case "forbid":
		s.ForbiddenFacts = []string{fmt.Sprint("X-", r.IntN(1e9))}
	case "constant":
		s.TargetFacts = [][]string{{"code"}}
	}
	return s
})

// doorAgent asks the tool. AGENT=repeats makes it keep its first answer,
// and AGENT=breaks makes it break down after its first trial.
func doorAgent() windtunnel.Runtime {
	kind, last := os.Getenv("AGENT"), ""
	var opts []runtimes.Option
	if kind == "" {
		opts = append(opts, runtimes.Independent())
	}
	return runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		result, err := setup.Direct.Call(ctx, windtunnel.ToolCall{Name: "door_code", Args: []byte("{}")})
		answer := "I could not get it."
		if strings.Contains(result.Content, "K-") {
			answer = "The code is " + result.Content
		}
		switch {
		case kind == "":
		case last == "":
			last = answer
		case kind == "repeats":
			answer = last
		case kind == "breaks":
			err = errors.New("the provider is down")
		}
		return windtunnel.Reply{Text: answer}, err
	}, opts...)
}

func doorOptions() wttest.Options {
	return wttest.Options{Runtime: doorAgent(), Label: "base", Trials: 4}
}

func TestFixedDoor(t *testing.T) { wttest.Run(t, doorScenario("K-4471"), doorOptions()) }

func TestFreshDoor(t *testing.T) { wttest.Run(t, freshDoor, doorOptions()) }

func TestFreshFromEnv(t *testing.T) { wttest.Run(t, freshDoor, wttest.Options{}) }

func TestFreshGate(t *testing.T) { wttest.SelfTest(t, freshDoor, wttest.Options{}) }

func TestFreshMutants(t *testing.T) { wttest.Mutate(t, freshDoor, wttest.Options{}, wttest.Mutation{}) }

func TestFreshSweep(t *testing.T) {
	wttest.Sweep(t, freshDoor, wttest.Options{Runtime: doorAgent(), Label: "base"})
}

func TestFreshMatrix(t *testing.T) {
	wttest.Matrix(t, freshDoor, doorOptions(), wttest.Axes{Models: []string{"small", "large"}})
}

func TestFreshSuite(t *testing.T) {
	wttest.RunSuite(t, []windtunnel.Scenario{freshDoor}, doorOptions(), wttest.Suite{Baseline: "baseline.json"})
}

func TestFreshReliable(t *testing.T) {
	s := freshDoor
	s.Reliability = windtunnel.Reliability{Accept: 0.9, Reject: 0.5}
	wttest.Run(t, s, doorOptions())
}

func TestFreshFiles(t *testing.T) { wttest.SelfTestFiles(t, os.Getenv("FILES"), wttest.Options{}) }
