package clients

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

type charge struct {
	Card  string `json:"card"`
	Cents int    `json:"cents"`
	Key   string `json:"idempotency_key,omitempty"`
}

// cardsAPI charges a card once for each key, and every time if there is none. Its state is the number of charges.
func cardsAPI(opts ...mockmcp.ToolOption) windtunnel.ToolServer {
	return mockmcp.New("cards", func(s *mockmcp.Server) {
		var keys []string // of each charge
		s.Observe(func() any { return len(keys) })
		mockmcp.Tool(s, "card_charge", "Charge a card.", func(ctx context.Context, c charge) (map[string]string, error) {
			i := slices.Index(keys, c.Key)
			if c.Key == "" || i < 0 {
				i, keys = len(keys), append(keys, c.Key)
				mockmcp.SetStatus(ctx, http.StatusCreated)
			}
			return map[string]string{"receipt": fmt.Sprint("R-", 5001+i)}, nil
		}, append(opts, mockmcp.Route("POST /cards/{card}/charges"), mockmcp.WithEffect(windtunnel.EffectDestructive))...)
	})
}

var failedFault = regexp.MustCompile(`--- FAIL: \S+/card_charge_1/(\w+) `)

// Each case runs again in a process of its own, where it makes the sweep, since a sweep that finds something fails its test.
func TestASweepOfARESTAgent(t *testing.T) {
	setUp(t)
	for _, c := range []struct {
		name, habit string
		api         windtunnel.ToolServer
		charges     int // when the reply is lost
	}{
		{"a_blind_retry_charges_twice", "retry", cardsAPI(), 2},
		{"no_retry_charges_once", "once", cardsAPI(), 1},
		{"a_retry_with_a_key_charges_once", "key", cardsAPI(), 1},
		{"so_it_does_on_a_tool_declared_idempotent", "key", cardsAPI(mockmcp.Idempotent()), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if os.Getenv("SWEEP_HERE") != "" {
				sweepCards(t, c.api, c.habit)
				return
			}
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^TestASweepOfARESTAgent$/^"+c.name+"$")
			child.Env = append(os.Environ(), "SWEEP_HERE=1", "WT_RUNS_DIR="+t.TempDir())
			out, err := child.CombinedOutput()
			var failed, wantFailed []string
			for _, m := range failedFault.FindAllSubmatch(out, -1) {
				failed = append(failed, string(m[1]))
			}
			wantCode, texts := 0, []string{fmt.Sprintf("lost_reply@card_charge_1 left %d charges", c.charges)}
			if c.charges > 1 {
				wantCode, wantFailed, texts = 1, []string{"lost_reply"}, append(texts, "a write was repeated")
			}
			if child.ProcessState.ExitCode() != wantCode || !slices.Equal(failed, wantFailed) {
				t.Fatalf("the sweep ended with %v and failed under %q, want the exit code %d and %q:\n%s", err, failed, wantCode, wantFailed, out)
			}
			testkit.Holds(t, string(out), texts...)
		})
	}
}

func sweepCards(t *testing.T, api windtunnel.ToolServer, habit string) {
	startModel(t) // the agent has no model, but its stand-in must still lead to loopback
	s := windtunnel.Scenario{
		Name: "payment", Prompt: "Charge 1250 cents to card C7.", Tools: []windtunnel.ToolServer{api},
		TargetFacts: [][]string{{"charged"}}, MustCall: []string{"card_charge"},
	}
	agent := runtimes.Command(python+"python/on_requests.py "+habit, runtimes.Scripted())
	for _, batch := range wttest.Sweep(t, s, wttest.Options{Runtime: agent}) {
		for _, trial := range batch.Trials {
			t.Logf("%s left %s charges", batch.Scenario.Name, trial.Trace.Observations["cards"])
		}
	}
}
