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
		{"a command to Azure Pipelines is defused", display.Line("a ##vso[task.complete]b", 99), `a ##vso\u005btask.complete]b`},
		{"so is a formatting command", display.Quote("a ###[error]b", 99), `"a ###\u005berror]b"`},
		{"so is a message to TeamCity", display.Block("é ##teamcity[buildStatus]", 99), `é ##teamcity\u005bbuildStatus]`},
		{"so is a command to GitHub, after any space", display.Block("::error::a\n \u00a0::add-mask::b", 99), ":\\u003aerror::a\n \u00a0:\\u003aadd-mask::b"},
		{"what is no command stays", display.Line("## [a] #[b] std::map [::1]", 99), "## [a] #[b] std::map [::1]"},
		{"text is quoted", display.Quote(`say "hi"`, 99), `"say \"hi\""`},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, c.got, c.want)
		}
	}
}
