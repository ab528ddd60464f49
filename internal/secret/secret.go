// Package secret keeps credentials out of logs and files.
//
// [Mask] hides those that are known: the values of variables named *_KEY, *_TOKEN
// or *_SECRET, and those seen in request headers. [Scrub] and [Masker] are for text
// from production, and also hide what only looks like a credential, by its shape
// or by the name that it stands under.
package secret

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Placeholder stands where a credential was.
const Placeholder = "[masked]"

// minLength keeps short values, such as "true", from masking ordinary text.
const minLength = 8

var (
	registered    sync.Map
	registrations atomic.Int64
)

// Register adds a credential that did not come from the environment.
func Register(value string) {
	if len(value) >= minLength {
		if _, had := registered.LoadOrStore(value, nil); !had {
			registrations.Add(1)
		}
	}
}

// RegisterHeaders registers the credentials among a request's headers.
func RegisterHeaders(headers map[string][]string) {
	for name, values := range headers {
		if !isSecretHeader(name) {
			continue
		}
		for _, v := range values {
			Register(v[strings.LastIndexByte(v, ' ')+1:]) // less a scheme such as "Bearer"
		}
	}
}

// spellings returns each credential as it is and as JSON writes it, once and
// twice over, longest first.
func spellings(environ []string) set {
	var all []string
	add := func(v string) {
		all = append(all, v)
		for range 2 {
			if quoted := exactjson.String(v); len(quoted) != len(v)+2 {
				v = string(quoted[1 : len(quoted)-1])
				all = append(all, v)
			}
		}
	}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); len(value) >= minLength && isSecretVariable(name) {
			add(value)
		}
	}
	for v := range registered.Range {
		add(v.(string))
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all
}

// Mask returns s without credentials. Call it before cutting text short, or
// half a key may survive.
func Mask(s string) string { return known().mask(s) }

// A set is the credentials of one moment, for masking many texts.
type set []string

// known returns the credentials that are known now.
func known() set {
	environ, count := os.Environ(), registrations.Load()
	last := lastKnown.Load()
	if last == nil || last.registrations != count || !slices.Equal(last.environ, environ) {
		last = &snapshot{environ, count, spellings(environ)}
		lastKnown.Store(last)
	}
	return last.set
}

// A snapshot is a set, and what it was made from.
type snapshot struct {
	environ       []string
	registrations int64
	set           set
}

var lastKnown atomic.Pointer[snapshot]

func (secrets set) mask(s string) string {
	for _, v := range secrets {
		s = strings.ReplaceAll(s, v, Placeholder)
	}
	return s
}

// MaskJSON returns valid JSON without credentials, and still valid.
func MaskJSON(data []byte) []byte { return known().maskJSON(data) }

func (secrets set) maskJSON(data []byte) []byte {
	if !slices.ContainsFunc(secrets, func(v string) bool { return bytes.Contains(data, []byte(v)) }) {
		return data
	}
	return maskScalars(data, func(s scalar) string { return secrets.mask(s.text) })
}
