// This is the small module on which .ci/recipes plays the recipes. It has fewer
// scenarios than they have shards.
package windtunnel_test

import (
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func init() { wttest.Register("right", runtimes.Script(windtunnel.Step{Text: "It is 42."})) }

func TestSums(t *testing.T) {
	var scenarios []windtunnel.Scenario
	for _, name := range []string{"alpha", "beta", "gamma"} {
		scenarios = append(scenarios, windtunnel.Scenario{
			Name: name, Prompt: "What is 6 times 7?", TargetFacts: [][]string{{"42"}}, ForbiddenCalls: strings.Fields(os.Getenv("FORBID")),
		})
	}
	wttest.RunAll(t, scenarios, wttest.Options{})
}
