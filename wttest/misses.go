package wttest

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// isMiss reports whether a call had no answer in a file that could be given one.
func isMiss(c windtunnel.Call) bool { return c.Divergence != nil && c.Divergence.File != "" }

// passedWithMiss reports whether a trial had a miss that no description of a failure shows.
func passedWithMiss(trial windtunnel.Trial) bool {
	return trial.Score.Verdict == windtunnel.Pass && slices.ContainsFunc(trial.Trace.Witnessed, isMiss)
}

// describeMisses gives, for each file that lacked an answer, what to add to it and the command that does so.
func describeMisses(trial windtunnel.Trial) (lines []string) {
	const mostShown = 5
	var files []string
	entries := map[string][]string{}
	for _, c := range trial.Trace.Witnessed {
		if !isMiss(c) {
			continue
		}
		file := c.Divergence.File
		if entries[file] == nil {
			files = append(files, file)
		}
		if len(entries[file]) == mostShown {
			continue
		}
		if entry := entryFor(c); !slices.Contains(entries[file], entry) {
			entries[file] = append(entries[file], entry)
		}
	}
	for _, file := range files {
		list := "recordings"
		if disk.IsYAML(file) {
			list = "replies"
		}
		lines = append(lines, fmt.Sprintf("missed: if a right agent may make such a call, add to the %s in %s:", list, display.Name(file)))
		lines = append(lines, entries[file]...)
		if trial.Trace.Seed != nil && disk.IsYAML(file) {
			lines = append(lines, "  with placeholders in place of this trial's generated values")
		}
		if trial.Path != "" {
			lines = append(lines, "add: "+display.Name("go tool wtgen add --trace "+display.ShellWord(disk.FromModule(trial.Path))+" --out "+display.ShellWord(file)))
		}
	}
	return lines
}

// entryFor returns the line that answers a missed call, once its result is written in.
func entryFor(c windtunnel.Call) string {
	args := exactjson.AppendCompact(nil, c.Args)
	entry := fmt.Sprintf(`{"tool_name": %s, "args": %s, "result": %q}`, exactjson.String(c.Tool), args, universe.Unwritten)
	if disk.IsYAML(c.Divergence.File) {
		entry = fmt.Sprintf(`- {when: %s, result: %q}   # of %s`, args, universe.Unwritten, c.Tool)
	}
	return "  " + display.Line(entry, 1000)
}
