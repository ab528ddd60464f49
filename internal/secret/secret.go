// Package secret keeps credentials out of logs and files.
//
// [Mask] hides those that are known: the values of variables such as *_KEY and
// *_PASSWORD, those seen in request headers, and the password in any URL. [Scrub]
// and [Masker] are for files that people commit, and also hide what only looks like
// a credential, by its shape or by the name that it stands under.
//
// A variable can hold any word, so never mask a whole file of ours. Mask each
// payload in it, and give a name to [Set.MaskName].
package secret

import (
	"bytes"
	"slices"
	"strings"
)

// Placeholder stands where a credential was.
const Placeholder = "[masked]"

// A trace that is loaded from a file has one of these among its warnings for each
// part of it that had something masked. [Placeholder] shows where.
const (
	MaskedPrefix    = "masked: "
	MaskedAgentText = MaskedPrefix + "agent_text" // what the agent said
	MaskedCalls     = MaskedPrefix + "calls"      // the name or the arguments of a call
	MaskedResults   = MaskedPrefix + "results"    // what a tool returned
	MaskedState     = MaskedPrefix + "state"      // an observation
)

// Mask returns s without credentials. Call it before cutting text short, or
// half a key may survive.
func Mask(s string) string { return Known().Mask(s) }

// Same reports whether saved text is today's, but for any credentials that were masked in it.
func Same(today, saved string) bool { return today == saved || Mask(today) == saved }

// MaskJSON returns valid JSON without credentials, and still valid.
func MaskJSON(data []byte) []byte { return Known().MaskJSON(data) }

// A Set is the credentials of one moment, for masking many texts.
type Set struct {
	spellings []spelling // longest first
	mark      marker
}

// A marker returns what stands in place of a credential. Nil gives [Placeholder].
type marker func(value string) string

func (m marker) of(value string) string {
	if m == nil {
		return Placeholder
	}
	return m(value)
}

// Mask returns text without credentials.
func (s Set) Mask(text string) string { return s.maskFrom(doubtful, text) }

// MaskName is [Set.Mask] for a name that files are found or grouped by, such as
// a label, a tool's name or a path. It masks only what cannot be a name.
func (s Set) MaskName(name string) string { return s.maskFrom(certain, name) }

func (s Set) maskFrom(least certainty, text string) string {
	for _, c := range s.spellings {
		if c.certainty >= least && strings.Contains(text, c.text) {
			text = strings.ReplaceAll(text, c.text, s.mark.of(c.value))
		}
	}
	if !strings.Contains(text, "://") {
		return text
	}
	return replaceSpans(text, urlPasswords(text), s.mark)
}

// MaskText is [Set.Mask] for text that may be a JSON object or array. That is
// masked as [Set.MaskJSON] does, so that it still equals the value it was made from.
func (s Set) MaskText(text string) string {
	isDocument := func(c spelling) bool { return opensJSON(c.value) && strings.Contains(text, c.text) }
	if !opensJSON(text) || slices.ContainsFunc(s.spellings, isDocument) {
		return s.Mask(text)
	}
	data := []byte(text)
	if !s.mayBeIn(data) {
		return text
	}
	if !IsJSON(text) {
		return s.Mask(text)
	}
	return string(s.MaskJSON(data))
}

// MaskJSON returns valid JSON without credentials, and still valid. A doubtful one
// stays where it names a member, and where a string repeats that name, as in the
// list of a schema's required properties.
func (s Set) MaskJSON(data []byte) []byte {
	if !s.mayBeIn(data) {
		return data
	}
	names := map[string]bool{}
	if slices.ContainsFunc(s.spellings, func(c spelling) bool { return c.certainty == doubtful }) {
		for v := range scalars(data) {
			if v.isName {
				names[v.text] = true
			}
		}
	}
	return maskScalars(data, func(v scalar) string {
		if names[v.text] {
			return s.maskFrom(likely, v.text)
		}
		return s.MaskText(v.text)
	})
}

// mayBeIn rules out most JSON without reading it. An escape may spell any character.
func (s Set) mayBeIn(data []byte) bool {
	has := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	return has("@") && has("://") || has(`\u00`) || has(`\/`) || len(s.spellings) > 0 && has(`\u`) ||
		slices.ContainsFunc(s.spellings, func(c spelling) bool { return has(c.text) })
}
