package secret

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// Scrub returns text with [Placeholder] in place of each credential, and
// of whatever the extra patterns match.
func Scrub(text string, extra ...*regexp.Regexp) string {
	var out strings.Builder
	done := 0
	for s := range inText(text) {
		out.WriteString(text[done:s.start])
		out.WriteString(Placeholder)
		done = s.end
	}
	if done > 0 {
		text = out.String() + text[done:]
	}
	for _, re := range extra {
		text = re.ReplaceAllStringFunc(text, func(match string) string {
			if match == "" {
				return ""
			}
			return Placeholder
		})
	}
	return text
}

// minEcho is the length from which a credential is also masked where nothing
// marks it as one. A shorter one would be found inside ordinary values.
const minEcho = 6

// A Masker masks all parts of a document together, so that a password that its
// name gives away in one place is also masked where it stands alone.
type Masker struct {
	Patterns []*regexp.Regexp // what to mask besides credentials
	Changed  int              // how many texts and values had something masked

	echoes *strings.Replacer // nil if there are none
}

// MaskAll masks the texts and the valid JSON values in place.
func (m *Masker) MaskAll(texts []*string, values []*json.RawMessage) {
	found := map[string]bool{}
	suspectText, suspectValue := make([]bool, len(texts)), make([]bool, len(values))
	for i, text := range texts {
		for s := range inText(*text) {
			found[(*text)[s.start:s.end]], suspectText[i] = true, true
		}
	}
	var mu sync.Mutex
	routine.ForEach(len(values), func(i int) {
		for value := range inJSON(*values[i]) {
			mu.Lock()
			found[value], suspectValue[i] = true, true
			mu.Unlock()
		}
	})
	m.learn(found)
	secrets := known()
	everywhere := m.echoes != nil || len(m.Patterns) > 0
	for i, text := range texts {
		masked := secrets.mask(*text)
		if everywhere || suspectText[i] {
			masked = m.mask(masked)
		}
		if masked != *text {
			*text, m.Changed = masked, m.Changed+1
		}
	}
	for i, raw := range values {
		masked := secrets.maskJSON(*raw)
		if everywhere || suspectValue[i] {
			masked = maskScalars(masked, m.maskScalar)
		}
		if string(masked) != string(*raw) {
			*raw, m.Changed = masked, m.Changed+1
		}
	}
}

func (m *Masker) maskScalar(s scalar) string {
	if s.class.holds(s.text) {
		return Placeholder
	}
	return m.mask(s.text)
}

func (m *Masker) mask(text string) string {
	if m.echoes != nil {
		text = m.echoes.Replace(text)
	}
	return Scrub(text, m.Patterns...)
}

// learn makes m mask the found values wherever they stand. It leaves out plain
// words: a password of "required" says nothing about that word elsewhere.
func (m *Masker) learn(found map[string]bool) {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, value := range slices.SortedFunc(maps.Keys(found), longestFirst) {
		if len(value) >= minEcho && opaque(value) || len(value) >= 2*minEcho {
			pairs = append(pairs, value, Placeholder)
		}
	}
	if len(pairs) > 0 {
		m.echoes = strings.NewReplacer(pairs...)
	}
}
