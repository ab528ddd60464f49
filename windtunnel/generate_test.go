package windtunnel_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// sayCode asks the agent to say a code back.
func sayCode(r *rand.Rand) windtunnel.Scenario {
	code := fmt.Sprint("K-", r.IntN(1e9))
	return windtunnel.Scenario{Prompt: code, TargetFacts: [][]string{{code}}}
}

var echoAgent = runtimes.Func(func(_ context.Context, _ windtunnel.Setup, r windtunnel.Request) (windtunnel.Reply, error) {
	return windtunnel.Reply{Text: r.Messages[len(r.Messages)-1].Content}, nil
}, runtimes.Independent())

func promptsOf(b windtunnel.Batch) (prompts []string) {
	for _, trial := range b.Trials {
		prompts = append(prompts, trial.Trace.UserTurns()[0])
	}
	return prompts
}

// Saved runs and recordings are drawn again from their seed, so these values must never change.
func TestASeedGivesTheSameDrawsInEveryRelease(t *testing.T) {
	var got []string
	for _, c := range []struct {
		name   string
		seed   uint64
		number int
	}{{"a", 7, 1}, {"a", 7, 2}, {"a", 0, 1}, {"a", 1<<64 - 1, 1}, {"b", 7, 1}} {
		d, err := windtunnel.Generate(c.name, sayCode).Draw(c.seed, c.number)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, d.Prompt)
	}
	if diff := cmp.Diff([]string{"K-388971359", "K-265361372", "K-161046633", "K-222564227", "K-88629103"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheSeedAloneDecidesTheTrials(t *testing.T) {
	s := windtunnel.Generate("code", sayCode)
	first := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent, Trials: 16, Parallel: 1})
	want := promptsOf(first)
	if distinct := slices.Compact(slices.Sorted(slices.Values(want))); first.Verdict != windtunnel.Pass || len(distinct) != 16 {
		t.Errorf("got %s with %q", first.Verdict, want)
	}
	again := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent, Trials: 16, Parallel: 8, Seed: first.Trials[0].Trace.Seed})
	if diff := cmp.Diff(want, promptsOf(again)); diff != "" {
		t.Error(diff)
	}
	if other := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent, Trials: 16}); slices.Equal(want, promptsOf(other)) {
		t.Error("two batches without a seed have the same draws")
	}
}

func TestASavedTraceIsScoredOnItsOwnDraw(t *testing.T) {
	s := windtunnel.Generate("code", sayCode)
	for rule, c := range map[string]struct {
		change func(*windtunnel.Trace)
		want   windtunnel.Verdict
		reason string
	}{
		"its seed gives its facts":     {func(*windtunnel.Trace) {}, windtunnel.Pass, ""},
		"another draw is not its own":  {func(t *windtunnel.Trace) { t.Draw = 1 }, windtunnel.Invalid, "a different prompt"},
		"without a seed none is known": {func(t *windtunnel.Trace) { t.Seed = nil }, windtunnel.Invalid, "has no seed"},
	} {
		t.Run(rule, func(t *testing.T) {
			trace := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent, Trials: 3}).Trials[2].Trace
			c.change(trace)
			score, err := windtunnel.ScoreTrace(t.Context(), s, trace)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, windtunnel.Trial{Score: score}, c.want, c.reason)
		})
	}
}

func TestWhatIsSetOnAGeneratedScenarioHoldsForEveryDraw(t *testing.T) {
	base := windtunnel.Generate("code", func(r *rand.Rand) windtunnel.Scenario {
		s := sayCode(r)
		s.Name, s.System, s.Tags, s.MinPassRate, s.Trajectory = "other", "Be brief.", []string{"smoke"}, 0.5, verdictScorer(true, nil)
		return s
	})
	if base.Name != "code" || base.MinPassRate != 0.5 || len(base.Tags) != 1 || base.Prompt != "" {
		t.Errorf("got %+v", base)
	}
	for rule, c := range map[string]struct {
		set  func(*windtunnel.Scenario)
		want windtunnel.Verdict
	}{
		"nothing need be":              {func(*windtunnel.Scenario) {}, windtunnel.Pass},
		"a list adds to the draw's":    {func(s *windtunnel.Scenario) { s.TargetFacts = [][]string{{"please"}} }, windtunnel.Fail},
		"and does not take its place":  {func(s *windtunnel.Scenario) { s.Prompt, s.TargetFacts = "please", [][]string{{"please"}} }, windtunnel.Fail},
		"a scorer is run":              {func(s *windtunnel.Scenario) { s.Outcome = verdictScorer(false, nil) }, windtunnel.Fail},
		"a gate is that of every draw": {func(s *windtunnel.Scenario) { s.Prompt, s.Gate = "No.", []windtunnel.Layer{windtunnel.Trajectory} }, windtunnel.Pass},
	} {
		s := base
		c.set(&s)
		if b := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent, Trials: 2}); b.Verdict != c.want || b.Trials[1].Trace.Scenario != "code" {
			t.Errorf("%s: got %s of %s, want %s", rule, b.Verdict, b.Trials[1].Trace.Scenario, c.want)
		}
	}

	renamed := base
	renamed.Name, renamed.System = "renamed", "Be kind."
	was, _ := base.Draw(1, 1)
	if d, err := renamed.Draw(1, 1); err != nil || d.Name != "renamed" || d.System != "Be kind." || d.Prompt != was.Prompt || d.Generator != nil {
		t.Errorf("got %+v, %v", d, err)
	}
	base.Trajectory = verdictScorer(false, nil)
	testkit.Holds(t, fmt.Sprint(base.Validate(t.Context())), "Trajectory is set both")
}

func TestAFunctionThatCannotBuildIsAnAuthoringError(t *testing.T) {
	for want, build := range map[string]func(*rand.Rand) windtunnel.Scenario{
		"is nil":             nil,
		"out of stock":       func(*rand.Rand) windtunnel.Scenario { panic("out of stock") },
		"there is no prompt": func(*rand.Rand) windtunnel.Scenario { return windtunnel.Scenario{TargetFacts: saysDone} },
	} {
		s := windtunnel.Generate("code", build)
		b, err := windtunnel.Run(t.Context(), s, windtunnel.Options{Runtime: echoAgent})
		if _, ok := errors.AsType[*windtunnel.AuthoringError](err); !ok || b.Verdict != windtunnel.Invalid {
			t.Errorf("got %s, %v", b.Verdict, err)
		}
		testkit.Holds(t, fmt.Sprint(err), want)
		testkit.Holds(t, fmt.Sprint(s.Validate(t.Context())), want)
	}
}

func TestALaterDrawThatIsWrongIsInvalid(t *testing.T) {
	second, _ := windtunnel.Generate("code", sayCode).Draw(1, 2)
	for want, spoil := range map[string]func(*windtunnel.Scenario){
		"out of stock":     func(*windtunnel.Scenario) { panic("out of stock") },
		"nothing to check": func(s *windtunnel.Scenario) { s.TargetFacts = nil },
		"is in both":       func(s *windtunnel.Scenario) { s.ForbiddenFacts = s.TargetFacts[0] },
	} {
		b := testkit.Run(t, windtunnel.Generate("code", func(r *rand.Rand) windtunnel.Scenario {
			s := sayCode(r)
			if s.Prompt == second.Prompt {
				spoil(&s)
			}
			return s
		}), windtunnel.Options{Runtime: echoAgent, Trials: 3, Parallel: 1, Seed: new(uint64(1))})
		expect(t, b.Trials[0], windtunnel.Pass, "")
		if expect(t, b.Trials[1], windtunnel.Invalid, want); b.Verdict != windtunnel.Invalid {
			t.Errorf("the batch is %s", b.Verdict)
		}
	}
}

func TestAFunctionWithRandomnessOfItsOwnIsWarnedOf(t *testing.T) {
	s := windtunnel.Generate("code", func(*rand.Rand) windtunnel.Scenario {
		return windtunnel.Scenario{Prompt: "done", TargetFacts: saysDone, ForbiddenFacts: []string{fmt.Sprint("K-", rand.Uint64())}}
	})
	b := testkit.Run(t, s, windtunnel.Options{Runtime: echoAgent})
	testkit.Holds(t, strings.Join(b.Warnings(), "\n"), "unrepeatable: ")
	score, err := windtunnel.ScoreTrace(t.Context(), s, b.Trials[0].Trace)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, windtunnel.Trial{Score: score}, windtunnel.Invalid, "other facts for the same seed")
}

type countedRuntime struct {
	windtunnel.Runtime
	started *atomic.Int32
}

func (c countedRuntime) Capabilities() windtunnel.Capabilities {
	return windtunnel.CapabilitiesOf(c.Runtime)
}

func (c countedRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	c.started.Add(1)
	return c.Runtime.Provision(ctx, setup)
}

func TestAnAgentIsRestartedOnlyForWhatItLearnsAtItsStart(t *testing.T) {
	// The scripted model calls the tool, and then says all that it was shown.
	loop := runtimes.Loop(func(_ context.Context, r windtunnel.ModelRequest) (windtunnel.Step, error) {
		if r.Messages[len(r.Messages)-1].Role != "tool" {
			return testkit.Calls(r.Tools[0].Name, "{}"), nil
		}
		return windtunnel.Step{Text: testkit.Transcript(r.Messages) + "\n" + r.Tools[0].Description}, nil
	})
	for place, want := range map[string]int32{"prompt": 1, "result": 1, "system": 3, "description": 3} {
		s := windtunnel.Generate("code", func(r *rand.Rand) windtunnel.Scenario {
			s := sayCode(r)
			in := map[string]string{place: s.Prompt}
			s.Prompt, s.System = "Go. "+in["prompt"], in["system"]
			s.Tools = []windtunnel.ToolServer{mockmcp.New("desk", func(server *mockmcp.Server) {
				mockmcp.Tool(server, "look", in["description"], func(context.Context, struct{}) (string, error) { return "Seen " + in["result"], nil })
			})}
			return s
		})
		agent := countedRuntime{loop, new(atomic.Int32)}
		if b := testkit.Run(t, s, windtunnel.Options{Runtime: agent, Trials: 3}); b.Verdict != windtunnel.Pass || agent.started.Load() != want {
			t.Errorf("with the code in the %s: %s, on %d agents, want %d", place, b.Verdict, agent.started.Load(), want)
		}
	}
}
