package mockmcp

import (
	"errors"
	"regexp"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Freeze writes a trial's tools and witnessed calls to path, as a universe for
// [Recorded] to serve. It replaces the file. Calls that were rejected, perturbed
// or answered by a miss policy are left out, since no tool gave those results.
// Whatever looks like a credential or matches a pattern is masked.
func Freeze(path string, trace *windtunnel.Trace, redact ...*regexp.Regexp) error {
	if trace == nil {
		return errors.New("there is no trace to freeze")
	}
	u, _ := universe.FromTrace(trace, &secret.Masker{Patterns: redact})
	return u.Save(path)
}
