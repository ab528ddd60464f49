package windtunnel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel/internal/workdir"
)

// WorkFolder is the key in [Trace.Observations] of the [FileChanges] of a scenario that has Files.
const WorkFolder = "work_folder"

// FileChanges are what an agent did to its work folder. Paths are sorted, and have forward slashes.
type FileChanges struct {
	Added    []string `json:"added"`
	Modified []string `json:"modified"`
	Removed  []string `json:"removed"`
	// Text has the content of each added or modified file that is text of up to 1 MiB, up to 16 MiB in all.
	Text map[string]string `json:"text"`
	// Executable lists the added or modified files that can be run.
	Executable []string `json:"executable,omitempty"`
	// AddedFolders and RemovedFolders count as no change, but a scorer's copy of the files has them.
	AddedFolders   []string `json:"added_folders,omitempty"`
	RemovedFolders []string `json:"removed_folders,omitempty"`
	// Seed is a digest of the files that the folder began with.
	Seed string `json:"seed"`
}

// Paths returns the files that were added, modified or removed.
func (c FileChanges) Paths() []string { return slices.Concat(c.Added, c.Modified, c.Removed) }

// FileChanges returns what the agent did to its work folder. It is an error if the scenario had no Files.
func (t *Trace) FileChanges() (changes FileChanges, err error) {
	state, ok := t.Observations[WorkFolder]
	if !ok {
		return changes, errors.New("the trace has no work folder; set Scenario.Files")
	}
	if err := json.Unmarshal(state, &changes); err != nil {
		return changes, fmt.Errorf("reading the state of the work folder: %w", err)
	}
	return changes, nil
}

// ReadFile returns a file of the work folder as the agent left it, to a scorer.
// The error is [fs.ErrNotExist] if there is none.
func (t *Trace) ReadFile(name string) ([]byte, error) {
	changes, files, err := t.filesForScoring()
	switch text, kept := changes.Text[name]; {
	case err != nil:
		return nil, err
	case files.dir != "":
		return workdir.ReadFile(files.dir, name)
	case slices.Contains(changes.Removed, name):
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	case slices.Contains(changes.Paths(), name):
		return []byte(text), t.checkKept(name, text, kept)
	}
	for within := name; within != "." && fs.ValidPath(within); within = path.Dir(within) {
		// What a link leads to may have changed.
		if info, err := fs.Lstat(files.seed, within); err == nil && info.Mode()&fs.ModeSymlink != 0 || slices.Contains(changes.Paths(), within) {
			return nil, t.checkKept(within, "", false)
		}
	}
	return fs.ReadFile(files.seed, name)
}

// CopyFiles copies the work folder as the agent left it into an empty folder, for a scorer.
// With a saved trace it is an error if the agent changed a file that [FileChanges.Text] does not have.
func (t *Trace) CopyFiles(dir string) error {
	changes, files, err := t.filesForScoring()
	if err != nil {
		return err
	}
	if files.dir != "" {
		return workdir.Copy(dir, os.DirFS(files.dir))
	}
	for _, name := range slices.Concat(changes.Added, changes.Modified) {
		text, kept := changes.Text[name]
		if err := t.checkKept(name, text, kept); err != nil {
			return err
		}
	}
	if err := workdir.Copy(dir, files.seed); err != nil {
		return err
	}
	return workdir.Apply(dir, workdir.Changes(changes))
}

// trialFiles are where scorers find the files of a trial.
type trialFiles struct {
	seed fs.FS
	dir  string // the work folder itself, which is gone once the trial has its first score
}

func (t *Trace) filesForScoring() (FileChanges, trialFiles, error) {
	changes, err := t.FileChanges()
	switch {
	case err != nil:
		return changes, trialFiles{}, err
	case t.scoring == nil || t.scoring.files.seed == nil:
		return changes, trialFiles{}, errors.New("the files can be read only by a scorer of a scenario that has Files")
	}
	return changes, t.scoring.files, nil
}

// checkKept says why a trace does not have a changed file as it was, or returns nil.
func (t *Trace) checkKept(name, text string, kept bool) error {
	switch {
	case !kept:
		return fmt.Errorf("the trace does not keep the file %q, which is a link, too large or no text; run the agent again", name)
	case slices.Contains(t.Warnings, secret.MaskedState) && strings.Contains(text, secret.Placeholder):
		return fmt.Errorf("a credential is masked in the trace's copy of the file %q; run the agent again", name)
	}
	return nil
}

// hasOtherFiles reports whether a trace began with other files than the scenario's.
func hasOtherFiles(s Scenario, t *Trace) bool {
	if s.Files == nil {
		return false
	}
	changes, changesErr := t.FileChanges()
	seed, seedErr := workdir.List(s.Files)
	return changesErr != nil || seedErr != nil || changes.Seed != seed.Digest()
}

// changedFiles reports whether the agent did anything to its work folder.
func (t *Trace) changedFiles() bool {
	changes, _ := t.FileChanges() // without a work folder there are none
	return len(changes.Paths()) > 0
}
