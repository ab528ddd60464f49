package secret

import (
	"iter"
	"regexp"
	"strings"
)

// A span is where a credential lies in a text, and what it looks like.
type span struct {
	start, end int
	kind       string
}

// shapes are the keys that vendors mark with a prefix.
var shapes = []struct {
	kind     string
	prefixes []string
	whole    *regexp.Regexp
}{
	{"an API key", []string{"sk-", "sk_", "rk_", "whsec_", "gsk_", "xai-", "pplx-", "tvly-", "lsv2_", "r8_", "shpat_", "dop_v1_"}, regexp.MustCompile(`^[\w-]{20,}`)},
	{"a GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, regexp.MustCompile(`^\w{24,}`)},
	{"an access token", []string{"glpat-", "pypi-AgE"}, regexp.MustCompile(`^[\w-]{24,}`)},
	{"an access token", []string{"hf_", "npm_"}, regexp.MustCompile(`^[a-z]+_[A-Za-z0-9]{30,}`)},
	{"a Slack token", []string{"xox", "xapp-"}, regexp.MustCompile(`^(?:xox[a-z]|xapp)-[\w-]{10,}`)},
	{"an AWS access key", []string{"AKIA", "ASIA"}, regexp.MustCompile(`^[A-Z0-9]{20}\b`)},
	{"a Google key", []string{"AIza", "GOCSPX-", "ya29."}, regexp.MustCompile(`^(?:ya29\.)?[\w-]{28,}`)},
	{"a SendGrid key", []string{"SG."}, regexp.MustCompile(`^SG\.[\w-]{16,}\.[\w-]{16,}`)},
	{"a JSON web token", []string{"eyJ"}, regexp.MustCompile(`^[\w-]{10,}\.[\w-]{8,}\.[\w-]*`)},
}

var (
	privateKey  = regexp.MustCompile(`^-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:.*?)-----END [A-Z ]*-----|[\w+/=\s\\]*)`)
	schemeValue = regexp.MustCompile(`^[\w.~+/-]{12,}=*`)
	toldValue   = regexp.MustCompile(`^:? +["']?([^\s"'\\]*[^\s"'\\.,;])`)
)

func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// Find says what the first credential in text looks like, such as "an API
// key", or returns "" if there is none.
func Find(text string) string {
	s, _ := next(text, 0)
	return s.kind
}

// inText yields the place of each credential in text.
func inText(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for s, ok := next(text, 0); ok && yield(s); {
			s, ok = next(text, s.end)
		}
	}
}

// replaceSpans returns text with a mark in place of each span.
func replaceSpans(text string, spans iter.Seq[span], mark marker) string {
	var out strings.Builder
	done := 0
	for s := range spans {
		out.WriteString(text[done:s.start])
		out.WriteString(mark.of(text[s.start:s.end]))
		done = s.end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// next returns the first credential at or after i. It tries a pattern only on
// a word that has a hint or ends at one: searching with the patterns alone would
// take most of the time of a large import.
func next(text string, i int) (span, bool) {
	for {
		hint := firstHint(text[i:])
		if hint < 0 {
			return span{}, false
		}
		hint += i
		start, end := hint, hint
		for start > i && inWord(text[start-1]) {
			start--
		}
		for end < len(text) && inWord(text[end]) {
			end++
		}
		if start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
			start++ // an escape in quoted text is not the start of a word
		}
		if start < end {
			if s, ok := atWord(text, start, end); ok {
				return s, true
			}
		}
		if strings.HasPrefix(text[hint:], "://") {
			if s, ok := urlPassword(text, hint); ok {
				return s, true
			}
		}
		i = max(end, hint+1)
	}
}

// atWord returns the credential that the word text[start:end] begins or names.
func atWord(text string, start, end int) (span, bool) {
	word, rest := text[start:end], text[end:]
	if len(word) >= 12 || word == "SG" || word == "ya29" {
		if s, ok := shaped(text, start); ok {
			return s, true
		}
	}
	if rest == "" {
		return span{}, false
	}
	switch {
	case word == "-----BEGIN":
		key := privateKey.FindString(text[start:])
		return span{start, start + len(key), "a private key"}, key != ""
	case rest[0] == ' ' && (word == "Bearer" || word == "bearer" || word == "Basic"):
		value := schemeValue.FindString(rest[1:])
		return span{end + 1, end + 1 + len(value), "an authorization header"}, opaque(value)
	case rest[0] == ':' && strings.HasPrefix(rest, "://"):
		return span{}, false // a scheme, whatever it is called
	}
	return assigned(text, word, end)
}

func shaped(text string, start int) (span, bool) {
	for _, s := range shapes {
		for _, p := range s.prefixes {
			if !strings.HasPrefix(text[start:], p) {
				continue
			}
			if key := s.whole.FindString(text[start:]); len(key) > len(p) && (opaque(key[len(p):]) || key == strings.ToUpper(key) || len(key) >= 36) {
				return span{start, start + len(key), s.kind}, true
			}
		}
	}
	return span{}, false
}

// assigned returns the value in text such as `password: x`, `API_KEY=x` or
// `"token": "x"`, where name ends at i.
func assigned(text, name string, i int) (span, bool) {
	skip := func(is func(byte) bool) {
		for i < len(text) && is(text[i]) {
			i++
		}
	}
	quote := func(c byte) bool { return c == '"' || c == '\'' || c == '\\' }
	space := func(c byte) bool { return c == ' ' }
	skip(quote)
	named := i
	skip(space)
	if strings.HasPrefix(text[i:], "is ") || strings.HasPrefix(text[i:], "is:") {
		return told(text, name, i+len("is"))
	}
	if i == len(text) || text[i] != ':' && text[i] != '=' {
		return span{}, false
	}
	class := classify(name)
	if class == plain {
		return span{}, false
	}
	sign := text[i]
	i++
	skip(space)
	opening := i
	skip(quote)
	start, quoted := i, i > opening
	if !quoted && text[named-1] == '"' {
		return span{}, false // a number or a literal in JSON, which must stay JSON
	}
	skip(func(c byte) bool {
		return !quote(c) && c >= ' ' && (quoted || strings.IndexByte(" &,;<>)`", c) < 0)
	})
	if i-start > maxValue {
		return span{start, i, class.kind()}, true
	}
	for !quoted && i > start && text[i-1] == '.' { // the end of a sentence
		i--
	}
	value := text[start:i]
	if !quoted && sign == ':' && !opaque(value) {
		return span{}, false // prose, as in "Password: required"
	}
	return span{start, i, class.kind()}, class.holds(value)
}

// told returns the value in a sentence such as "my password is x".
func told(text, name string, i int) (span, bool) {
	class := classify(name)
	if class == plain {
		return span{}, false
	}
	m := toldValue.FindStringSubmatchIndex(text[i:])
	if m == nil {
		return span{}, false
	}
	value := text[i+m[2] : i+m[3]]
	return span{i + m[2], i + m[3], class.kind()}, opaque(value) && class.holds(value)
}

// maxValue is the length past which a value under a telling name is taken for
// a credential unseen, so that no text is scanned twice.
const maxValue = 4096
