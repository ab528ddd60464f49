package display

import (
	"io"
	"strings"
)

// Inert returns a writer that passes text on to w, with nothing in it that a CI
// server would obey. It writes a character of each command as an escape of JSON,
// so JSON keeps its values.
//
// Azure Pipelines obeys "##vso[" and "##[", TeamCity "##teamcity[", and GitHub
// Actions "##[", wherever in a line they stand. GitHub also obeys "::" at the start
// of a line, after any white space.
func Inert(w io.Writer) io.Writer { return &inertWriter{w: w} }

// An inertWriter remembers how the line so far ends, since a command may arrive in parts.
type inertWriter struct {
	w      io.Writer
	begun  bool // the line has more than white space
	colon  bool // and that is one colon
	hashes int  // how many "#" the line ends in
	named  bool // it ends in "##" and letters
}

func (w *inertWriter) Write(p []byte) (int, error) {
	var escaped []byte
	done := 0
	for i, c := range p {
		opens := w.named || w.hashes >= 2
		switch {
		case c == '[' && opens:
			escaped, done = append(append(escaped, p[done:i]...), `\u005b`...), i+1
		case c == ':' && w.colon:
			escaped, done = append(append(escaped, p[done:i]...), `\u003a`...), i+1
		}
		w.named, w.colon = opens && 'a' <= c|0x20 && c|0x20 <= 'z', c == ':' && !w.begun
		// A byte beyond ASCII may be part of a space.
		w.begun = c != '\n' && c != '\r' && (w.begun || ' ' < c && c <= '~')
		if w.hashes++; c != '#' {
			w.hashes = 0
		}
	}
	if done == 0 {
		return w.w.Write(p)
	}
	if _, err := w.w.Write(append(escaped, p[done:]...)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// inert is [Inert] for a text.
func inert(s string) string {
	if !strings.Contains(s, "##") && !strings.Contains(s, "::") {
		return s
	}
	var b strings.Builder
	_, _ = io.WriteString(Inert(&b), s) // a builder takes everything
	return b.String()
}
