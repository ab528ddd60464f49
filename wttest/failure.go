package wttest

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// maxListedCalls keeps a failure readable. The trace has all calls.
const maxListedCalls = 20

// describeFailure says what went wrong in a layer, what the agent did, and how
// to see more.
func describeFailure(trial windtunnel.Trial, layer windtunnel.Layer, cause, rerun string) string {
	result := trial.Score.Layer(layer)
	lines := []string{indented(result.Detail)}
	if layer == windtunnel.Integrity {
		lines[0] = "INVALID: " + lines[0]
	}
	lines = append(lines, listCalls(trial.Trace, result.Findings)...)
	if answer := trial.Trace.Answer(); answer != "" && (layer != windtunnel.Trajectory || len(lines) == 1) {
		lines = append(lines, "answer: "+display.Quote(answer, 600))
	}
	if cause != "" {
		lines = append(append(lines, "triage: "+cause), describeMisses(trial)...)
	}
	if trial.Path != "" {
		lines = append(lines, "trace: "+display.Name(disk.FromModule(trial.Path)))
	}
	return strings.Join(append(lines, "rerun: "+display.Name(rerun)), "\n")
}

// describeRepeat stands in for the description of a failure that an earlier trial has shown.
func describeRepeat(trial windtunnel.Trial, layer windtunnel.Layer, like *failureGroup) string {
	line := "the same as " + like.described
	if answer := trial.Trace.Answer(); layer == windtunnel.Outcome && answer != like.answer {
		line += ", with the answer " + display.Quote(answer, 120)
	}
	if layer == windtunnel.Integrity {
		line = "INVALID: " + line
	}
	if trial.Path != "" {
		line += "; trace: " + display.Name(disk.FromModule(trial.Path))
	}
	return line
}

// failedLayers has a line for each layer that found a fault, each after a line break.
func failedLayers(score windtunnel.Score) string {
	var lines strings.Builder
	for _, layer := range windtunnel.Layers() {
		if result := score.Layer(layer); score.Against(layer) {
			fmt.Fprintf(&lines, "\n%s: %s", layer, indented(result.Detail))
		} else if result.Failed() {
			fmt.Fprintf(&lines, "\n%s (outside the gate): %s", layer, indented(result.Detail))
		}
	}
	return lines.String()
}

// indented sets the later lines of a detail in, so that none can pass for one of ours.
func indented(detail string) string {
	return strings.ReplaceAll(display.Block(detail, 8000), "\n", "\n  ")
}

// listCalls numbers a trial's calls, and points at those that the findings name.
func listCalls(t *windtunnel.Trace, findings []windtunnel.Finding) []string {
	marks := map[int]string{}
	for _, f := range findings {
		for _, i := range f.Calls {
			marks[i] = cmp.Or(marks[i], display.Remark(f.Kind))
		}
	}
	var lines []string
	calls, listed := t.Attempts(""), 0
	for i, c := range calls {
		mark, isMarked := marks[i]
		if listed >= maxListedCalls && (!isMarked || listed >= maxListedCalls+5) {
			continue
		}
		line := fmt.Sprintf("%3d  %s", i+1, c)
		if isMarked {
			line += "   <- " + mark
		}
		lines, listed = append(lines, line), listed+1
		if c.ShownDiffers() {
			lines = append(lines, "     the model was shown: "+describeShown(c))
		}
	}
	if more := len(calls) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("     and %s in the trace", display.Plural(more, "more call")))
	}
	return lines
}

// describeShown quotes what the agent gave its model for a call's result. Where
// the two begin alike for longer than a line shows, it starts near the difference.
func describeShown(c windtunnel.Call) string {
	const limit, lead = 400, 40
	if c.Shown.Text == "" {
		return "nothing"
	}
	text, served := secret.Mask(c.Shown.Text), secret.Mask(exactjson.Text(c.Result)) // before a cut can split a credential
	same := display.CommonPrefix(text, served)
	if same < limit/2 {
		return display.Line(text, limit)
	}
	return fmt.Sprintf("(the same for %d bytes) …%s", same, display.Line(strings.ToValidUTF8(text[same-lead:], ""), limit))
}

// rerunLine returns the command that runs the named test alone and anew, from the module's root.
// It has the seed of the trace, which may be nil.
func rerunLine(test string, of *windtunnel.Trace) string {
	if of == nil || of.Seed == nil {
		return commandLine(test, nil)
	}
	return commandLine(test, []string{fmt.Sprintf("WT_SEED=%d", *of.Seed)})
}

// commandLine returns the command that runs the named test with this run's variables,
// but for the assignments in set, and without the variables that are named in unset.
func commandLine(test string, set []string, unset ...string) string {
	words := slices.Clone(set)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		replaced := slices.ContainsFunc(set, func(word string) bool { return strings.HasPrefix(word, name+"=") })
		if strings.HasPrefix(name, "WT_") && value != "" && name != "WT_REDO" && !replaced && !slices.Contains(unset, name) {
			words = append(words, assignment(name, value))
		}
	}
	slices.Sort(words)
	words = append(words, "go", "test")
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				words = append(words, "-tags", display.ShellWord(setting.Value))
			}
		}
	}
	levels := strings.Split(test, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(append(words, display.ShellWord(packagePath), "-run", display.ShellWord(strings.Join(levels, "/"))), " ")
}

// namingVariables hold names and paths, in which an ordinary word is no credential.
var namingVariables = []string{
	"WT_RUNTIME", "WT_MODEL", "WT_LABEL", "WT_RESCORE", "WT_SCENARIO", "WT_TAG", "WT_PACK", "WT_OWNER", "WT_RUNS_DIR", "WT_SYSTEM_PROMPT_FILE",
	"WT_PRICES", "WT_REDO", "WT_FORK", "WT_WHY",
}

// assignment sets a variable for the shell. If the value holds a credential, it
// takes the value from the reader's own environment, and stops if that has none.
func assignment(name, value string) string {
	masked := secret.Mask(value)
	if slices.Contains(namingVariables, name) {
		masked = secret.Known().MaskName(value)
	}
	if masked != value || name == "WT_CHAT_HEADERS" {
		return fmt.Sprintf(`%[1]s="${%[1]s:?}"`, name)
	}
	return name + "=" + display.ShellWord(value)
}
