package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const traceVersion = 1

type traceFile struct {
	Version      int                        `json:"windtunnel_trace"`
	RunID        string                     `json:"run_id"`
	Scenario     string                     `json:"scenario_id"`
	Agent        string                     `json:"agent_id"`
	Label        string                     `json:"variant_id"`
	Model        string                     `json:"model"`
	Quant        string                     `json:"quant"`
	Source       windtunnel.Source          `json:"model_source,omitempty"`
	Sampler      samplerFile                `json:"sampler"`
	Started      moment                     `json:"started_at"`
	Finished     moment                     `json:"finished_at"`
	Batch        batchFile                  `json:"batch,omitzero"`
	Trial        int                        `json:"trial,omitempty"`
	Seed         *uint64                    `json:"seed,omitempty"`
	Draw         int                        `json:"draw,omitempty"`
	Redo         bool                       `json:"redo,omitempty"`
	ForkOf       string                     `json:"fork_of,omitempty"`
	ForkAfter    int                        `json:"fork_after,omitempty"`
	Intercepted  bool                       `json:"intercepted,omitempty"`
	Failure      string                     `json:"agent_failure,omitempty"`
	FailureKind  windtunnel.FindingKind     `json:"agent_failure_kind,omitempty"`
	Broken       string                     `json:"broken,omitempty"`
	Connected    *bool                      `json:"connected"`
	Accounted    *bool                      `json:"accounted"`
	System       string                     `json:"system,omitempty"`
	Turns        []turnFile                 `json:"turns"`
	Calls        []witnessedFile            `json:"mcp_calls"`
	Exposures    []exposureFile             `json:"perturbations"`
	Observations map[string]json.RawMessage `json:"observations"`
	Bill         []chargeFile               `json:"bill,omitempty"`
	Tools        []toolFile                 `json:"tools"`
	Instructions string                     `json:"server_instructions,omitempty"`
	ToolsHash    *string                    `json:"tool_schema_hash"`
	Surface      json.RawMessage            `json:"surface"`
	Warnings     []string                   `json:"worker_warnings"`
	Masked       []string                   `json:"masked"`
}

type samplerFile struct {
	Temperature     *float64 `json:"temperature,omitempty"`
	TopP            *float64 `json:"top_p,omitempty"`
	MaxTokens       int      `json:"max_tokens,omitempty"`
	MaxSteps        int      `json:"max_steps,omitempty"`
	ReasoningEffort string   `json:"reasoning_effort,omitempty"`
}

type batchFile struct {
	ID         string    `json:"id"`
	Test       string    `json:"test,omitempty"`
	Started    time.Time `json:"started_at"`
	Planned    int       `json:"planned"`
	Narrowed   bool      `json:"narrowed,omitempty"`
	Invocation string    `json:"invocation,omitempty"`
}

func encodeBatch(b windtunnel.BatchRef) batchFile {
	b.Started = stamp(b.Started)
	return batchFile(b)
}

type exposureFile struct {
	Name     string                      `json:"name"`
	Kind     windtunnel.PerturbationKind `json:"kind"`
	Tool     string                      `json:"tool,omitempty"`
	Met      bool                        `json:"met"`
	Evidence string                      `json:"evidence"`
}

type toolFile struct {
	Name         string            `json:"name"`
	Server       string            `json:"server"`
	Effect       windtunnel.Effect `json:"effect,omitempty"`
	Idempotent   bool              `json:"idempotent,omitempty"`
	Routes       []string          `json:"routes,omitempty"`
	Description  string            `json:"description,omitempty"`
	InputSchema  json.RawMessage   `json:"input_schema,omitempty"`
	ResultSchema json.RawMessage   `json:"result_schema,omitempty"`
}

func convert[From, To any](from []From, f func(From) To) []To {
	if len(from) == 0 {
		return nil
	}
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = f(v)
	}
	return to
}

func encodeTrace(t *windtunnel.Trace) traceFile {
	f := traceFile{
		Version: traceVersion, RunID: t.RunID, Scenario: t.Scenario, Agent: t.Agent, Label: t.Label,
		Model: cmp.Or(t.Config.Model, unknown), Quant: cmp.Or(t.Quant, unknown), Source: t.Source,
		Sampler: samplerFile{t.Config.Temperature, t.Config.TopP, t.Config.MaxTokens, t.Config.MaxSteps, t.Config.ReasoningEffort},
		Started: moment{stamp(t.Started)}, Finished: moment{stamp(t.Finished)}, Batch: encodeBatch(t.Batch), Trial: t.Trial,
		Seed: t.Seed, Draw: t.Draw, Redo: t.Redo, ForkOf: t.ForkOf, ForkAfter: t.ForkAfter,
		Intercepted: t.Intercepted, Failure: t.Failure, FailureKind: t.FailureKind,
		Broken: t.Broken, Connected: &t.Connected, Accounted: &t.Accounted, System: t.Config.System,
		Turns:        list(convert(t.Turns, encodeTurn)),
		Calls:        list(convert(t.Witnessed, encodeWitnessed)),
		Exposures:    list(convert(t.Exposures, func(e windtunnel.Exposure) exposureFile { return exposureFile(e) })),
		Observations: map[string]json.RawMessage{},
		Bill:         convert(t.Bill, encodeCharge),
		Warnings:     list(t.Warnings),
		Instructions: t.Instructions,
		Tools: list(convert(t.Tools, func(t windtunnel.Tool) toolFile {
			return toolFile{t.Name, t.Server, t.Effect, t.Idempotent, t.Routes, t.Description, storable(t.InputSchema), storable(t.ResultSchema)}
		})),
	}
	for name, v := range t.Observations {
		f.Observations[name] = storable(v)
	}
	hash := sha256.New()
	for _, tool := range t.Tools {
		fmt.Fprintf(hash, "%s\x00%s\x00%s\x00", tool.Name, tool.Description, []byte(tool.InputSchema))
	}
	f.ToolsHash = new(fmt.Sprintf("sha256:%x", hash.Sum(nil)))
	maskTrace(secret.Known(), &f)
	return f
}

// DecodeTrace reads a trace from the text of its file.
func DecodeTrace(data []byte) (*windtunnel.Trace, error) {
	var f traceFile
	err := unmarshal(data, &f)
	if err := checkTrace(f.Version, f.RunID, f.Scenario, err); err != nil {
		return nil, err
	}
	t := &windtunnel.Trace{
		RunID: f.RunID, Scenario: f.Scenario, Agent: f.Agent, Label: f.Label, Quant: known(f.Quant),
		Config: windtunnel.Config{
			Model: known(f.Model), System: f.System,
			Temperature: f.Sampler.Temperature, TopP: f.Sampler.TopP, MaxTokens: f.Sampler.MaxTokens, MaxSteps: f.Sampler.MaxSteps,
			ReasoningEffort: f.Sampler.ReasoningEffort,
		},
		Source: cmp.Or(f.Source, windtunnel.Live), Batch: windtunnel.BatchRef(f.Batch), Trial: f.Trial,
		Seed: f.Seed, Draw: f.Draw, Redo: f.Redo, ForkOf: f.ForkOf, ForkAfter: f.ForkAfter, Intercepted: f.Intercepted,
		Started: f.Started.Time, Finished: f.Finished.Time, Broken: f.Broken, Warnings: append(f.Warnings, f.maskedParts()...),
		Failure: f.Failure, FailureKind: cmp.Or(f.FailureKind, recoverFailureKind(f.Failure)),
		Observations: f.Observations,
		Bill:         f.bill(),
		Instructions: f.Instructions,
		Witnessed:    convert(f.Calls, decodeWitnessed),
		Exposures:    convert(f.Exposures, func(e exposureFile) windtunnel.Exposure { return windtunnel.Exposure(e) }),
		Tools: convert(f.Tools, func(t toolFile) windtunnel.Tool {
			return windtunnel.Tool{
				Name: t.Name, Server: t.Server, Effect: t.Effect, Idempotent: t.Idempotent, Routes: t.Routes, Description: t.Description,
				InputSchema: compact(t.InputSchema), ResultSchema: compact(t.ResultSchema),
			}
		}),
	}
	for name, v := range t.Observations {
		t.Observations[name] = compact(v)
	}
	for _, turn := range f.Turns {
		t.Turns = append(t.Turns, decodeTurn(turn, f.Accounted == nil)...)
	}
	if f.Accounted == nil { // in our own files, results pair as they did in the live trial
		pairByPosition(t.Turns)
	}
	// Files of other tools say neither: their turns are an account, and only a call shows a connection.
	t.Accounted = f.Accounted == nil || *f.Accounted
	taken := slices.ContainsFunc(t.Witnessed, func(c windtunnel.Call) bool { return c.Server != "" || !c.Rejected })
	t.Connected = taken || f.Connected != nil && *f.Connected
	if i := slices.IndexFunc(t.Warnings, func(w string) bool { return strings.HasPrefix(w, "mcp_evidence: unavailable") }); i >= 0 {
		t.Broken = cmp.Or(t.Broken, "the servers' log was lost ("+t.Warnings[i]+")")
	}
	return t, nil
}

// checkTrace returns the most telling reason why a file cannot be read as a trace.
func checkTrace(version int, runID, scenario string, decoding error) error {
	err := cmp.Or(checkVersion("windtunnel_trace", version, traceVersion), decoding)
	if err == nil && (runID == "" || scenario == "") {
		return errors.New("not a trace: it lacks run_id or scenario_id")
	}
	return err
}

func known(name string) string {
	if name == unknown {
		return ""
	}
	return name
}
