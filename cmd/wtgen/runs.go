package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// sourceFlags are the flags of every command that reads saved runs.
type sourceFlags struct {
	dirs   []string
	all    bool
	prices windtunnel.Prices // those of WT_PRICES, if it is set
}

// newFolderFlags declares only the flag that names the folders.
func newFolderFlags(flags *flag.FlagSet) *sourceFlags {
	r := &sourceFlags{}
	flags.Func("runs", "a runs `DIR`; repeat it to merge shards (default WT_RUNS_DIR, or windtunnel/runs in the module)", func(dir string) error {
		r.dirs = append(r.dirs, dir)
		return nil
	})
	return r
}

func newSourceFlags(flags *flag.FlagSet) *sourceFlags {
	r := newFolderFlags(flags)
	flags.BoolVar(&r.all, "all", false, "pool all batches, and not only the latest of each scenario and label")
	return r
}

// prepare settles which folders to read, and loads the prices.
func (r *sourceFlags) prepare(args []string) (err error) {
	switch {
	case len(args) > 0:
		return usagef("unexpected argument %q; each folder needs its own --runs", args[0])
	case r.dirs == nil:
		if err := machine.CheckVariables(); err != nil {
			return usageError{err}
		}
		r.dirs = []string{disk.FromHere(store.DefaultDir())}
	}
	r.prices, err = store.DefaultPrices()
	return err
}

func (r *sourceFlags) priced(runs store.Runs) store.Runs {
	if r.prices == nil {
		return runs
	}
	return runs.Priced(r.prices)
}

// scan reads the runs that the flags name, and gives them the costs of WT_PRICES. It warns of files that it cannot read.
func (r *sourceFlags) scan(args []string, warnings io.Writer) (store.Runs, error) {
	if err := r.prepare(args); err != nil {
		return store.Runs{}, err
	}
	debug.SetGCPercent(200) // little of what is read stays in memory, so the default collects too often
	runs, err := store.Scan(r.dirs...)
	for _, problem := range runs.Unreadable {
		fmt.Fprintln(warnings, unreadableWarning(problem))
	}
	if runs = r.priced(runs); r.all {
		runs = runs.Pooled()
	}
	return runs, err
}

func unreadableWarning(problem error) string {
	return "WARN unreadable, and left out: " + display.Line(problem.Error(), 1000)
}

// runsFlags are the flags of a command that reads saved runs and writes a page about them.
type runsFlags struct {
	*sourceFlags
	format, out string
	formats     []string
}

func newRunsFlags(flags *flag.FlagSet, formats ...string) *runsFlags {
	r := &runsFlags{sourceFlags: newSourceFlags(flags), formats: formats}
	flags.StringVar(&r.format, "format", "", "the output's `FORMAT`: "+strings.Join(formats, ", ")+" (default by the ending of --out, else text)")
	flags.StringVar(&r.out, "out", "", "write to `FILE`, and not to standard output")
	return r
}

var formatByEnding = map[string]string{".html": "html", ".htm": "html", ".md": "markdown", ".json": "json", ".xml": "junit"}

// read checks the flags, and reads the runs that they name.
func (r *runsFlags) read(args []string, stderr io.Writer) (store.Runs, error) {
	r.format = cmp.Or(r.format, formatByEnding[strings.ToLower(filepath.Ext(r.out))], "text")
	if !slices.Contains(r.formats, r.format) {
		return store.Runs{}, usagef("there is no format %q; choose one of %s", r.format, strings.Join(r.formats, ", "))
	}
	if r.out == "" && r.format == "text" { // text on the terminal names the unreadable files itself
		stderr = io.Discard
	}
	return r.scan(args, stderr)
}

// write sends output to --out, whole or not at all, or else to stdout.
func (r *runsFlags) write(stdout io.Writer, write func(w io.Writer, format string) error) error {
	to := func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 64<<10)
		return cmp.Or(write(buffered, r.format), buffered.Flush())
	}
	if r.out == "" || r.out == "-" {
		return to(stdout)
	}
	return disk.Stream(r.out, to)
}
