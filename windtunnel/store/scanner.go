package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
)

// A Scanner is for reading runs folders again and again while they grow. It opens only
// the trials that are new or were scored anew. The zero value is ready, for one goroutine.
type Scanner struct {
	mu         sync.Mutex
	last, next map[string]knownTrial // by the trace's path
}

type knownTrial struct {
	part   Batch
	scored time.Time
}

// Scan returns what the function [Scan] would. A folder that is missing or empty is no error, since a run may yet fill it.
func (s *Scanner) Scan(dirs ...string) (Runs, error) {
	s.last, s.next = s.next, make(map[string]knownTrial, len(s.next))
	defer clear(s.last)
	var all disk.RunFiles
	for _, dir := range dirs {
		files, err := disk.ListRuns(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Runs{}, err
		}
		all.Add(files)
	}
	return scanFiles(all, s.summarise), nil
}

func (s *Scanner) summarise(path string) (*Batch, error) {
	info, err := os.Stat(scorePath(path))
	if err != nil {
		return summarise(path)
	}
	known, ok := s.last[path]
	if !ok || !known.scored.Equal(info.ModTime()) {
		part, err := summarise(path)
		if err != nil {
			return part, err
		}
		known = knownTrial{*part, info.ModTime()}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next[path] = known
	known.part.Trials = slices.Clone(known.part.Trials) // the scan adds to them, and sorts them
	return &known.part, nil
}
