package store

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/windtunnel/windtunnel/internal/textfile"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Listing has the paths of what a runs folder holds, at any depth.
type Listing struct {
	Traces     []string // for [Load]
	Unfinished []string // for [LoadUnfinished]
	Ledgers    []string // for [LoadLedger]
}

// List finds the saved runs under dir, less those of self-tests.
func List(dir string) (Listing, error) {
	var l Listing
	root := dir + string(filepath.Separator) // so that a link to the folder is followed
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch name := d.Name(); {
		case d.IsDir():
			if name == selfTestDir && path != root {
				return filepath.SkipDir
			}
		case name == ledgerName:
			l.Ledgers = append(l.Ledgers, path)
		case strings.HasSuffix(name, noteSuffix):
			l.Unfinished = append(l.Unfinished, path)
		case isTrace(name):
			l.Traces = append(l.Traces, path)
		}
		return nil
	})
	return l, err
}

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

// LoadTrace reads a trace alone.
func LoadTrace(path string) (*windtunnel.Trace, error) { return load(path, DecodeTrace) }

// LoadScore reads the score beside the trace at tracePath.
func LoadScore(tracePath string) (windtunnel.Score, error) {
	return load(scorePath(tracePath), DecodeScore)
}

// LoadUnfinished reads the note of a batch that was killed, stopped or spoilt,
// or is still running. The batch is INVALID, says why in Broken, and has no trials.
func LoadUnfinished(path string) (windtunnel.Batch, error) { return load(path, decodeNote) }

func load[T any](path string, decode func([]byte) (T, error)) (v T, err error) {
	text, err := textfile.ReadBytes(path)
	if err != nil {
		return v, err
	}
	if v, err = decode(text); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return v, err
}
