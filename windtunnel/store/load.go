package store

import (
	"fmt"
	"unsafe"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Load reads the trace at path, and the score beside it.
func Load(path string) (windtunnel.Trial, error) {
	trace, err := LoadTrace(path)
	if err != nil {
		return windtunnel.Trial{}, err
	}
	score, err := LoadScore(path)
	if err != nil {
		return windtunnel.Trial{}, err
	}
	return windtunnel.Trial{Trace: trace, Score: score, Path: path}, nil
}

// Load reads the batch's trials whole, as [windtunnel.Options.Redo] needs them.
func (b Batch) Load() (windtunnel.Batch, error) {
	whole := windtunnel.Batch{
		BatchRef: b.BatchRef, Tally: b.Tally, Verdict: b.Verdict, Broken: b.Broken, Stopped: b.Stopped,
		Scenario: b.Scenario, Agent: b.Agent, Label: b.Label, Model: b.Model, Source: b.Source,
	}
	for _, s := range b.Trials {
		trial, err := Load(s.Path)
		if err != nil {
			return windtunnel.Batch{}, err
		}
		whole.Trials = append(whole.Trials, trial)
	}
	return whole, nil
}

// LoadTrace reads a trace alone.
func LoadTrace(path string) (*windtunnel.Trace, error) { return load(path, DecodeTrace) }

// LoadScore reads the score beside the trace at tracePath.
func LoadScore(tracePath string) (windtunnel.Score, error) {
	return load(scorePath(tracePath), DecodeScore)
}

// load decodes a file without copying its text, so decode must not write to what it is given.
func load[T any](path string, decode func([]byte) (T, error)) (v T, err error) {
	text, err := disk.ReadPlainText(path)
	if err != nil {
		return v, err
	}
	if v, err = decode(unsafe.Slice(unsafe.StringData(text), len(text))); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return v, err
}
