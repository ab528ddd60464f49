package secret

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/routine"
)

// Scrub returns text with [Placeholder] in place of each credential, and
// of whatever the extra patterns match.
func Scrub(text string, extra ...*regexp.Regexp) string { return scrub(text, nil, extra) }

func scrub(text string, mark marker, extra []*regexp.Regexp) string {
	text = replaceSpans(text, inText(text), mark)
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

// canEcho leaves out plain words: a password of "required" says nothing about that word elsewhere.
func canEcho(value string) bool {
	return len(value) >= minEcho && opaque(value) || len(value) >= 2*minEcho
}

// A Masker masks all parts of a document together, so that a password that its
// name gives away in one place is also masked where it stands alone.
type Masker struct {
	Patterns []*regexp.Regexp // what to mask besides credentials
	Changed  int              // how many texts and values had something masked
	// Mark, if set, returns what stands for a credential in place of [Placeholder].
	// The credential itself must become one word in square brackets.
	Mark func(value string) string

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
	secrets := Known()
	secrets.mark = m.Mark
	m.learn(found, secrets)
	everywhere := m.echoes != nil || len(m.Patterns) > 0
	for i, text := range texts {
		masked := secrets.MaskText(*text)
		if everywhere || suspectText[i] {
			masked = m.mask(masked)
		}
		if masked != *text {
			*text, m.Changed = masked, m.Changed+1
		}
	}
	for i, raw := range values {
		masked := secrets.MaskJSON(*raw)
		if everywhere || suspectValue[i] {
			masked = maskScalars(masked, m.maskScalar)
		}
		if string(masked) != string(*raw) {
			*raw, m.Changed = masked, m.Changed+1
		}
	}
}

// MaskNames masks the names of tools and the like in place. Unlike a text, a
// name keeps a word that a variable or a password happens to equal.
func (m *Masker) MaskNames(names []*string) {
	secrets := Known()
	for _, name := range names {
		if masked := Scrub(secrets.MaskName(*name), m.Patterns...); masked != *name {
			*name, m.Changed = masked, m.Changed+1
		}
	}
}

func (m *Masker) maskScalar(s scalar) string {
	if s.class.holds(s.text) {
		return marker(m.Mark).of(s.text)
	}
	return m.mask(s.text)
}

func (m *Masker) mask(text string) string {
	if m.echoes != nil {
		text = m.echoes.Replace(text)
	}
	return scrub(text, m.Mark, m.Patterns)
}

// learn makes m mask the found values wherever they stand, also after the known
// credentials within them have been masked.
func (m *Masker) learn(found map[string]bool, known Set) {
	echoes := credentials{}
	for value := range found {
		if canEcho(value) {
			echoes[value] = likely
		}
	}
	var pairs []string
	for _, s := range echoes.spellings() {
		pairs = append(pairs, s.text, marker(m.Mark).of(s.value))
		if rest := known.Mask(s.text); rest != s.text && !isPlaceholder(rest) {
			pairs = append(pairs, rest, marker(m.Mark).of(s.value))
		}
	}
	if len(pairs) > 0 {
		m.echoes = strings.NewReplacer(pairs...)
	}
}
