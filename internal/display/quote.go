package display

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cap returns s without credentials, cut to about limit bytes.
func Cap(s string, limit int) string {
	s = mask(s)
	if len(s) <= limit {
		return s
	}
	end := limit
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return fmt.Sprintf("%s… (%d more bytes)", s[:end], len(s)-end)
}

// Quote returns s capped and in double quotes, on one line.
func Quote(s string, limit int) string { return defuse(strconv.Quote(Cap(s, limit))) }

// Line returns s capped and on one line, with whatever does not print escaped.
func Line(s string, limit int) string { return escape(Cap(s, limit), "") }

// Block is [Line] for text whose line breaks and tabs are to stay.
func Block(s string, limit int) string { return escape(Cap(s, limit), "\n\t") }

func escape(s, keep string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return defuse(s)
	}
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
			continue
		}
		q := strconv.QuoteRune(r)
		b.WriteString(q[1 : len(q)-1])
	}
	return defuse(b.String())
}

// marker matches what go-junit-report takes for a test's start or result,
// wherever in a line it stands.
var marker = regexp.MustCompile(`(---) (PASS|FAIL|SKIP|BENCH)|(===) (RUN|PAUSE|CONT|NAME|ATTR|ARTIFACTS)`)

// defuse keeps s from passing for a test's result, or for a command to a CI server.
func defuse(s string) string {
	s = inert(s)
	if !strings.Contains(s, "--- ") && !strings.Contains(s, "=== ") {
		return s
	}
	return marker.ReplaceAllString(s, `$1$3\x20$2$4`)
}

// CommonPrefix returns for how many bytes a and b begin alike.
func CommonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
