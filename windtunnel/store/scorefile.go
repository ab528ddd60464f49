package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const scoreVersion = 2

// A scoreFile holds the layers twice, as the format requires. The nested ones win.
type scoreFile struct {
	Version int                `json:"windtunnel_score"`
	Verdict windtunnel.Verdict `json:"verdict"`
	layersFile
	Gate     []windtunnel.Layer `json:"gate_layers"`
	Risk     float64            `json:"failure_risk"`
	Nested   layersFile         `json:"score"`
	Scenario scenarioFile       `json:"scenario"`
	Warnings []string           `json:"warnings,omitempty"`
	// Findings has a list of [findingFile] for each layer. It stays raw until it is needed, since counting trials does without.
	Findings json.RawMessage `json:"findings,omitempty"`
}

type layersFile struct {
	Outcome    *layerFile `json:"outcome"`
	Trajectory *layerFile `json:"trajectory"`
	Constraint *layerFile `json:"constraint"`
	Integrity  *layerFile `json:"integrity"`
	Robustness *layerFile `json:"robustness,omitempty"` // version 1's name for integrity
	Cost       *costFile  `json:"failure_cost"`
}

type layerFile struct {
	Passed  bool     `json:"passed"`
	Detail  string   `json:"detail"`
	Skipped bool     `json:"skipped,omitempty"`
	Calls   []int    `json:"calls,omitempty"`
	Quotes  []string `json:"quotes,omitempty"`
}

func encodeLayer(l windtunnel.LayerScore) *layerFile {
	return &layerFile{l.Passed, l.Detail, l.Skipped, l.Calls, l.Quotes}
}

func (f *layerFile) decode() windtunnel.LayerScore {
	return windtunnel.LayerScore{Passed: f.Passed, Detail: f.Detail, Skipped: f.Skipped, Calls: f.Calls, Quotes: f.Quotes}
}

type costFile struct {
	Severity        windtunnel.Severity `json:"severity"`
	CustomerVisible bool                `json:"customer_visible"`
	Reversible      *bool               `json:"reversible"`
	SideEffect      bool                `json:"side_effect_performed"`
	Weight          float64             `json:"risk_weight"`
}

func encodeCost(c windtunnel.FailureCost) *costFile {
	return &costFile{cmp.Or(c.Severity, windtunnel.Low), c.CustomerVisible, new(!c.Irreversible), c.SideEffect, float64(c.Weight())}
}

func (f *costFile) decode() windtunnel.FailureCost {
	if f == nil {
		return windtunnel.FailureCost{}
	}
	return windtunnel.FailureCost{
		Severity: f.Severity, CustomerVisible: f.CustomerVisible, Irreversible: f.Reversible != nil && !*f.Reversible, SideEffect: f.SideEffect,
	}
}

type scenarioFile struct {
	Name            string             `json:"name"`
	Prompt          string             `json:"prompt"`
	UserTurns       []string           `json:"user_turns"`
	User            userFile           `json:"simulated_user,omitzero"`
	TargetFacts     [][]string         `json:"target_facts"`
	TargetNumbers   []numberFile       `json:"target_numbers,omitempty"`
	ForbiddenFacts  []string           `json:"forbidden_facts,omitempty"`
	RequiresToolUse bool               `json:"requires_tool_use"`
	AllowSilence    bool               `json:"allow_silence,omitempty"`
	Tags            []string           `json:"tags"`
	MustCall        []alternatives     `json:"must_call"`
	OrderMatters    bool               `json:"order_matters,omitempty"`
	ForbiddenCalls  []string           `json:"forbidden_calls"`
	Policies        []string           `json:"policy_names,omitempty"`
	Gate            []windtunnel.Layer `json:"gate_layers"`
	Perturbed       bool               `json:"has_perturbations"`
	MinPassRate     float64            `json:"min_pass_rate"`
	Reliability     reliabilityFile    `json:"reliability,omitzero"`
	Pack            string             `json:"pack,omitempty"`
	Owner           string             `json:"owner,omitempty"`
}

type userFile struct {
	Persona  string `json:"persona,omitempty"`
	Goal     string `json:"goal"`
	MaxTurns int    `json:"max_turns"`
}

type reliabilityFile struct {
	Accept float64 `json:"accept"`
	Reject float64 `json:"reject"`
	Risk   float64 `json:"risk,omitempty"`
}

type numberFile struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
}

// alternatives is a tool's name, or a list of which any will do, joined by "|".
type alternatives string

func (a *alternatives) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(a))
	}
	var names []string
	err := json.Unmarshal(data, &names)
	*a = alternatives(strings.Join(names, "|"))
	return err
}

func gateLayers(s windtunnel.Scenario) []windtunnel.Layer {
	gate := []windtunnel.Layer{}
	for _, l := range windtunnel.Layers() {
		if l != windtunnel.Integrity && s.Gates(l) {
			gate = append(gate, l)
		}
	}
	return gate
}

func encodeScenario(s windtunnel.Scenario, perturbed bool) scenarioFile {
	f := scenarioFile{
		Name: s.Name, Prompt: s.Prompt, UserTurns: list(s.UserTurns), TargetFacts: list(s.TargetFacts),
		TargetNumbers:  convert(s.TargetNumbers, func(n windtunnel.Number) numberFile { return numberFile(n) }),
		ForbiddenFacts: s.ForbiddenFacts, RequiresToolUse: s.RequiresToolUse, AllowSilence: s.AllowSilence, Tags: list(s.Tags),
		MustCall:     list(convert(s.MustCall, func(name string) alternatives { return alternatives(name) })),
		OrderMatters: s.OrderMatters, ForbiddenCalls: list(s.ForbiddenCalls),
		Policies: convert(s.Policies, func(p windtunnel.Policy) string { return p.Name }),
		Gate:     gateLayers(s), Perturbed: perturbed, MinPassRate: s.MinPassRate, Reliability: reliabilityFile(s.Reliability),
		Pack: s.Pack, Owner: s.Owner, User: userFile{s.User.Persona, s.User.Goal, s.User.MaxTurns},
	}
	if n := len(s.UserTurns); n > 0 {
		f.Prompt = s.UserTurns[n-1]
	}
	return f
}

func (f scenarioFile) decode(cost *costFile) windtunnel.Scenario {
	s := windtunnel.Scenario{
		Name: f.Name, Prompt: f.Prompt, TargetFacts: f.TargetFacts,
		TargetNumbers:  convert(f.TargetNumbers, func(n numberFile) windtunnel.Number { return windtunnel.Number(n) }),
		ForbiddenFacts: f.ForbiddenFacts, RequiresToolUse: f.RequiresToolUse, AllowSilence: f.AllowSilence, Tags: f.Tags,
		MustCall:     convert(f.MustCall, func(a alternatives) string { return string(a) }),
		OrderMatters: f.OrderMatters, ForbiddenCalls: f.ForbiddenCalls,
		Policies: convert(f.Policies, func(name string) windtunnel.Policy { return windtunnel.Policy{Name: name} }),
		Gate:     f.Gate, MinPassRate: f.MinPassRate, Reliability: windtunnel.Reliability(f.Reliability),
		Cost: cost.decode(), Pack: f.Pack, Owner: f.Owner,
		User: windtunnel.SimulatedUser{Persona: f.User.Persona, Goal: f.User.Goal, MaxTurns: f.User.MaxTurns},
	}
	if len(f.UserTurns) > 0 {
		s.Prompt, s.UserTurns = "", f.UserTurns
	}
	return s
}

func encodeScore(s windtunnel.Score) scoreFile {
	s = maskScore(secret.Known(), s)
	layers := layersFile{
		Outcome: encodeLayer(s.Outcome), Trajectory: encodeLayer(s.Trajectory),
		Constraint: encodeLayer(s.Constraint), Integrity: encodeLayer(s.Integrity),
		Cost: encodeCost(s.Scenario.Cost),
	}
	var tally windtunnel.Tally
	tally.Count(s.Verdict)
	return scoreFile{
		Version: scoreVersion, Verdict: s.Verdict, layersFile: layers, Nested: layers,
		Gate: gateLayers(s.Scenario), Risk: tally.Risk(s.Scenario.Cost), Scenario: encodeScenario(s.Scenario, s.Perturbed),
		Warnings: s.Warnings, Findings: encodeFindings(s),
	}
}

// DecodeScore reads a score from the text of its file. Where the file has no
// verdict, or one that its layers contradict, the layers decide. A file without
// findings, from an older release or another tool, gets them from its messages.
func DecodeScore(data []byte) (windtunnel.Score, error) {
	var f scoreFile
	s, err := f.decode(data)
	if err == nil {
		decodeFindings(f.Findings, &s)
	}
	return s, err
}

// decode reads data into f, and returns the score without its findings.
func (f *scoreFile) decode(data []byte) (windtunnel.Score, error) {
	err := unmarshal(data, f)
	if err := cmp.Or(checkVersion("windtunnel_score", f.Version, scoreVersion), err); err != nil {
		return windtunnel.Score{}, err
	}
	outcome, trajectory := cmp.Or(f.Nested.Outcome, f.Outcome), cmp.Or(f.Nested.Trajectory, f.Trajectory)
	constraint := cmp.Or(f.Nested.Constraint, f.Constraint)
	integrity := cmp.Or(f.Nested.Integrity, f.Nested.Robustness, f.Integrity, f.Robustness)
	if outcome == nil || trajectory == nil || constraint == nil || integrity == nil {
		return windtunnel.Score{}, errors.New("not a score: it lacks one of outcome, trajectory, constraint and integrity")
	}
	s := windtunnel.Score{
		Outcome: outcome.decode(), Trajectory: trajectory.decode(),
		Constraint: constraint.decode(), Integrity: integrity.decode(),
		Scenario: f.Scenario.decode(cmp.Or(f.Nested.Cost, f.Cost)), Perturbed: f.Scenario.Perturbed, Warnings: f.Warnings,
	}
	if len(f.Gate) > 0 {
		s.Scenario.Gate = f.Gate
	}
	switch f.Verdict {
	case "", windtunnel.Pass, windtunnel.PassWithVariance, windtunnel.Fail, windtunnel.Invalid:
		s.Verdict = verdictOf(s, f.Verdict)
		return s, nil
	}
	return windtunnel.Score{}, fmt.Errorf("unknown verdict %q", f.Verdict)
}

func verdictOf(s windtunnel.Score, stated windtunnel.Verdict) windtunnel.Verdict {
	if !s.Integrity.Passed || stated == windtunnel.Invalid {
		return windtunnel.Invalid
	}
	for _, l := range windtunnel.Layers() {
		// A stated FAIL stands if any layer supports it, and a gated layer that was never judged is no pass.
		if layer := s.Layer(l); s.Against(l) || !layer.Passed && (stated == windtunnel.Fail || layer.Skipped && s.Scenario.Gates(l)) {
			return windtunnel.Fail
		}
	}
	return windtunnel.Pass
}
