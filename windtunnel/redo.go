package windtunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// keptTrials returns the trials of [Options.Redo] that do not run again.
func (p *plan) keptTrials() []Trial {
	if p.options.Redo == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.options.Redo.Trials), func(t Trial) bool { return t.Score.Verdict == Invalid })
}

// checkRedo says why the plan cannot finish [Options.Redo]: a batch is one experiment, so all its
// trials must have the same agent, task and checks. The tools are compared if all could be built.
func (p *plan) checkRedo(ctx context.Context) error {
	earlier := p.options.Redo
	if earlier == nil {
		return nil
	}
	if why := earlier.unfinishable(); why != "" {
		return fmt.Errorf("the batch cannot be finished, since %s; run it anew", why)
	}
	why := changed(traitsOfAgent(*earlier), traitsOfAgent(p.batch))
	if !p.written.generated() { // else the batch has the facts of any one of its trials
		why = cmp.Or(why, changed(traitsOfScenario(earlier.Scenario), traitsOfScenario(p.scenario)))
	}
	var now servers
	for i, trial := range earlier.Trials {
		if why != "" {
			break
		}
		own, err := p.forTrial(trial.Trace.Trial)
		if err != nil {
			return err
		}
		if i == 0 || p.written.generated() { // each draw has servers of its own
			now = own.openServers(ctx)
		}
		why = own.ranOtherwise(ctx, trial, now)
	}
	if why != "" {
		return fmt.Errorf("the batch cannot be finished: %s; use the same, or run it anew", why)
	}
	return nil
}

// ranOtherwise says how an earlier trial differs from one that the plan would run, or returns "".
func (p *plan) ranOtherwise(ctx context.Context, trial Trial, now servers) string {
	t := trial.Trace
	why := cmp.Or(changed(traitsOfConfig(t.Config), traitsOfConfig(p.options.Config)),
		changed([]trait{traitOf("interception", t.Intercepted)}, []trait{traitOf("interception", p.options.Intercept)}))
	if why != "" || trial.Score.Verdict == Invalid {
		return why
	}
	why = cmp.Or(mismatch(p.scenario, t), changed(traitsOfScenario(trial.Score.Scenario), traitsOfScenario(p.scenario)))
	if now.built {
		why = cmp.Or(why, changed(traitsOfTools(t.Tools), traitsOfTools(now.tools)),
			changed(traitsOfInstructions(t.Instructions), traitsOfInstructions(now.instructions)))
	}
	if why == "" {
		why = p.scoredOtherwise(ctx, trial)
	}
	return why
}

// servers are what a trace would now have as its Tools and Instructions, if all could be built.
type servers struct {
	tools        []Tool
	instructions string
	built        bool
}

func (p *plan) openServers(ctx context.Context) servers {
	ctx, cancel := context.WithTimeout(ctx, p.options.Timeout)
	defer cancel()
	r := &recorder{ctx: ctx, abort: func(error) {}, injector: newInjector(nil)}
	defer r.close()
	err := r.open(ctx, p.scenario.Tools)
	return servers{r.tools, r.instructions(""), err == nil}
}

// unfinishable says why no redo may finish the batch, or returns "".
func (b *Batch) unfinishable() string {
	switch {
	case b.ID == "":
		return "it has no id"
	case b.Broken != "" && !b.Stopped:
		return "any of its trials may be unsound (" + b.Broken + ")"
	case len(b.Trials) < b.Ran() || len(b.Trials) < b.Planned && !b.Stopped:
		return "a trial that ran is missing, and may have failed"
	}
	seen := map[int]bool{}
	for _, trial := range b.Trials {
		switch t := trial.Trace; {
		case t == nil || t.Batch.ID != b.ID || t.Trial < 1:
			return "it holds a trial that is not its own"
		case trial.Score.Verdict == Invalid:
			for _, l := range agentLayers {
				if trial.Score.Against(l) {
					return fmt.Sprintf("trial %d is INVALID but had also failed, which a redo would hide (%s)", t.Trial, display.Line(trial.Score.Layer(l).Detail, 300))
				}
			}
		case seen[t.Trial]:
			return fmt.Sprintf("it has two results for trial %d", t.Trial)
		default:
			seen[t.Trial] = true
		}
	}
	return ""
}

// scoredOtherwise says how today's checks disagree with a trial's score, or returns "". It is
// the only way to tell that a scorer has changed, since no file holds a function. It asks
// no judge, and leaves a trace alone if it no longer has all that it was scored by.
func (p *plan) scoredOtherwise(ctx context.Context, trial Trial) string {
	if slices.ContainsFunc(trial.Trace.Warnings, func(w string) bool { return strings.HasPrefix(w, secret.MaskedPrefix) }) {
		return ""
	}
	ctx, cancel := context.WithTimeout(withoutModels(ctx), max(p.options.Timeout, DefaultTimeout))
	defer cancel()
	score := scoreTrial(ctx, p.scenario, trial.Trace, "")
	for _, l := range agentLayers {
		then, now := trial.Score.Layer(l), score.Layer(l)
		if p.scenario.Gates(l) && !then.Skipped && !now.Skipped && then.Passed != now.Passed {
			return fmt.Sprintf("it ran with other checks, since the %s of trial %d now gets another result (%s)", l, trial.Trace.Trial, display.Line(now.Detail, 300))
		}
	}
	return ""
}

// A trait is one thing that all trials of a batch have in common.
type trait struct {
	name   string
	values []string
}

func traitOf[T any](name string, values ...T) trait {
	t := trait{name: name}
	for _, v := range values {
		t.values = append(t.values, fmt.Sprint(v))
	}
	return t
}

// changed names the first trait that is not what it was, or returns "".
func changed(then, now []trait) string {
	secrets := secret.Known()
	same := func(then, now string) bool { // what comes from a file has its credentials masked, in one of these ways
		return then == now || then == secrets.Mask(now) || then == secrets.MaskName(now) || then == secrets.MaskText(now)
	}
	for i := range min(len(then), len(now)) {
		if was, is := then[i].values, now[i].values; !slices.EqualFunc(was, is, same) {
			return fmt.Sprintf("it ran with the %s %s, and this run has %s",
				then[i].name, display.Quote(strings.Join(was, ", "), 300), display.Quote(strings.Join(is, ", "), 300))
		}
	}
	return ""
}

func traitsOfAgent(b Batch) []trait {
	return []trait{traitOf("runtime", b.Agent), traitOf("model", b.Model), traitOf("model source", b.Source)}
}

func traitsOfConfig(c Config) []trait {
	optional := func(name string, v *float64) trait {
		if v == nil {
			return traitOf(name, "unset")
		}
		return traitOf(name, *v)
	}
	return []trait{
		traitOf("system prompt", c.System), optional("temperature", c.Temperature), optional("top_p", c.TopP),
		traitOf("token limit", c.MaxTokens), traitOf("step limit", c.MaxSteps), traitOf("reasoning effort", c.ReasoningEffort),
	}
}

// traitsOfScenario returns what a saved score has of a scenario's task and checks.
func traitsOfScenario(s Scenario) []trait {
	var facts, policies []string
	for _, group := range s.TargetFacts {
		facts = append(facts, strings.Join(group, " | "))
	}
	for _, p := range s.Policies {
		policies = append(policies, p.Name)
	}
	return []trait{
		traitOf("scenario", s.Name), traitOf("prompt", s.userTurns()...),
		traitOf("user's Persona", s.User.Persona), traitOf("user's Goal", s.User.Goal), traitOf("user's MaxTurns", s.User.MaxTurns),
		traitOf("TargetFacts", facts...), traitOf("TargetNumbers", s.TargetNumbers...), traitOf("ForbiddenFacts", s.ForbiddenFacts...),
		traitOf("RequiresToolUse", s.RequiresToolUse), traitOf("AllowSilence", s.AllowSilence),
		traitOf("MustCall", s.MustCall...), traitOf("OrderMatters", s.OrderMatters), traitOf("ForbiddenCalls", s.ForbiddenCalls...),
		traitOf("Policies", policies...), traitOf("Gate", slices.DeleteFunc(Layers(), func(l Layer) bool { return !s.Gates(l) })...),
		traitOf("MinPassRate", s.MinPassRate), traitOf("Reliability", s.Reliability),
	}
}

func traitsOfInstructions(text string) []trait { return []trait{traitOf("server instructions", text)} }

// traitsOfTools returns what an agent and the checks are told of the tools. The names come first, since the rest go by their order.
func traitsOfTools(tools []Tool) []trait {
	traits := []trait{{name: "tools"}}
	for _, tool := range tools {
		schema, _ := exactjson.Canonical(tool.InputSchema) // a tool without one has the empty text
		traits[0].values = append(traits[0].values, tool.Name)
		traits = append(traits, traitOf(tool.Name+" description", tool.Description), traitOf(tool.Name+" schema", string(schema)),
			traitOf(tool.Name+" effect", tool.Effect), traitOf(tool.Name+" idempotence", tool.Idempotent), traitOf(tool.Name+" routes", tool.Routes...))
	}
	return traits
}
