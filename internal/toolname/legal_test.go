package toolname_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/toolname"
)

func TestRenamesAreLegalAndApart(t *testing.T) {
	long := strings.Repeat("x", 70)
	names := []string{"a.b", "a/b", "a b", "a_b", "c.d", "größe", long, long + "y", "ok-1"}
	renames, legal, seen := toolname.Renames(names), regexp.MustCompile(`^[\w-]{1,64}$`), map[string]bool{}
	for _, name := range names {
		sent := cmp.Or(renames[name], name)
		if !legal.MatchString(sent) || seen[sent] || legal.MatchString(name) != (sent == name) {
			t.Errorf("%q is sent as %q", name, sent)
		}
		seen[sent] = true
	}
	if renames["c.d"] != "c_d" {
		t.Errorf("c.d is sent as %q", renames["c.d"])
	}
}
