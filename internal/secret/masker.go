package secret

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/windtunnel/windtunnel/internal/routine"
)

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
		suspectText[i] = collect(*text, found)
	}
	var mu sync.Mutex
	routine.ForEach(len(values), func(i int) {
		raw := values[i]
		if !hinted([]byte(*raw)) {
			return
		}
		own := map[string]bool{}
		for s := range scalars(unsafe.String(&(*raw)[0], len(*raw))) { // a hint is never empty, and nothing writes to raw
			if s.class.holds(s.text) {
				own[s.text], suspectValue[i] = true, true
			}
			suspectValue[i] = collect(s.text, own) || suspectValue[i]
		}
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(found, own)
	})
	m.learn(found)
	known := Known()
	everywhere := m.echoes != nil || len(m.Patterns) > 0
	for i, text := range texts {
		masked := known.Mask(*text)
		if everywhere || suspectText[i] {
			masked = m.mask(masked)
		}
		if masked != *text {
			*text, m.Changed = masked, m.Changed+1
		}
	}
	for i, raw := range values {
		masked := known.MaskJSON(*raw)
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

// collect adds the credentials in text to found, and reports whether it has any.
func collect(text string, found map[string]bool) (some bool) {
	for s, ok := next(text, 0); ok; s, ok = next(text, s.end) {
		found[text[s.start:s.end]], some = true, true
	}
	return some
}

// learn leaves out plain words: a password of "required" says nothing about
// that word elsewhere.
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
