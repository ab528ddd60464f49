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

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Placeholder stands where a credential was.
const Placeholder = "[masked]"

// minLength keeps short values, such as "true", from masking ordinary text.
const minLength = 8

// registry has the registered credentials, and the latest result of [known].
var registry = struct {
	sync.Mutex
	values  map[string]bool
	known   set      // nil when it must be made again
	environ []string // that known was made from
}{values: map[string]bool{}}

// Register adds a credential that did not come from the environment.
func Register(value string) {
	registry.Lock()
	defer registry.Unlock()
	if len(value) >= minLength && !registry.values[value] {
		registry.values[value], registry.known = true, nil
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
func spellings(environ []string, registered map[string]bool) set {
	all := set{}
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
	for v := range registered {
		add(v)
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
	environ := os.Environ()
	registry.Lock()
	defer registry.Unlock()
	if registry.known == nil || !slices.Equal(registry.environ, environ) {
		registry.known, registry.environ = spellings(environ, registry.values), environ
	}
	return registry.known
}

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
