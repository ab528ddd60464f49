package windtunnel

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Fingerprint returns a short text that is the same for trials of a scenario that went wrong in
// the same way, and empty for one in which no check failed. They failed the same checks for the
// same reasons, at calls with the same arguments. Answers that lack the same fact may be worded
// differently. It is not meant to be stored: a release may change it.
func (t Trial) Fingerprint() string {
	var parts []string
	attempts := t.Trace.Attempts("")
	for _, layer := range Layers() {
		score := t.Score.Layer(layer)
		if !score.Failed() {
			continue
		}
		if len(score.Findings) == 0 {
			parts = append(parts, fmt.Sprintf("%q", []string{string(layer), score.Detail}))
		}
		for _, f := range score.Findings {
			check := []string{string(layer), string(f.Kind), f.Policy, f.Want, fmt.Sprint(f.Turn), f.reason()}
			if f.Kind == KindState { // the check may not see all that was done wrong
				f.Calls = slices.Concat(f.Calls, writesAmong(attempts))
			}
			parts = append(parts, fmt.Sprintf("%q", slices.Concat(check, distinctCalls(attempts, f.Calls))))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(parts), "")))
	return hex.EncodeToString(sum[:8])
}

// incidental matches what differs each time in the text of one error.
var incidental = regexp.MustCompile(strings.Join([]string{
	`(?:\d+(?:\.\d+){3}|localhost|\[::1\]):\d+`,               // an address with its port
	`\b\d+(?:\.\d+)?[mµn]?s\b`,                                // a duration
	`\d\d:\d\d:\d\d(?:\.\d+)?`,                                // a time of day
	`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`, // a UUID
	`[[:xdigit:]]{20,}|\breq_\w{16,}`,                         // a hash, or the id of a request
}, "|"))

// reason returns what tells one failure of a check from another, beyond the calls that it names.
func (f Finding) reason() string {
	switch {
	case f.Want == "": // only its words say what was checked
	case f.Kind == KindRequiredFact || f.Kind == KindBudget:
		return ""
	case f.Kind == KindState:
		return f.Got + incidental.ReplaceAllString(f.Detail, "")
	case len(f.Calls) > 0 && f.Kind != KindCustom && f.Kind != KindSource: // its words number the calls, and quote their results
		return ""
	}
	return incidental.ReplaceAllString(f.Detail, "")
}

// writesAmong returns the indexes of the attempts that may have changed something.
func writesAmong(attempts []Call) (indexes []int) {
	for i, c := range attempts {
		if c.TookEffect && c.Effect != EffectRead {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// distinctCalls describes each of some attempts by its tool, its arguments and its outcome, without repeats.
func distinctCalls(attempts []Call, indexes []int) (calls []string) {
	for _, i := range indexes {
		if i < 0 || i >= len(attempts) { // a saved score may be of another trace
			continue
		}
		c := attempts[i]
		args, err := exactjson.Canonical(c.Args)
		if err != nil {
			args = c.Args
		}
		calls = append(calls, fmt.Sprint(c.Tool, string(args), c.IsError, c.Rejected, c.Witnessed))
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}
