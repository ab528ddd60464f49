package wttest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// SelfTest tests a scenario's checks. It runs each of the scenario's References
// as a subtest, on a fresh agent whose model's responses are the reference's
// steps. The agent's loop, the tools and the scoring are real. A subtest logs
// one of these verdicts, and fails for all but the first:
//
//   - PASS: a golden passed the gate, or a poison failed it.
//   - GOLDEN_FAILED, POISON_PASSED: the gate judged wrongly.
//   - ERROR: the trial was INVALID, the script was not played as written, or a
//     tool's result never reached the model.
//   - UNSUPPORTED: the runtime's model cannot be replaced.
//
// Unless Options.Runtime or WT_RUNTIME names an agent, the built-in loop runs.
// The agent never reaches a live model, and a scenario with a simulated user is
// refused. Scorers run as they are written, so give a judge a scripted model.
// Traces go under selftest/ in the runs folder, and stay out of the ledger.
func SelfTest(t *testing.T, s windtunnel.Scenario, o Options) {
	t.Helper()
	p := prepareScripted(t, s, o)
	if s = p.scenario; len(s.References) == 0 {
		fatalf(t, "ERROR: scenario %q has no References, so there is nothing to self-test; add a golden and a poison", s.Name)
	}
	logf(t, "%s: %s on runtime %s, with a scripted model", s.Name, display.Plural(len(s.References), "reference"), windtunnel.CapabilitiesOf(p.options.Runtime).Name)
	var trials []windtunnel.Trial
	var warnings []string // about the checks; a poison may earn its trace others on purpose
	unwired := false
	for i, ref := range s.References {
		name := cmp.Or(ref.Name, fmt.Sprintf("%s_%d", ref.Kind, i+1))
		t.Run(subtestName(name), func(t *testing.T) {
			if unwired {
				reportReference(t, ref.Kind, windtunnel.Trial{}, errors.New("it was not run: the agent ran a tool of its own in place of a mock, and this reference could do harm with that"))
				return
			}
			trial, scriptErr := p.runScript(t, name, ref.Steps)
			unwired = ref.Kind == windtunnel.Golden && ranOwnTool(trial)
			trials, warnings = append(trials, trial), append(warnings, trial.Score.Warnings...)
			reportReference(t, ref.Kind, trial, scriptErr)
		})
	}
	p.settings.warn(t, append(warnings, p.idleWarnings(t, trials)...))
}

// ranOwnTool reports whether a trial went wrong in which the agent never reached the mocks, yet gave its model a result for one of their tools.
func ranOwnTool(trial windtunnel.Trial) bool {
	return trial.Trace != nil && !trial.Trace.Connected && !trial.Score.Verdict.Passed() &&
		slices.ContainsFunc(trial.Trace.Attempts(""), func(c windtunnel.Call) bool { return c.Server != "" && c.Shown != nil })
}

// SelfTestAll runs [SelfTest] on each scenario, in a subtest of the scenario's name.
func SelfTestAll(t *testing.T, scenarios []windtunnel.Scenario, o Options) {
	t.Helper()
	requireDistinct(t, scenarios)
	for _, s := range scenarios {
		t.Run(subtestName(s.Name), func(t *testing.T) { SelfTest(t, s, o) })
	}
}

func reportReference(t *testing.T, kind windtunnel.ReferenceKind, trial windtunnel.Trial, scriptErr error) {
	reportMu.Lock()
	defer reportMu.Unlock()
	verdict, reason := judgeReference(kind, trial, scriptErr)
	attr(t, "verdict", verdict)
	attr(t, "trace", trial.Path)
	lines := []string{verdict + ": " + strings.ReplaceAll(reason, "\n", "\n  ")}
	if verdict == "PASS" {
		logf(t, "%s", lines[0])
		return
	}
	if trial.Path != "" {
		lines = slices.Concat(lines, listCalls(trial.Trace, nil), describeMisses(trial), []string{"trace: " + display.Name(disk.FromModule(trial.Path))})
	}
	errorf(t, "%s\nrerun: %s", strings.Join(lines, "\n"), display.Name(rerunLine(t.Name(), trial.Trace)))
}

func judgeReference(kind windtunnel.ReferenceKind, trial windtunnel.Trial, scriptErr error) (verdict, reason string) {
	_, broke := errors.AsType[agentBrokeError](scriptErr)
	passed := trial.Score.Verdict.Passed()
	switch {
	case errors.Is(scriptErr, errNoSeam):
		return "UNSUPPORTED", scriptErr.Error()
	case kind == windtunnel.Golden && (broke || scriptErr == nil && !passed):
		return "GOLDEN_FAILED", "a reference that does right failed the gate" + failedLayers(trial.Score)
	case scriptErr != nil:
		return "ERROR", scriptErr.Error()
	case kind == windtunnel.Golden:
		return "PASS", "the golden passed the gate"
	case passed:
		return "POISON_PASSED", "a reference that does wrong passed the gate, and so would an agent that did the same" + failedLayers(trial.Score)
	}
	return "PASS", "the poison failed the gate" + failedLayers(trial.Score)
}
