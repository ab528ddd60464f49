package store

import (
	"encoding/json"
	"fmt"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type findingFile struct {
	Layer  windtunnel.Layer       `json:"layer"`
	Kind   windtunnel.FindingKind `json:"kind"`
	Passed bool                   `json:"passed"`
	Policy string                 `json:"policy,omitempty"`
	Detail string                 `json:"detail"`
	Want   string                 `json:"want,omitempty"`
	Got    string                 `json:"got,omitempty"`
	Calls  []int                  `json:"calls,omitempty"`
	Quotes []string               `json:"quotes,omitempty"`
	Turn   int                    `json:"turn,omitempty"`
}

// encodeFindings returns nil for a score that has none, such as one made by hand.
func encodeFindings(s windtunnel.Score) json.RawMessage {
	var files []findingFile
	for _, l := range layers {
		for _, f := range s.Layer(l).Findings {
			files = append(files, findingFile{l, f.Kind, f.Passed, f.Policy, f.Detail, f.Want, f.Got, f.Calls, f.Quotes, f.Turn})
		}
	}
	if files == nil {
		return nil
	}
	raw, _ := exactjson.Marshal(files) // it holds only text, numbers and flags
	return raw
}

// decodeFindings gives each layer of s its findings.
func decodeFindings(raw json.RawMessage, s *windtunnel.Score) error {
	byName := map[windtunnel.Layer]*windtunnel.LayerScore{
		windtunnel.Outcome: &s.Outcome, windtunnel.Trajectory: &s.Trajectory, windtunnel.Constraint: &s.Constraint, windtunnel.Integrity: &s.Integrity,
	}
	if len(raw) == 0 {
		for name, layer := range byName {
			layer.Findings = recoverFindings(name, *layer)
		}
		return nil
	}
	var files []findingFile
	if err := unmarshal(raw, &files); err != nil {
		return fmt.Errorf("reading the findings: %w", err)
	}
	for _, f := range files {
		if layer := byName[f.Layer]; layer != nil {
			layer.Findings = append(layer.Findings, windtunnel.Finding{
				Kind: f.Kind, Passed: f.Passed, Policy: f.Policy, Detail: f.Detail, Want: f.Want, Got: f.Got, Calls: f.Calls, Quotes: f.Quotes, Turn: f.Turn,
			})
		}
	}
	return nil
}
