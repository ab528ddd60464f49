package store

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Summary is what counting needs of a saved trial. [Load] reads the rest.
type Summary struct {
	Path, RunID string
	Trial       int // its number in its batch, or 0 if the file does not say
	Started     time.Time
	Verdict     windtunnel.Verdict
	Usage       windtunnel.Usage
	Latency     time.Duration
	// Redo says that the trial ran later, in place of one that was INVALID or never ran.
	Redo bool

	judged, passed [4]bool          // in the order of the layers
	bill           *windtunnel.Bill // a pointer, so that summaries can be compared with ==
}

// Bill returns what live models were asked in the trial.
func (s Summary) Bill() windtunnel.Bill {
	if s.bill == nil {
		return nil
	}
	return *s.bill
}

func (s *Summary) setBill(bill windtunnel.Bill) {
	if len(bill) > 0 {
		s.bill = &bill
	}
}

func (s *Summary) setScore(score windtunnel.Score) {
	s.Verdict = score.Verdict
	for i, l := range layers {
		layer := score.Layer(l)
		s.judged[i], s.passed[i] = !layer.Skipped, !layer.Skipped && layer.Passed
	}
}

// Layer reports whether a layer passed, and whether it could be judged at all.
func (s Summary) Layer(l windtunnel.Layer) (passed, judged bool) {
	i := slices.Index(layers, l)
	return i >= 0 && s.passed[i], i >= 0 && s.judged[i]
}

var layers = windtunnel.Layers()

// summaryOf returns a trial as its files would give it.
func summaryOf(secrets secret.Set, trial windtunnel.Trial) Summary {
	t := trial.Trace
	s := Summary{Path: trial.Path, RunID: t.RunID, Trial: t.Trial, Started: stamp(t.Started), Usage: t.Usage(), Redo: t.Redo}
	for _, turn := range t.Turns {
		s.Latency += fromMillis(millis(turn.Latency))
	}
	s.setBill(convert(t.Bill, func(c windtunnel.Charge) windtunnel.Charge {
		c.Model = secrets.MaskName(c.Model)
		return c
	}))
	s.setScore(trial.Score)
	return s
}

// A traceHead is a [traceFile] without its texts.
type traceHead struct {
	Version  int               `json:"windtunnel_trace"`
	RunID    string            `json:"run_id"`
	Scenario string            `json:"scenario_id"`
	Agent    string            `json:"agent_id"`
	Label    string            `json:"variant_id"`
	Model    string            `json:"model"`
	Source   windtunnel.Source `json:"model_source"`
	Started  moment            `json:"started_at"`
	Batch    batchFile         `json:"batch"`
	Trial    int               `json:"trial"`
	Redo     bool              `json:"redo"`
	Bill     []chargeFile      `json:"bill"`
	Broken   string            `json:"broken"`
	Turns    []turnHead        `json:"turns"`
}

type turnHead struct {
	Role    string    `json:"role"`
	Latency float64   `json:"latency_ms"`
	Usage   usageFile `json:"usage"`
}

func decodeHead(data []byte) (traceHead, error) {
	var h traceHead
	err := unmarshal(data, &h)
	return h, checkTrace(h.Version, h.RunID, h.Scenario, err)
}

// lastScores holds the score that each processor decoded last. A score has no id and no
// time in it, so those of a batch's passing trials are often the same to the byte.
var lastScores = sync.Pool{New: func() any { return new(decodedScore) }}

type decodedScore struct {
	data  []byte
	score windtunnel.Score
}

// decodeScoreHead returns a score without its findings. Its lists may be shared with other scores.
func decodeScoreHead(data []byte) (windtunnel.Score, error) {
	last := lastScores.Get().(*decodedScore)
	defer lastScores.Put(last)
	if last.data == nil || !bytes.Equal(last.data, data) {
		score, err := new(scoreFile).decode(data)
		if err != nil {
			return score, err
		}
		*last = decodedScore{data, score}
	}
	return last.score, nil
}

// summarise returns a batch of the one trial at path. If only the score cannot
// be read, the batch comes with the error, and has the trace in Unscored.
func summarise(path string) (*Batch, error) {
	h, err := load(path, decodeHead)
	if err != nil {
		return nil, err
	}
	b := &Batch{
		BatchRef: windtunnel.BatchRef(h.Batch), Label: h.Label, Agent: h.Agent, Model: known(h.Model),
		Source: cmp.Or(h.Source, windtunnel.Live),
	}
	if b.Started.IsZero() {
		b.Started = h.Started.Time
	}
	s := Summary{Path: path, RunID: h.RunID, Trial: h.Trial, Started: h.Started.Time, Redo: h.Redo}
	s.setBill(h.bill())
	for _, turn := range h.Turns {
		s.Latency += fromMillis(turn.Latency)
		if turn.Role == "assistant" {
			s.Usage = s.Usage.Add(windtunnel.Usage(turn.Usage))
		}
	}
	score, err := load(scorePath(path), decodeScoreHead)
	b.Scenario, b.Perturbed = score.Scenario, score.Perturbed
	b.Scenario.Name = h.Scenario
	if err != nil {
		b.Unscored = []Summary{s}
		return b, err
	}
	s.setScore(score)
	b.Trials = []Summary{s}
	return b, nil
}
