package display

import (
	"crypto/rand"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// nameMark stands on both sides of a name. No agent can write it, since it is never shown.
var nameMark = rand.Text()

// Name marks a part of a message as a name, a path or a command of ours, which
// must stay usable even if a variable such as PARTITION_KEY holds a word of it. The
// message must then go through [Cap], [Line] or [Block] once, which removes the marks.
func Name(s string) string { return nameMark + s + nameMark }

// mask returns s without credentials, and without the marks of [Name].
func mask(s string) string {
	secrets := secret.Known()
	if !strings.Contains(s, nameMark) {
		return secrets.Mask(s)
	}
	parts := strings.Split(s, nameMark)
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = secrets.Mask(part)
		} else {
			parts[i] = secrets.MaskName(part)
		}
	}
	return strings.Join(parts, "")
}
