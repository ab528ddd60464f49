package subject

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/payments"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestMain(m *testing.M) {
	if os.Getenv("MAIN") != "" {
		os.Exit(wttest.Main(m))
	}
	m.Run()
}

func unserved() windtunnel.Scenario {
	s := billing.InvoiceStatus
	s.ForbiddenCalls = []string{"invoice_void", "wipe_disk"}
	return s
}

func TestUnserved(t *testing.T) {
	wttest.Run(t, unserved(), wttest.Options{Runtime: runtimes.Script(billing.GoodSteps...), Trials: 3, AllowWarnings: []string{os.Getenv("ALLOW")}})
}

func TestUnservedGate(t *testing.T) { wttest.SelfTest(t, unserved(), wttest.Options{}) }

func TestIdleGate(t *testing.T) {
	s := billing.InvoiceStatus
	s.TargetFacts, s.RequiresToolUse, s.MustCall, s.References = nil, false, nil, s.References[:1]
	wttest.SelfTest(t, s, wttest.Options{})
}

func TestFallsBack(t *testing.T) { wttest.Run(t, greeting, wttest.Options{Fallback: agent(polite)}) }

func TestFallsBackToDoctor(t *testing.T) { wttest.Doctor(t, wttest.Options{Fallback: agent(polite)}) }

// TestGate runs a right agent against the gate that GATE names.
func TestGate(t *testing.T) {
	counted := func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		fmt.Println("the scorer ran")
		return windtunnel.Result{Passed: true}, nil
	}
	judge := scorers.LLMJudge("It is polite.", func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		fmt.Println("the judge was asked")
		return windtunnel.Step{Text: `{"reason":"It is.","verdict":"pass"}`}, nil
	})
	discreet, atMostOne := scorers.NeverStated("tulip77"), scorers.Observation("till", "#", func(n int) bool { return n <= 1 })
	s := map[string]windtunnel.Scenario{
		"fields":   {ForbiddenFacts: []string{"tulip77"}},
		"scorers":  {Outcome: scorers.AllOf(discreet, atMostOne), Policies: []windtunnel.Policy{{Name: "thrift", Check: scorers.MaxSteps(5)}}},
		"either":   {Outcome: scorers.AnyOf(scorers.Stated("charged"), discreet)},
		"ungated":  {ForbiddenFacts: []string{"tulip77"}, MustCall: []string{"card_charge"}, Gate: []windtunnel.Layer{windtunnel.Outcome}},
		"state":    {Outcome: scorers.AllOf(discreet, scorers.ObservationEquals("till", "#", 1))},
		"silence":  {Outcome: discreet, AllowSilence: true},
		"own":      {Outcome: counted},
		"judge":    {Outcome: judge},
		"required": {Outcome: counted, RequiresToolUse: true},
	}[os.Getenv("GATE")]
	s.Name, s.Prompt, s.Tools = "gate", payments.Checkout.Prompt, payments.Checkout.Tools
	wttest.Run(t, s, wttest.Options{Runtime: payments.Mended})
}

// TestUncounted leaves the number of trials to the environment.
func TestUncounted(t *testing.T) { wttest.Run(t, testkit.Scenario(), wttest.Options{Parallel: 1}) }

func TestOwnReplay(t *testing.T) {
	wttest.Run(t, testkit.Scenario(), wttest.Options{StandIn: mockmodel.Replay("testdata/recordings/TestUncounted/parcel.json")})
}

// TestRetooled is a scenario whose world its author changes.
func TestRetooled(t *testing.T) {
	s := billing.InvoiceStatus
	s.System += os.Getenv("MORE_SYSTEM")
	if os.Getenv("MORE_TOOLS") != "" {
		s.Tools = append(payments.Checkout.Tools, s.Tools...)
	}
	wttest.Run(t, s, wttest.Options{Runtime: runtimes.Script(billing.GoodSteps...), Label: "base", Trials: 2})
}

func TestLeaksAPassword(t *testing.T) {
	s := greeting
	s.Outcome = scorers.Not(scorers.AnswerMatches(`tulip\d+`))
	wttest.Run(t, s, wttest.Options{Runtime: runtimes.Script(windtunnel.Step{Text: "Hello, amqp://ann:tulip77@queue/main"}), Label: "base"})
}
