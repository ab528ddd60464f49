package windtunnel

import (
	"fmt"
	"slices"
)

// evidenceAvailable is a warning that tells readers of a saved trace that the
// tools were witnessed, so an empty list of calls means that none was made.
const evidenceAvailable = "mcp_evidence: available"

// Warnings returns the warnings of all trials' traces and scores, each once. A
// warning changes no verdict. It starts with its code and a colon, as in "unserved_tool:".
func (b Batch) Warnings() []string {
	var all []string
	for _, trial := range b.Trials {
		all = addWarnings(addWarnings(all, trial.Score.Warnings...), trial.Trace.Warnings...)
	}
	return slices.DeleteFunc(all, func(w string) bool { return w == evidenceAvailable })
}

// warn adds a warning to the trace.
func (t *Trace) warn(format string, args ...any) {
	t.Warnings = addWarnings(t.Warnings, fmt.Sprintf(format, args...))
}

// addWarnings appends those warnings that the list does not have yet.
func addWarnings(list []string, warnings ...string) []string {
	for _, w := range warnings {
		if !slices.Contains(list, w) {
			list = append(list, w)
		}
	}
	return list
}
