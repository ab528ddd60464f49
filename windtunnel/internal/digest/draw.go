package digest

import "github.com/windtunnel/windtunnel/windtunnel"

// Generated reports whether a trial's scenario was built for it alone. A seed
// does not tell, since a trial of a fixed scenario may have been given one too.
func Generated(t *windtunnel.Trace) bool { return t.Draw > 0 && t.Seed != nil }

// SameDraw reports whether two trials of a scenario had the same facts. Only
// then do the arguments and the answer of one say what is right in the other.
func SameDraw(a, b *windtunnel.Trace) bool {
	if !Generated(a) || !Generated(b) {
		return Generated(a) == Generated(b)
	}
	return a.Draw == b.Draw && *a.Seed == *b.Seed
}
