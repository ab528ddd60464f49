package store

import (
	"encoding/json"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type findingFile struct {
	Kind   windtunnel.FindingKind `json:"kind"`
	Passed bool                   `json:"passed"`
	Detail string                 `json:"detail"`
	Want   string                 `json:"want,omitempty"`
	Got    string                 `json:"got,omitempty"`
	Calls  []int                  `json:"calls,omitempty"`
	Quotes []string               `json:"quotes,omitempty"`
	Turn   int                    `json:"turn,omitempty"`
	Policy string                 `json:"policy,omitempty"`
	Parts  []windtunnel.Finding   `json:"-"` // a score has none

	Alternatives bool `json:"-"`
}

func encodeFindings(s windtunnel.Score) json.RawMessage {
	files := map[windtunnel.Layer][]findingFile{}
	for _, l := range layers {
		files[l] = list(convert(s.Layer(l).Findings, func(f windtunnel.Finding) findingFile { return findingFile(f) }))
	}
	raw, _ := exactjson.Marshal(files) // it holds only text, numbers and flags
	return raw
}

// decodeFindings gives each layer of s its findings: those in the file, or else those of its messages.
func decodeFindings(raw json.RawMessage, s *windtunnel.Score) {
	var files map[windtunnel.Layer][]findingFile
	if unmarshal(raw, &files) != nil { // there are none, or another tool uses the name for something else
		files = nil
	}
	for i, layer := range []*windtunnel.LayerScore{&s.Outcome, &s.Trajectory, &s.Constraint, &s.Integrity} {
		layer.Findings = convert(files[layers[i]], func(f findingFile) windtunnel.Finding { return windtunnel.Finding(f) })
		if layer.Findings == nil && (files == nil || layer.Failed()) {
			layer.Findings = recoverFindings(layers[i], *layer)
		}
	}
}
