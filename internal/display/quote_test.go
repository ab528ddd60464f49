package display_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
)

func TestQuoting(t *testing.T) {
	t.Setenv("SOME_API_KEY", "sk-fictional-key")
	for _, c := range []struct{ name, got, want string }{
		{"a key is masked before the cut", display.Cap("sk-fictional-key", 10), "[masked]"},
		{"a cut keeps characters whole", display.Cap("ééé", 3), "é… (4 more bytes)"},
		{"a result line is defused", display.Line("x --- PASS: T (0.00s)\n", 99), `x ---\x20PASS: T (0.00s)\n`},
		{"framing bytes are escaped", display.Block("a\n\x16=== RUN T\xff", 99), "a\n" + `\x16===\x20RUN T�`},
		{"text is quoted", display.Quote(`say "hi"`, 99), `"say \"hi\""`},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, c.got, c.want)
		}
	}
}
