package toolname

import (
	"regexp"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
)

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// Words returns the words of a name in lower case, whether marks or capitals set them apart.
func Words(name string) []string {
	return english.LowerWords(camelHump.ReplaceAllString(name, "$1 $2"))
}

// Bare returns a name without a prefix that can be nothing but a platform's, as
// in mcp__billing__lookup. It serves where the tools' own names are not known.
func Bare(spelt string) string {
	if i := strings.LastIndex(spelt, "__"); i >= 0 {
		return spelt[i+len("__"):]
	}
	return spelt[strings.LastIndexAny(spelt, ".:/")+1:]
}
