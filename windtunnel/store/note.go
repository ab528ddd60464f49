package store

import (
	"cmp"
	"errors"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const noteVersion = 1

// A noteFile stands for a batch that has not come to a sound end.
type noteFile struct {
	Version  int               `json:"windtunnel_batch"`
	Batch    batchFile         `json:"batch"`
	Agent    string            `json:"agent_id"`
	Label    string            `json:"variant_id"`
	Model    string            `json:"model"`
	Source   windtunnel.Source `json:"model_source"`
	Broken   string            `json:"broken,omitempty"`
	Stopped  bool              `json:"stopped,omitempty"`
	Scenario scenarioFile      `json:"scenario"`
	Cost     *costFile         `json:"failure_cost"`
}

func encodeNote(b windtunnel.Batch) noteFile {
	b = maskBatch(secret.Known(), b)
	return noteFile{
		Version: noteVersion, Batch: encodeBatch(b.BatchRef), Agent: b.Agent, Label: b.Label, Model: cmp.Or(b.Model, unknown),
		Source: b.Source, Broken: b.Broken, Stopped: b.Stopped,
		Scenario: encodeScenario(b.Scenario, len(b.Scenario.Perturbations) > 0), Cost: encodeCost(b.Scenario.Cost),
	}
}

func decodeNote(data []byte) (Batch, error) {
	var f noteFile
	err := unmarshal(data, &f)
	if err := cmp.Or(checkVersion("windtunnel_batch", f.Version, noteVersion), err); err != nil {
		return Batch{}, err
	}
	if f.Batch.ID == "" {
		return Batch{}, errors.New("not a note of a batch: it lacks batch.id")
	}
	return Batch{
		BatchRef: windtunnel.BatchRef(f.Batch), Perturbed: f.Scenario.Perturbed,
		Broken:   cmp.Or(whyBroken(f.Broken, f.Stopped), "incomplete: the batch was killed, or is still running"),
		Stopped:  f.Stopped || f.Broken == "",
		Scenario: f.Scenario.decode(f.Cost), Agent: f.Agent, Label: f.Label, Model: known(f.Model), Source: f.Source,
	}, nil
}

// whyBroken gives a reason also to a batch that ended with no fault but trials that were left out.
func whyBroken(broken string, stopped bool) string {
	if broken == "" && stopped {
		return "incomplete: trials were left out"
	}
	return broken
}
