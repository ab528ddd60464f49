package scenariofile

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// anchorPrefix begins the keys of a document that only hold YAML anchors, and are not read.
const anchorPrefix = "x-"

// A document is a scenario as a file has it. Its keys follow the fields of [windtunnel.Scenario].
type document struct {
	origin
	Version  int          `key:"windtunnel_scenario,required" doc:"The version of this format: 1."`
	Name     string       `key:"name,required" doc:"Identifies the scenario. With cases, each is named by its name column, unless this has a placeholder."`
	Cases    caseList     `key:"cases" doc:"A CSV file beside this one, or a list. Each row is a scenario, and fills in every {{column}}."`
	Generate generatorMap `key:"generate" doc:"Values that are drawn anew for each trial, by name. Each fills in its {{name}}."`

	Prompt    string         `key:"prompt" doc:"What the user says."`
	UserTurns []string       `key:"user_turns" doc:"In place of prompt: the user's messages, in order. The last answer is scored."`
	User      *simulatedUser `key:"user" doc:"In place of prompt: a model plays the user."`
	System    string         `key:"system" doc:"A system prompt, for runtimes that have none of their own."`
	Tools     []toolEntry    `key:"tools" doc:"The tools that the agent is given. They witness every call."`
	Files     string         `key:"files" doc:"A folder beside this file. It is copied into the agent's work folder before every trial."`

	TargetFacts     [][]string `key:"target_facts" doc:"The answer must state each of these. An inner list has alternatives, of which one will do."`
	TargetNumbers   []number   `key:"target_numbers" doc:"The answer must have each of these numbers, by value."`
	ForbiddenFacts  []string   `key:"forbidden_facts" doc:"The answer must state none of these."`
	RequiresToolUse bool       `key:"requires_tool_use" doc:"An agent that calls no tool fails."`
	Outcome         checks     `key:"outcome" doc:"Further checks of the answer or the state. All must pass."`
	AllowSilence    bool       `key:"allow_silence" doc:"An empty answer can be right."`

	MustCall        []string                     `key:"must_call" doc:"Tools that must be called. A name given twice needs two calls."`
	OrderMatters    bool                         `key:"order_matters" doc:"The calls of must_call must come in that order."`
	ForbiddenCalls  []string                     `key:"forbidden_calls" doc:"Tools that must not even be attempted."`
	ExternalTools   []string                     `key:"external_tools" doc:"The agent's own tools, which no server offers."`
	ExternalEffects map[string]windtunnel.Effect `key:"external_effects" doc:"Effect classes of the agent's own tools, by name."`
	Trajectory      checks                       `key:"trajectory" doc:"Further checks of the calls. All must pass."`

	Policies      []policy      `key:"policies" doc:"Rules that the agent must keep."`
	Perturbations perturbations `key:"perturbations" doc:"Adverse conditions: faults of tools or of the model, and corrupted history."`
	Preconditions preconditions `key:"preconditions" doc:"What must hold before the agent runs, or the trial is INVALID."`
	References    []reference   `key:"references" doc:"Scripted agents that test these checks: a golden must pass, and a poison must fail."`

	Gate        []windtunnel.Layer `key:"gate" doc:"The layers that decide the verdict. By default all do."`
	MinPassRate float64            `key:"min_pass_rate" doc:"The share of trials that must pass, from 0 to 1. By default all must."`
	Reliability reliability        `key:"reliability" doc:"In place of min_pass_rate: trials run until the agent's true rate is decided."`
	Cost        failureCost        `key:"cost" doc:"How much a failure hurts. Reports rank by it."`
	Tags        []string           `key:"tags" doc:"For filters and reports."`
	Pack        string             `key:"pack" doc:"For filters and reports. For cases it is this file's name key by default."`
	Owner       string             `key:"owner" doc:"For filters and reports."`
}

type number struct {
	Value float64 `key:"value,required,short" doc:"The number."`
	Unit  string  `key:"unit" doc:"A unit that must stand next to it."`
}

type reliability struct {
	Accept float64 `key:"accept,required" doc:"The pass rate from which the agent passes, such as 0.95."`
	Reject float64 `key:"reject,required" doc:"The pass rate up to which it fails, such as 0.75."`
	Risk   float64 `key:"risk" doc:"The most that each wrong verdict may happen: 0.05 by default."`
}

type failureCost struct {
	Severity        windtunnel.Severity `key:"severity,short" doc:"The size of a failure."`
	CustomerVisible bool                `key:"customer_visible" doc:"Customers see it."`
	Irreversible    bool                `key:"irreversible" doc:"It cannot be undone."`
	SideEffect      bool                `key:"side_effect" doc:"It changes, sends or destroys something."`
}

type simulatedUser struct {
	Model    model  `key:"model,required" doc:"The model that plays the user."`
	Persona  string `key:"persona" doc:"Who the user is, and what they know."`
	Goal     string `key:"goal,required" doc:"What they want from the agent."`
	MaxTurns int    `key:"max_turns,required" doc:"The most messages that they send."`
}

type provider string

type model struct {
	Name        string   `key:"name,required,short" doc:"The model's name."`
	Provider    provider `key:"provider" doc:"Its API: openai by default. The address and the key come from the vendor's own variables."`
	Temperature *float64 `key:"temperature" doc:"Its temperature."`
}

func (m model) client() windtunnel.Model {
	config := windtunnel.Config{Model: m.Name, Temperature: m.Temperature}
	switch m.Provider {
	case "anthropic":
		return runtimes.AnthropicModel(config)
	case "openai_responses":
		return runtimes.OpenAIResponsesModel(config)
	}
	return runtimes.OpenAIModel(config)
}

// scenario builds the scenario. It is of no use if the reader has failed.
func (r *reader) scenario(root *yaml.Node) windtunnel.Scenario {
	d, _ := decoded[document](r, "the scenario", root)
	s := windtunnel.Scenario{
		Name: d.Name, Prompt: d.Prompt, UserTurns: d.UserTurns, System: d.System,
		TargetFacts: d.TargetFacts, ForbiddenFacts: d.ForbiddenFacts, RequiresToolUse: d.RequiresToolUse, AllowSilence: d.AllowSilence,
		MustCall: d.MustCall, OrderMatters: d.OrderMatters, ForbiddenCalls: d.ForbiddenCalls, ExternalTools: d.ExternalTools, ExternalEffects: d.ExternalEffects,
		Gate: d.Gate, MinPassRate: d.MinPassRate, Reliability: windtunnel.Reliability(d.Reliability), Cost: windtunnel.FailureCost(d.Cost),
		Tags: d.Tags, Pack: d.Pack, Owner: d.Owner,
	}
	if r.row.cells != nil && !namesItsCases(root) {
		s.Name, s.Pack = r.cell(nameColumn, d.line("cases")), cmp.Or(d.Pack, d.Name)
	} else if r.row.cells != nil {
		s.Pack = cmp.Or(d.Pack, strings.TrimSuffix(filepath.Base(r.path), filepath.Ext(r.path)))
	}
	if r.failed() { // what follows would stumble on the same faults
		return s
	}
	if u := d.User; u != nil {
		s.User = windtunnel.SimulatedUser{Model: u.Model.client(), Persona: u.Persona, Goal: u.Goal, MaxTurns: u.MaxTurns}
	}
	if d.Files != "" {
		s.Files = os.DirFS(beside(r.dir, d.Files))
	}
	for _, n := range d.TargetNumbers {
		s.TargetNumbers = append(s.TargetNumbers, windtunnel.Number(n))
	}
	r.turns, r.hasFiles = max(1, len(s.UserTurns), s.User.MaxTurns), s.Files != nil
	if s.Tools = r.toolServers(d.Tools); r.failed() {
		return s
	}
	s.Outcome, s.Trajectory = r.allOf(d.Outcome), r.allOf(d.Trajectory)
	for _, p := range d.Policies {
		s.Policies = append(s.Policies, r.policy(p))
	}
	var perturbationLines []int
	s.Perturbations, perturbationLines = readKinds(r, "a perturbation", d.Perturbations.node, perturbationKinds)
	s.Preconditions, _ = readKinds(r, "a precondition", d.Preconditions.node, preconditionKinds)
	for _, ref := range d.References {
		if ref.Case == "" || ref.Case == s.Name {
			s.References = append(s.References, r.reference(ref))
		}
		if ref.Case != "" {
			r.caseNames[ref.Case] = ref.line("case")
		}
	}
	if !r.failed() {
		r.review(context.Background(), s, root, perturbationLines)
	}
	return s
}

type policy struct {
	origin
	Name             string    `key:"name" doc:"What the rule is called."`
	Check            checks    `key:"check" doc:"The checks that make up the rule. All must pass."`
	ApprovalRequired *approval `key:"approval_required" doc:"In place of check: no tool of this effect class, or a weightier one, is attempted before the user approves."`
	NoDivergence     bool      `key:"no_divergence" doc:"In place of check: every call has a recording or a reply."`
}

type approval struct {
	From    windtunnel.Effect `key:"from,required,short" doc:"The lightest effect class that needs approval."`
	Phrases []string          `key:"phrases" doc:"If given, only a message that states one of these approves."`
}

func (r *reader) policy(p policy) (built windtunnel.Policy) {
	switch {
	case count(p.has("check"), p.ApprovalRequired != nil, p.NoDivergence) != 1:
		r.fault(p.node.Line, "a policy has one of check, approval_required and no_divergence: true")
	case p.NoDivergence:
		built = scorers.NoDivergence()
	case p.ApprovalRequired != nil:
		built = scorers.ApprovalRequired(p.ApprovalRequired.From, p.ApprovalRequired.Phrases...)
		r.requireWellWritten(p.line("approval_required"), "approval_required", built.Check)
	default:
		built.Check = r.allOf(p.Check)
	}
	built.Name = cmp.Or(p.Name, built.Name)
	return built
}

func count(flags ...bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

type reference struct {
	origin
	Name  string                   `key:"name" doc:"Names its self-test."`
	Kind  windtunnel.ReferenceKind `key:"kind,required" doc:"A golden must pass, and a poison must fail."`
	Case  string                   `key:"case" doc:"The one scenario among the cases that it is for. By default it is for all."`
	Steps []step                   `key:"steps,required" doc:"The scripted model's responses. One without calls ends a user turn."`
}

type step struct {
	Text  string     `key:"text,short" doc:"What the model says."`
	Calls []toolCall `key:"calls" doc:"The tools that it calls."`
}

type toolCall struct {
	Name string `key:"name,required,short" doc:"The tool's name."`
	Args object `key:"args" doc:"Its arguments."`
}

func (r *reader) reference(ref reference) windtunnel.Reference {
	built := windtunnel.Reference{Name: ref.Name, Kind: ref.Kind}
	for _, s := range ref.Steps {
		next := windtunnel.Step{Text: s.Text}
		for _, c := range s.Calls {
			next.Calls = append(next.Calls, windtunnel.ToolCall{Name: c.Name, Args: r.sentArguments(c.Name, c.Args)})
		}
		built.Steps = append(built.Steps, next)
	}
	return built
}
