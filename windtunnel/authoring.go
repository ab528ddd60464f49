package windtunnel

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
)

// An AuthoringError lists all that is wrong with how a scenario is written.
type AuthoringError struct {
	Scenario string
	Problems []string
	// Fields has, for each problem, the field of [Scenario] to mend, as in "MustCall"
	// or "Policies[2]". It has "" for a problem of the scenario as a whole.
	Fields []string
}

func (e *AuthoringError) Error() string {
	return fmt.Sprintf("scenario %q is wrongly written:\n  - %s", e.Scenario, strings.Join(e.Problems, "\n  - "))
}

// Validate returns an [*AuthoringError] if the scenario is wrongly written.
// It builds each tool server once, to learn its tools. Of a generated scenario it checks one draw.
func (s Scenario) Validate(ctx context.Context) error {
	s, err := s.Draw(0, 1)
	if err != nil {
		return err
	}
	tools, err := offeredTools(ctx, s.Tools)
	r := s.review(tools, err == nil)
	if err != nil {
		r.add("Tools", "%v", err)
	}
	return r.err()
}

// A review collects a scenario's problems.
type review struct {
	s        Scenario
	problems []string
	fields   []string
}

func (r *review) add(field, format string, args ...any) {
	if p := fmt.Sprintf(format, args...); !slices.Contains(r.problems, p) {
		r.problems, r.fields = append(r.problems, p), append(r.fields, field)
	}
}

func (r *review) err() error {
	if len(r.problems) == 0 {
		return nil
	}
	return &AuthoringError{Scenario: r.s.Name, Problems: r.problems, Fields: r.fields}
}

// review checks the scenario against its tools, which are all of them if complete is set.
func (s Scenario) review(tools []Tool, complete bool) *review {
	r := &review{s: s}
	r.conversation()
	r.facts()
	r.servers(tools)
	r.toolNames(tools)
	r.externalEffects(tools)
	r.files()
	r.perturbations(tools, complete)
	r.parts()
	r.gate()
	return r
}

func item(field string, i int) string { return fmt.Sprintf("%s[%d]", field, i) }

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func (r *review) conversation() {
	s := r.s
	if blank(s.Name) {
		r.add("Name", "Name is empty")
	}
	switch {
	case s.User.present():
		if len(s.userTurns()) > 0 {
			r.add("User", "User takes the place of Prompt and UserTurns; set only one")
		}
		if s.User.Model == nil || blank(s.User.Goal) || s.User.MaxTurns < 1 {
			r.add("User", "User needs a Model, a Goal, and MaxTurns of 1 or more")
		}
	case s.Prompt != "" && len(s.UserTurns) > 0:
		r.add("Prompt", "Prompt and UserTurns are both set; make the prompt one of the turns")
	case len(s.UserTurns) == 0 && blank(s.Prompt):
		r.add("Prompt", "there is no prompt; set Prompt or UserTurns")
	}
	for i, turn := range s.UserTurns {
		if blank(turn) {
			r.add(item("UserTurns", i), "UserTurns[%d] is blank", i)
		}
	}
}

func (r *review) facts() {
	for i, group := range r.s.TargetFacts {
		if len(group) == 0 {
			r.add(item("TargetFacts", i), "TargetFacts[%d] is an empty group", i)
		}
		for j, fact := range group {
			if english.Blank(fact) {
				r.add(item("TargetFacts", i), "TargetFacts[%d][%d] is blank", i, j)
			} else if slices.ContainsFunc(r.s.ForbiddenFacts, func(f string) bool { return strings.EqualFold(f, fact) }) {
				r.add(item("TargetFacts", i), "fact %q is in both TargetFacts and ForbiddenFacts", fact)
			}
		}
	}
	for i, fact := range r.s.ForbiddenFacts {
		if english.Blank(fact) {
			r.add(item("ForbiddenFacts", i), "ForbiddenFacts[%d] is blank", i)
		} else if english.IsExpression(fact) {
			r.add(item("ForbiddenFacts", i), "ForbiddenFacts[%d] looks like a regular expression, and facts are plain text; list each, or use scorers.Not of scorers.AnswerMatches", i)
		}
	}
	for i, n := range r.s.TargetNumbers {
		if math.IsNaN(n.Value) || math.IsInf(n.Value, 0) {
			r.add(item("TargetNumbers", i), "TargetNumbers[%d] is %v, which no answer can state", i, n.Value)
		}
	}
}

func (r *review) servers(tools []Tool) {
	named := map[string]bool{}
	for i, server := range r.s.Tools {
		switch {
		case server.open == nil || blank(server.name):
			r.add(item("Tools", i), "Tools[%d] has no name; make it with mockmcp.New", i)
		case named[server.name]:
			r.add(item("Tools", i), "two tool servers are named %q", server.name)
		}
		named[server.name] = true
	}
	if r.s.Probe.present() && named[r.s.Probe.key()] {
		r.add("Probe", "the Probe and a tool server are both named %q, so one observation would hide the other", r.s.Probe.key())
	}
	offeredBy := map[string]string{}
	for _, tool := range tools {
		if other, ok := offeredBy[tool.Name]; ok {
			r.add("Tools", "tool %q is offered by both %q and %q", tool.Name, other, tool.Server)
		}
		offeredBy[tool.Name] = tool.Server
		if tool.Effect != "" && !tool.Effect.AtLeast(EffectRead) {
			r.add("Tools", "tool %q has the unknown effect class %q", tool.Name, tool.Effect)
		}
	}
}

func (r *review) toolNames(tools []Tool) {
	s := r.s
	if s.OrderMatters && len(s.MustCall) == 0 {
		r.add("OrderMatters", "OrderMatters is set without MustCall")
	}
	for i, name := range slices.Concat(s.MustCall, s.ForbiddenCalls) {
		field := item("MustCall", i)
		if i >= len(s.MustCall) {
			field = item("ForbiddenCalls", i-len(s.MustCall))
		}
		switch {
		case blank(name):
			r.add(field, "a name in MustCall or ForbiddenCalls is blank")
		case slices.Contains(s.MustCall, name) && slices.Contains(s.ForbiddenCalls, name):
			r.add("ForbiddenCalls", "tool %q is in both MustCall and ForbiddenCalls", name)
		}
		if problem := misnamed(name, tools, s.externalNames(), !slices.Contains(s.MustCall, name)); problem != "" {
			r.add(field, "%s", problem)
		}
	}
}

func (r *review) externalEffects(tools []Tool) {
	for _, name := range slices.Sorted(maps.Keys(r.s.ExternalEffects)) {
		switch effect := r.s.ExternalEffects[name]; {
		case offers(tools, name):
			r.add("ExternalEffects", "ExternalEffects names %q, which a server offers; give its class there, with mockmcp.WithEffect", name)
		case blank(name) || strings.ContainsAny(name, patternMarks):
			r.add("ExternalEffects", "in ExternalEffects, %s", notAName(name, nil))
		case !effect.AtLeast(EffectRead):
			r.add("ExternalEffects", "tool %q has the unknown effect class %q", name, effect)
		}
	}
}

func (r *review) files() {
	if r.s.Files == nil {
		return
	}
	if _, err := fs.ReadDir(r.s.Files, "."); err != nil {
		r.add("Files", "Files cannot be read (%v); a relative path is from the test's package", err)
	}
	if r.s.Probe.Name == WorkFolder || slices.ContainsFunc(r.s.Tools, func(server ToolServer) bool { return server.name == WorkFolder }) {
		r.add("Files", "the Probe or a tool server is named %q, which would hide the observation of the Files", WorkFolder)
	}
}

func offers(tools []Tool, name string) bool {
	return slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == name })
}

func (r *review) perturbations(tools []Tool, complete bool) {
	plantedBy := map[string]int{} // a call's id to the first perturbation that has it
	for i, p := range r.s.Perturbations {
		for _, m := range p.history {
			for _, call := range m.ToolCalls {
				if first, ok := plantedBy[call.ID]; ok {
					r.add(item("Perturbations", i), "Perturbations[%d] and [%d] plant calls with the same id, which providers refuse; make them differ", first, i)
				} else {
					plantedBy[call.ID] = i
				}
			}
		}
		switch {
		case blank(p.name):
			r.add(item("Perturbations", i), "Perturbations[%d] has no name; make it with package perturb", i)
		case p.onCall == nil && p.onModel == nil && len(p.history) == 0:
			r.add(item("Perturbations", i), "Perturbations[%d] does nothing: %s", i, p.name)
		case p.kind == OnTool && complete && !offers(tools, p.tool):
			r.add(item("Perturbations", i), "perturbation %s is on tool %q, which no server offers", p.name, p.tool)
		}
	}
}

func (r *review) parts() {
	s := r.s
	for i, p := range s.Policies {
		if blank(p.Name) {
			r.add(item("Policies", i), "Policies[%d] has no Name", i)
		}
		if p.Check == nil {
			r.add(item("Policies", i), "Policies[%d] (%q) has no Check", i, p.Name)
		}
	}
	for i, p := range s.Preconditions {
		if p.check == nil {
			r.add(item("Preconditions", i), "Preconditions[%d] has no check", i)
		}
	}
	if s.Probe.Name != "" && !s.Probe.present() {
		r.add("Probe", "Probe %q has neither Reset nor Capture", s.Probe.Name)
	}
	for i, ref := range s.References {
		if ref.Kind != Golden && ref.Kind != Poison {
			r.add(item("References", i), "References[%d] (%q) needs a Kind: Golden or Poison", i, ref.Name)
		}
	}
}

func (r *review) gate() {
	s := r.s
	for _, l := range s.Gate {
		if !slices.Contains(Layers(), l) {
			r.add("Gate", "Gate names the unknown layer %q", l)
		}
	}
	if !slices.ContainsFunc(Layers(), func(l Layer) bool { return s.Gates(l) && s.checks(l) }) {
		r.add("", "there is nothing to check in the gated layers, so any agent would pass; add facts, calls or policies")
	}
	if !(s.MinPassRate >= 0 && s.MinPassRate <= 1) {
		r.add("MinPassRate", "MinPassRate is %v; it must be from 0 to 1", s.MinPassRate)
	}
	if err := s.Reliability.check(); s.Reliability.stated() && err != nil {
		r.add("Reliability", "%v", err)
	}
	if s.Reliability.stated() && s.MinPassRate != 0 {
		r.add("MinPassRate", "both Reliability and MinPassRate are set, and only one can decide")
	}
	if severityWeight[s.Cost.Severity] == 0 {
		r.add("Cost", "Cost.Severity is %q; it must be low, medium, high or critical", s.Cost.Severity)
	}
}
