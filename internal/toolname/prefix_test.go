package toolname_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/toolname"
)

func TestPrefixes(t *testing.T) {
	tests := []struct {
		rule, spelt, name       string
		may, means, onAnyServer bool
	}{
		{"a name means itself", "send", "send", true, true, true},
		{"two underscores end a prefix", "mcp__x__send", "send", true, true, true},
		{"a dot ends a prefix", "x.send", "send", true, true, true},
		{"a hyphen ends a prefix", "x-send", "send", true, true, true},
		{"a colon ends a prefix", "x:send", "send", true, true, true},
		{"a slash ends a prefix", "x/send", "send", true, true, true},
		{"one underscore ends a prefix after mcp", "mcp_send", "send", true, true, true},
		{"one underscore ends a prefix after mcp and a word", "mcp_x_send", "send", true, true, true},
		{"a namespace may stand before mcp", "functions.mcp_x_send", "send", true, true, true},
		{"one underscore ends a prefix after a server's name", "post_room_send", "send", true, true, false},
		{"one underscore ends a prefix after mcp and a server's name", "mcp_post_room_send", "send", true, true, true},
		{"several words after mcp may be an unknown server's name", "mcp_front_desk_send", "send", true, false, true},
		{"one underscore also joins words", "do_not_send", "send", true, false, false},
		{"the end of a word is not a name", "resend", "send", false, false, false},
		{"the start of a name is not a name", "send_all", "send", false, false, false},
		{"mcp can be part of the name", "mcp_send", "mcp_send", true, true, true},
		{"a name is known in its legal form", "mcp__x__mail_send", "mail.send", true, true, true},
		{"nothing means the empty name", "x.", "", false, false, false},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			if got := toolname.MayMean(tt.spelt, tt.name); got != tt.may {
				t.Errorf("MayMean(%q, %q) = %t", tt.spelt, tt.name, got)
			}
			if got := toolname.Means(tt.spelt, tt.name, []string{"post_room"}); got != tt.means {
				t.Errorf("Means(%q, %q) = %t", tt.spelt, tt.name, got)
			}
			if got := toolname.MeansOnAnyServer(tt.spelt, tt.name); got != tt.onAnyServer {
				t.Errorf("MeansOnAnyServer(%q, %q) = %t", tt.spelt, tt.name, got)
			}
		})
	}
}

func TestResolve(t *testing.T) {
	known := []string{"", "send", "bulk_send", "mail.list", "a.b", "a_b"}
	tests := []struct{ rule, spelt, want string }{
		{"a prefix is taken off", "mcp__x__send", "send"},
		{"the longest name wins", "mcp__x__bulk_send", "bulk_send"},
		{"a legal form gives the name", "x_mail_list", "mail.list"},
		{"a name wins over another's legal form", "a_b", "a_b"},
		{"an unknown name stays", "x.resend", "x.resend"},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			if got := toolname.Resolve(tt.spelt, known); got != tt.want {
				t.Errorf("Resolve(%q) = %q, want %q", tt.spelt, got, tt.want)
			}
		})
	}
}
