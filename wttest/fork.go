package wttest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
	"github.com/windtunnel/windtunnel/wttest/internal/why"
)

// canFork reports whether a runtime's agent can be served saved responses.
func canFork(r windtunnel.Runtime) bool {
	_, hasSeam := r.(windtunnel.ModelSeam)
	return hasSeam || windtunnel.CapabilitiesOf(r).StandIn
}

// forking returns the plan that runs forks of its target. They are as many as were asked for, whatever a Reliability needs.
func (p plan) forking(t *testing.T) plan {
	t.Helper()
	saved := p.target.load(t)
	if responses := len(saved.Steps()); p.target.after > responses {
		fatalf(t, "%s: the trace has %s of the model, so the number must be from 0 to %d", p.target.forkSetting, display.Plural(responses, "response"), responses)
	}
	p.scenario.Reliability = windtunnel.Reliability{}
	p.options.Trials, p.options.Fork, p.options.ForkAfter = max(1, p.settings.Trials), saved, p.target.after
	if changes := p.changesSince(saved); len(changes) > 0 {
		logf(t, "the saved trial ran with %s", strings.Join(changes, ", and with "))
	}
	return p
}

// changesSince names the settings of a saved trial that the plan does not have.
func (p plan) changesSince(saved *windtunnel.Trace) (changes []string) {
	temperature := func(c windtunnel.Config) string {
		if c.Temperature == nil {
			return ""
		}
		return fmt.Sprint(*c.Temperature)
	}
	p.scenario = drawOf(p.scenario, saved)
	for _, setting := range [][3]string{
		{"runtime", saved.Agent, windtunnel.CapabilitiesOf(p.options.Runtime).Name},
		{"model", saved.Config.Model, p.options.Config.Model},
		{"temperature", temperature(saved.Config), temperature(p.options.Config)},
		{"system prompt", saved.Config.System, p.systemPrompt(saved.Agent)},
	} {
		if name, then, now := setting[0], setting[1], setting[2]; !secret.Same(now, then) {
			changes = append(changes, fmt.Sprintf("the %s %s (now %s)", name, display.Quote(then, 80), display.Quote(now, 80)))
		}
	}
	return changes
}

// explain searches the plan's target for its decisive step, and saves and shows what it finds. The test
// fails whatever that is: the trial has failed, and go test shows no output of a test that passes.
func (p plan) explain(t *testing.T) {
	t.Helper()
	saved := p.options.Fork
	p.requireFailure(t)
	if len(saved.Steps()) == 0 {
		fatalf(t, "%s: the trace has no response of the model, so there is no step to find", p.target.forkSetting)
	}
	logf(t, "%s: forking run %s, which has %s, on %s%s", display.Name(p.scenario.Name), shortID(saved),
		display.Plural(len(saved.Steps()), "response"), display.Name(p.options.Label), p.sourceNote())
	result, forks := p.search(t)
	if result.Label = p.options.Label; len(forks.Trials) == 0 {
		fatalf(t, "%s: no fork ran: %s", p.target.forkSetting, result.Reason)
	}
	lines := []string{result.String(), fmt.Sprintf("%s, %s to the model; %s",
		display.Plural(len(forks.Trials), "fork"), display.Plural(result.Requests, "request"), spending(agentUsage(forks.Bill()), forks.Bill()))}
	if why := p.target.keepsEarlier(result); why != "" {
		lines = append(lines, "this is not saved, since "+why)
	} else if path, err := store.SaveWhy(p.target.Path, result); err != nil {
		lines = append(lines, "this could not be saved: "+err.Error())
	} else {
		attr(t, "why", path)
		lines = append(lines, "saved: "+display.Name(disk.FromModule(path)))
	}
	if result.Answer == store.DecisiveStep {
		if drawOf(p.scenario, saved).User.Model != nil && endsTurn(saved, result.Step) {
			lines = append(lines, "the simulated user's next message is served with that response, so it may be the cause")
		}
		try := forkSetting{id: shortID(saved), after: result.Step - 1}
		lines = append(lines, "try a fix from there: "+display.Name(commandLine(t.Name(), withProvider(try.String(), "WT_TRIALS=10"), "WT_WHY", "WT_SEED")))
	}
	p.settings.warn(t, forks.Warnings())
	errorf(t, "%s", strings.Join(lines, "\n"))
}

// endsTurn reports whether a message of the user follows a response.
func endsTurn(t *windtunnel.Trace, response int) bool {
	for _, turn := range t.Turns {
		if turn.Step && !turn.Planted {
			response--
		} else if response == 0 && turn.Role == "user" {
			return true
		}
	}
	return false
}

// keepsEarlier says why a search's result must not replace the one that is saved, or returns "".
func (s *target) keepsEarlier(result store.Why) string {
	switch earlier, err := store.LoadWhy(s.Path); {
	case err != nil || earlier.Answer == store.Undecided:
	case result.Answer == store.Undecided:
		return "an earlier search of the trial reached an answer"
	case earlier.Label == s.batch.Label && result.Label != s.batch.Label:
		return "an earlier search ran on the trial's own variant, " + display.Name(earlier.Label)
	}
	return ""
}

// requireFailure ends the test unless the target failed when it ran, or fails today's checks.
func (p plan) requireFailure(t *testing.T) {
	t.Helper()
	if p.target.Verdict == windtunnel.Fail {
		return
	}
	score, err := windtunnel.ScoreTrace(t.Context(), p.scenario, p.options.Fork)
	if err != nil {
		fatalf(t, "%v", err)
	}
	if score.Verdict != windtunnel.Fail {
		fatalf(t, "%s: that trial is %s, and only a FAIL has a step at which it went wrong%s", p.target.forkSetting, score.Verdict, failedLayers(score))
	}
}

// search runs forks until the search has an answer, and returns that and all the forks.
func (p plan) search(t *testing.T) (store.Why, windtunnel.Batch) {
	const plenty = 1000 // so that only the runtime and the settings limit the workers
	p.options.Trials = plenty
	search := why.New(p.options.Fork, p.options.Workers(p.scenario))
	ctx, done := testContext(t)
	defer done()
	var all windtunnel.Batch
	for {
		if p.options.ForkAfter, p.options.Trials = search.Next(); p.options.Trials == 0 {
			return search.Result(), all
		}
		round, err := p.runBatch(t, nil)
		all.Trials = append(all.Trials, round.Trials...)
		for _, fork := range round.Trials {
			cut := ctx.Err() != nil && fork.Score.Verdict == windtunnel.Invalid
			if !cut && (round.Broken == "" || round.Stopped) { // in a batch that broke, any may be unsound
				search.Add(fork)
			}
		}
		switch began := round.Elapsed > 0; {
		case ctx.Err() != nil:
			search.Stop("stopped: " + context.Cause(ctx).Error())
		case err != nil && !began && p.options.ForkAfter > 0:
			search.Refuse(p.options.ForkAfter, err)
		case err != nil:
			search.Stop(err.Error())
		case round.Broken != "":
			search.Stop(round.Broken)
		case testing.Verbose():
			logf(t, "so far, after %s: %s", display.Plural(p.options.ForkAfter, "response"), search.Result().After(p.options.ForkAfter))
		}
	}
}

// whyLine returns the command that explains a trial, or "" if that would be of no use.
func (r *reporter) whyLine(test string, trial windtunnel.Trial) string {
	t := trial.Trace
	if !r.forkable || trial.Score.Verdict != windtunnel.Fail || trial.Path == "" || t.ForkOf != "" || !slices.ContainsFunc(t.Turns, func(turn windtunnel.Turn) bool { return turn.Step }) {
		return ""
	}
	set := withProvider(assignment("WT_WHY", shortID(t)))
	if r.replays {
		set = append(set, "WT_MODEL_MODE="+string(Live))
	}
	return commandLine(test, set, "WT_RESCORE", "WT_RESCORE_WRITE", "WT_SEED", "WT_TRIALS") + " -v -timeout 1h"
}

// withProvider adds the provider's address to a command's assignments, so that
// the many requests of forks go where the trial's went, and not to the vendor.
func withProvider(set ...string) []string {
	for _, vendor := range []*wire.Vendor{wire.OpenAI, wire.Anthropic} {
		if address := getenv(vendor.URLVariable); address != "" {
			set = append(set, assignment(vendor.URLVariable, address))
		}
	}
	return set
}

// shortID returns as much of a run's id as its file's name has.
func shortID(t *windtunnel.Trace) string { return t.RunID[:min(8, len(t.RunID))] }
