package secret

import (
	"iter"
	"strings"
)

// urlPasswords yields the place of each password in a URL.
func urlPasswords(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := 0; ; i += len("://") {
			n := strings.Index(text[i:], "://")
			if n < 0 {
				return
			}
			i += n
			if s, ok := urlPassword(text, i); ok && !yield(s) {
				return
			}
		}
	}
}

// urlPassword returns the password of the URL whose "://" is at i. It reads no
// further than the next slash, so no text is read twice.
func urlPassword(text string, i int) (span, bool) {
	i += len("://")
	authority := text[i:]
	if end := strings.IndexAny(authority, "/\"'\\ \t\r\n"); end >= 0 {
		authority = authority[:end]
	}
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon+1 || strings.ContainsAny(authority[:colon], "?#,") {
		return span{}, false
	}
	password := authority[colon+1 : at]
	afterPort := strings.TrimLeft(password, "0123456789")
	if afterPort != password && strings.IndexAny(afterPort, "?,") == 0 { // as in host:8080?to=ann@example.com
		return span{}, false
	}
	return span{i + colon + 1, i + at, "a password in a URL"}, !isPlaceholder(password) && !strings.EqualFold(password, "password")
}
