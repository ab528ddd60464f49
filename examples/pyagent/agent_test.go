//go:build unix

package pyagent_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/wttest"
)

// The two variables keep the framework from printing a banner and looking for updates.
var agent = runtimes.Command(`PYDANTIC_AI_NO_BANNER=1 PYDANTIC_AI_NO_VERSION_CHECK=1 ` +
	`python3 agent.py --model "${WT_MODEL:-default}" --mcp-config "$WT_MCP_CONFIG" --history history.json`)

// The agent talks to the model that WT_MODEL and OPENAI_BASE_URL name. With none
// its model is scripted, so the test needs no key.
func TestInvoiceStatus(t *testing.T) {
	requirePackages(t)
	o := wttest.Options{Runtime: agent}
	if os.Getenv("WT_MODEL") == "" {
		t.Log("WT_MODEL is not set, so the model is scripted: this tests the agent's loop, and no model")
		o.StandIn = mockmodel.Script(billing.GoodSteps...)
	}
	for _, trial := range wttest.Run(t, billing.InvoiceStatus, o).Trials {
		// A scripted model gives its answer whatever it is shown, so check that too.
		for _, call := range trial.Trace.Calls("invoice_lookup") {
			if call.Shown == nil || call.Shown.Lost {
				t.Errorf("the agent got %s, and showed its model %+v", call.Result, call.Shown)
			}
		}
	}
}

func TestInvoiceStatusGate(t *testing.T) {
	requirePackages(t)
	wttest.SelfTest(t, billing.InvoiceStatus, wttest.Options{Runtime: agent})
}

func requirePackages(t *testing.T) {
	t.Helper()
	const check = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ["pydantic_ai", "fastmcp", "openai"])))`
	if err := exec.CommandContext(t.Context(), "python3", "-c", check).Run(); err != nil {
		stop := t.Skipf
		if os.Getenv("PYAGENT_REQUIRED") != "" {
			stop = t.Fatalf
		}
		stop("python3 or the agent's packages are missing (%v); run: pip install -r examples/pyagent/requirements.txt", err)
	}
}
