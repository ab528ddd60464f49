package universe

import (
	"fmt"

	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// Lint warns of what is valid, and still unlikely to be meant.
func (u *Universe) Lint() []jsonview.Fault {
	var warnings []jsonview.Fault
	warn := func(path, format string, args ...any) {
		warnings = append(warnings, jsonview.Fault{Path: path, Message: fmt.Sprintf(format, args...)})
	}
	x := NewIndex(u)
	for i, t := range u.Tools {
		if _, err := schema.Compile(t.InputSchema); err != nil {
			warn(fmt.Sprintf("$.tools[%d].input_schema", i), "arguments will go unchecked: %s", jsonview.Shown(err.Error()))
		}
		if indexed := x.tools[t.Name]; len(t.Keys) > 0 && len(indexed.all) > 0 && len(indexed.keyed) == 0 {
			warn("$.matching.arg_keys"+jsonview.PathStep(t.Name), "no recording has all of these arguments")
		}
	}
	for i, r := range u.Recordings {
		t := x.tools[r.Tool]
		if first := t.exact[canonical(r.Args)][0]; t.Mode != Sequence && first != i && !sameResult(u.Recordings[first], r) {
			warn(fmt.Sprintf("$.recordings[%d]", i), `never served, since $.recordings[%d] has the same arguments; "mode": "sequence" serves them in turn`, first)
		}
		for field, raw := range [][]byte{r.Args, r.Result} {
			if kind := secret.FindJSON(raw); kind != "" {
				warn(fmt.Sprintf("$.recordings[%d].%s", i, [...]string{"args", "result"}[field]), "a value looks like a credential (%s)", kind)
			}
		}
	}
	return warnings
}
