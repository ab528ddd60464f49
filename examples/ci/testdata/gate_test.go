// This is the small module on which play_gate.py plays github-gate.yml.
package windtunnel_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func init() {
	wttest.Register("usual", runtimes.Script(windtunnel.Step{Text: "It is 42."}))
	wttest.Register("fallen", runtimes.Script(windtunnel.Step{Text: "It is 41."}))
}

// The scenario "hard" never passes, so go test exits with 1 even where the gate is green.
func TestSums(t *testing.T) {
	scenarios := []windtunnel.Scenario{{
		Name: "hard", Prompt: "What is 7 times 13?", TargetFacts: [][]string{{"91"}}, ForbiddenCalls: strings.Fields(os.Getenv("FORBID")),
	}}
	for name := range strings.FieldsSeq(cmp.Or(os.Getenv("SCENARIOS"), "alpha beta gamma")) {
		scenarios = append(scenarios, windtunnel.Scenario{Name: name, Prompt: "What is 6 times 7?", TargetFacts: [][]string{{"42"}}})
	}
	wttest.RunAll(t, scenarios, wttest.Options{})
	if os.Getenv("FAULT") == "panic" {
		panic("after the trials")
	}
}

func TestOther(t *testing.T) {
	if os.Getenv("FAULT") == "test" {
		t.Error("this is no trial")
	}
}
