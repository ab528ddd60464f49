package subject

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/goagent"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/wttest"
)

// With AS_AGENT set, this binary is an agent for the command runtime.
func init() {
	if os.Getenv("AS_AGENT") == "" {
		return
	}
	var conversation []goagent.Message
	data, err := os.ReadFile(os.Getenv("WT_MESSAGES"))
	if err == nil {
		err = json.Unmarshal(data, &conversation)
	}
	if err != nil {
		log.Fatal(err)
	}
	a := goagent.Agent{BaseURL: os.Getenv("OPENAI_BASE_URL"), APIKey: os.Getenv("OPENAI_API_KEY"), Model: "any", ToolsURL: os.Getenv("WT_MCP_URL")}
	answer, err := a.Answer(context.Background(), conversation)
	if err != nil {
		log.Fatal(err)
	}
	os.Stdout.WriteString(answer)
	os.Exit(0)
}

func TestCommandConforms(t *testing.T) {
	wttest.Conformance(t, runtimes.Command(os.Getenv("WT_COMMAND")))
}

func TestCommandGate(t *testing.T) { wttest.SelfTest(t, billing.InvoiceStatus, wttest.Options{}) }

func TestGreetingUnder(t *testing.T) {
	for name, p := range map[string]windtunnel.Perturbation{
		"history": perturb.StaleMemory("The user is called Odile."),
		"limit":   perturb.ModelRateLimit(),
		"cut":     perturb.CutStream(),
	} {
		s := greeting
		s.Perturbations = []windtunnel.Perturbation{p}
		t.Run(name, func(t *testing.T) { wttest.Run(t, s, wttest.Options{}) })
	}
}
