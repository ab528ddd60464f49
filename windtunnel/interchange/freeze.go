package interchange

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// FreezeOptions adjust [Freeze].
type FreezeOptions struct {
	ReadOptions
	// Force overwrites the file if it exists.
	Force bool
	// Redact masks what these match, besides whatever looks like a credential.
	Redact []*regexp.Regexp
}

// Freeze writes the tools and calls of a trace file as a universe, for
// mockmcp.Recorded to serve. Of a run that a test saved it takes what
// mockmcp.Freeze does, and of any other trace what [Import] puts in its fixture.
func Freeze(trace, out string, o FreezeOptions) (Imported, error) {
	e, err := Read(trace, o.ReadOptions)
	if err != nil {
		return Imported{}, err
	}
	if _, err := os.Lstat(out); !o.Force && !errors.Is(err, fs.ErrNotExist) {
		return Imported{}, fmt.Errorf("%s exists; choose another name, or overwrite it with --force", out)
	}
	masker := &secret.Masker{Patterns: o.Redact}
	var u *universe.Universe
	var notes []string
	if run := savedRun(trace, e); run != nil {
		var leftOut int
		if u, leftOut = universe.FromTrace(run, masker); leftOut > 0 {
			notes = append(notes, fmt.Sprintf("left out %d of the calls, which were rejected, perturbed or answered by a miss policy", leftOut))
		}
	} else if u = newDraft(e, "", masker).Fixture; len(e.WitnessedCalls) == 0 {
		notes = append(notes, "the trace has no witnessed calls, so the recordings are from the agent's account")
	}
	if err := u.Save(out); err != nil {
		return Imported{}, err
	}
	return Imported{Files: []string{out}, Notes: append(notes, fixtureNotes(u, masker.Changed)...)}, nil
}

// savedRun returns the run that e was read from, with the evidence that an
// envelope lacks, or nil if the file is anything but one saved run.
func savedRun(path string, e *Envelope) *windtunnel.Trace {
	if e.Source.Format != savedRunFormat {
		return nil
	}
	run, err := store.LoadTrace(path)
	if err != nil || len(run.Witnessed) == 0 {
		return nil
	}
	return run
}

// fixtureNotes says what building u inferred and masked.
func fixtureNotes(u *universe.Universe, masked int) []string {
	var notes []string
	for _, t := range u.Tools {
		if t.Inferred {
			notes = append(notes, fmt.Sprintf("the input schema of %s is inferred from the recorded arguments", shown(t.Name)))
		}
		if t.Mode == universe.Sequence {
			notes = append(notes, fmt.Sprintf("%s gave a repeated call different results, so it is in sequence mode", shown(t.Name)))
		}
	}
	notes = capped(notes, func(n int) string { return fmt.Sprintf("and %d more notes on tools", n) })
	if masked > 0 {
		notes = append(notes, fmt.Sprintf("masked something in %d of the texts and values", masked))
	}
	return notes
}
