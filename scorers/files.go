package scorers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// FileChanged passes if the agent added, modified or removed a file that fits the glob, in a scenario that has Files.
//
// A glob is a path from the work folder, with forward slashes and the marks of [path.Match].
// In it ** stands for any number of folders, and a folder stands for all files under it.
func FileChanged(glob string) windtunnel.Scorer {
	return overChanges("FileChanged", []string{glob}, func(fitting, others []string) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindState, "a change of %q", glob)
		if len(fitting) == 0 {
			return f.got(listed(others, ", ")).fail("no file that fits %q was changed; %s", glob, describeChanges(others))
		}
		return f.got(listed(fitting, ", ")).pass("%s", describeChanges(fitting))
	})
}

// OnlyFilesChanged passes if each file that the agent added, modified or removed fits one
// of the globs, which are as in [FileChanged]. With none, it must have changed nothing.
func OnlyFilesChanged(globs ...string) windtunnel.Scorer {
	return overChanges("OnlyFilesChanged", slices.Clone(globs), func(_, others []string) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindState, "no change outside %q", globs).got(listed(others, ", "))
		if len(others) > 0 {
			return f.fail("outside %q, %s", globs, describeChanges(others))
		}
		return f.pass("no file was changed outside %q", globs)
	})
}

// overChanges has decide judge the changes, which it describes as in `added "a.txt"`, by whether they fit a glob.
func overChanges(constructor string, globs []string, decide func(fitting, others []string) (windtunnel.Result, error)) windtunnel.Scorer {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil || blank(glob) || !fs.ValidPath(path.Clean(glob)) {
			return miswritten(constructor, fmt.Errorf("%q is no glob within the work folder", glob))
		}
	}
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		changes, err := t.FileChanges()
		if err != nil {
			return windtunnel.Result{}, err
		}
		var fitting, others []string
		add := func(how string, names []string) {
			for _, name := range names {
				into, parts := &others, strings.Split(name, "/")
				if slices.ContainsFunc(globs, func(glob string) bool { return fitsGlob(strings.Split(path.Clean(glob), "/"), parts) }) {
					into = &fitting
				}
				*into = append(*into, how+" "+display.Quote(name, 200))
			}
		}
		add("removed", changes.Removed)
		add("modified", changes.Modified)
		add("added", changes.Added)
		return decide(fitting, others)
	}
}

// fitsGlob reports whether a path, or a folder that it is in, fits a glob. Both are split at their slashes.
func fitsGlob(glob, name []string) bool {
	switch {
	case len(glob) == 0 || glob[0] == ".":
		return true
	case len(name) == 0:
		return false
	case glob[0] == "**":
		return fitsGlob(glob[1:], name) || fitsGlob(glob, name[1:])
	}
	fits, _ := path.Match(glob[0], name[0]) // the constructor has checked it
	return fits && fitsGlob(glob[1:], name[1:])
}

func describeChanges(changes []string) string {
	if len(changes) == 0 {
		return "the agent changed no file"
	}
	return "the agent " + listed(changes, ", ")
}

// FileContains passes if a file of the work folder holds text, letter for letter, when the trial
// is over. A file that is not there fails. Under [Not] that is an error, unless the agent removed it.
func FileContains(name, text string) windtunnel.Scorer {
	if text == "" {
		return miswritten("FileContains", errors.New("the text is empty"))
	}
	return overFile("FileContains", name, fmt.Sprintf("hold %q", text), func(data []byte) bool { return bytes.Contains(data, []byte(text)) })
}

// FileMatches is like [FileContains], for a regular expression.
func FileMatches(name, expression string) windtunnel.Scorer {
	re, err := regexp.Compile(expression)
	if err != nil {
		return miswritten("FileMatches", err)
	}
	return overFile("FileMatches", name, fmt.Sprintf("match %#q", expression), re.Match)
}

func overFile(constructor, name, must string, holds func([]byte) bool) windtunnel.Scorer {
	if name = path.Clean(name); !fs.ValidPath(name) || name == "." {
		return miswritten(constructor, fmt.Errorf("%q is no file within the work folder", name))
	}
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		f := wanting(windtunnel.KindState, "%q to %s", name, must)
		data, err := t.ReadFile(name)
		switch changes, _ := t.FileChanges(); { // ReadFile has reported any error
		case errors.Is(err, fs.ErrNotExist) && underNot(ctx) && !slices.Contains(changes.Removed, name):
			return undecided("there never was a file %q, so its name may be a slip; to forbid a new file use Not(FileChanged(…))", name)
		case errors.Is(err, fs.ErrNotExist):
			return f.fail("there is no file %q", name)
		case err != nil:
			return windtunnel.Result{}, err
		case !holds(data):
			return f.got(display.Cap(string(data), 500)).fail("%q does not %s; it is %s", name, must, display.Quote(string(data), 500))
		}
		return f.pass("%q does %s", name, must)
	}
}

// CommandSucceeds passes if a program exits with 0 in a copy of the work folder as the agent left it,
// as in CommandSucceeds("go", "test", "./..."). No shell reads the arguments. It has the test's
// environment, and may run what the agent wrote. A program that is not installed is an error.
//
// An agent can make tests pass by changing them, so join this with [OnlyFilesChanged].
func CommandSucceeds(name string, args ...string) windtunnel.Scorer {
	if blank(name) {
		return miswritten("CommandSucceeds", errors.New("the program's name is blank"))
	}
	args = slices.Concat([]string{name}, args)
	shown := display.Quote(strings.Join(args, " "), 200)
	return func(ctx context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		if err := ctx.Err(); err != nil {
			return windtunnel.Result{}, err
		}
		dir, err := disk.AgentFolder()
		if err != nil {
			return windtunnel.Result{}, err
		}
		defer disk.RemoveFolder(dir) //nolint:errcheck // no verdict depends on it
		if err := t.CopyFiles(dir); err != nil {
			return undecided("copying the work folder for %s: %w", shown, err)
		}
		var output machine.Tail
		err = machine.Command{Args: args, Dir: dir, Env: append(os.Environ(), "PWD="+dir), Stdout: &output, Stderr: &output}.Run(ctx)
		f := wanting(windtunnel.KindState, "%s to succeed", shown)
		_, exited := errors.AsType[*exec.ExitError](err)
		changes, _ := t.FileChanges() // CopyFiles has reported any error
		switch {
		case err == nil:
			return f.pass("%s succeeds in the work folder", shown)
		case exited || ctx.Err() == nil && slices.Contains(changes.Paths(), path.Clean(name)): // the agent may have broken the program itself
			return f.got(err.Error()).fail("%s fails in the work folder: %v%s", shown, err, output.Ending())
		case errors.Is(err, exec.ErrNotFound) && strings.Contains(name, " "):
			return undecided("running %s: %w; give the program and each argument as a string of its own", shown, err)
		}
		return undecided("running %s: %w%s", shown, err, output.Ending())
	}
}
