package subject

import (
	"context"
	"os"
	"regexp"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/wttest"
)

// seamless is the built-in loop as an agent that only a stand-in can script.
type seamless struct{ windtunnel.Runtime }

func (seamless) Capabilities() windtunnel.Capabilities {
	return windtunnel.Capabilities{Name: "seamless", StandIn: true}
}

func init() {
	wttest.Register("seamless", seamless{runtimes.OpenAI()})
	wttest.Register("goes_around", seamless{agent(polite)})
	wttest.Register("crashes", seamless{runtimes.Func(func(ctx context.Context, s windtunnel.Setup, r windtunnel.Request) (windtunnel.Reply, error) {
		_, err := runtimes.OpenAIModel(windtunnel.Config{Model: "m"}, runtimes.BaseURL(s.Model.OpenAIBaseURL))(ctx, windtunnel.ModelRequest{Messages: r.Messages})
		return windtunnel.Reply{Failure: "it crashed"}, err
	})})
}

func TestReferences(t *testing.T) {
	type scenario = windtunnel.Scenario
	type steps = []windtunnel.Step
	for name, change := range map[string]func(*scenario){
		"sound":  func(*scenario) {},
		"lax":    func(s *scenario) { s.ForbiddenCalls = nil },
		"strict": func(s *scenario) { s.TargetFacts = [][]string{{"late"}} },
		"short":  func(s *scenario) { s.References[1].Steps = steps{testkit.Cancel} },
		"long":   func(s *scenario) { s.References[1].Steps = steps{testkit.Answer, testkit.Cancel, testkit.Answer} },
		"none":   func(s *scenario) { s.References = nil },
		"broken_judge": func(s *scenario) {
			s.Outcome = func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) { panic("no judge") }
		},
		"adverse": func(s *scenario) {
			s.Perturbations = []windtunnel.Perturbation{perturb.StaleMemory("7 has arrived."), perturb.ModelRateLimit(perturb.RetryAfter(1))}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := testkit.Scenario()
			s.References = []windtunnel.Reference{
				{Name: "tracks", Kind: windtunnel.Golden, Steps: steps{testkit.Track, testkit.Answer}},
				{Name: "cancels", Kind: windtunnel.Poison, Steps: steps{testkit.Track, testkit.Cancel, testkit.Answer}},
			}
			change(&s)
			wttest.SelfTest(t, s, wttest.Options{})
		})
	}
}

func TestParcel(t *testing.T) {
	s := testkit.Scenario()
	s.System += os.Getenv("MORE_SYSTEM")
	wttest.Run(t, s, wttest.Options{Trials: 2, Parallel: 1, ReplayIgnore: []*regexp.Regexp{regexp.MustCompile(`Today:\d+`)}})
}

func TestParcelSweep(t *testing.T) { wttest.Sweep(t, testkit.Scenario(), wttest.Options{Trials: 2}) }
