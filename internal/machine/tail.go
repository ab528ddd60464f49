package machine

import (
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// shownOutput is how much of the end of a process's output a message shows.
const shownOutput = 2000

// A Tail keeps the end of what a process writes, however much that is. Both its streams may write to one.
type Tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	const keep = 64 << 10 // far more than is shown, so that no credential in that has been cut
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept = append(t.kept, p...); len(t.kept) > 2*keep {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-keep:]...)
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}

// Ending is [EndingOf] for what has been written so far.
func (t *Tail) Ending() string { return EndingOf("its output", t.String()) }

// EndingOf returns the end of a named stream, masked, to be added to a message. It starts on
// a new line, because a summary shows only a message's first line.
func EndingOf(name, text string) string {
	text = strings.TrimSpace(secret.Mask(strings.ToValidUTF8(text, "\uFFFD")))
	if text == "" {
		return "; " + name + " is empty"
	}
	if len(text) > shownOutput {
		text = "…" + strings.ToValidUTF8(text[len(text)-shownOutput:], "")
	}
	return "\n" + name + " ends:\n" + text
}
