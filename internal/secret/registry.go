package secret

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// registry has the registered credentials, and the latest result of [Known].
var registry = struct {
	sync.Mutex
	values  credentials
	known   []spelling // nil when it must be made again
	environ []string   // that known was made from
}{values: credentials{}}

var pinnedEnviron atomic.Pointer[[]string]

// PinEnvironment is for a program that never changes its environment. It saves
// [Known] from copying that for each text that is masked.
func PinEnvironment() { pinnedEnviron.Store(new(os.Environ())) }

// Known returns the credentials that are known now.
func Known() Set {
	var environ []string
	if pinned := pinnedEnviron.Load(); pinned != nil {
		environ = *pinned
	} else {
		environ = os.Environ()
	}
	registry.Lock()
	defer registry.Unlock()
	if registry.known == nil || !slices.Equal(registry.environ, environ) {
		all := maps.Clone(registry.values)
		all.addEnv(environ)
		registry.known, registry.environ = all.spellings(), environ
	}
	return Set{spellings: registry.known}
}

func register(add func(credentials)) {
	found := credentials{}
	add(found)
	registry.Lock()
	defer registry.Unlock()
	for value, c := range found {
		if c > registry.values[value] {
			registry.values[value], registry.known = c, nil
		}
	}
}

// Register adds a credential that did not come from the environment.
func Register(value string) {
	register(func(found credentials) { found.addNamed("API_KEY", value) })
}

// RegisterHeaders registers the credentials among a request's headers.
func RegisterHeaders(headers map[string][]string) {
	for name, values := range headers {
		if !isSecretHeader(name) {
			continue
		}
		register(func(found credentials) {
			for _, v := range values {
				found.addNamed(variableName(name), v[strings.LastIndexByte(v, ' ')+1:]) // less a scheme such as "Bearer"
			}
		})
	}
}

// RegisterURL registers the password of an address, and the credentials in its query.
func RegisterURL(u *url.URL) {
	password, _ := u.User.Password()
	register(func(found credentials) { found.addNamed("PASSWORD", password) })
	RegisterHeaders(u.Query())
}

// RegisterEnv registers the credentials among the "NAME=value" entries of another
// process, by the rules for this one's environment.
func RegisterEnv(entries []string) {
	register(func(found credentials) { found.addEnv(entries) })
}

// A spelling is one way in which text can hold a credential.
type spelling struct {
	text, value string
	certainty   certainty
}

// spellings returns each credential as it is, as a URL writes it, and as JSON
// does once and twice over. The longest come first, and the result is never nil.
func (found credentials) spellings() []spelling {
	all := []spelling{}
	for value, c := range found {
		texts := []string{value, url.QueryEscape(value), url.PathEscape(value)}
		for text, level := value, 0; level < 2; level++ {
			quoted := exactjson.String(text)
			text = string(quoted[1 : len(quoted)-1])
			texts = append(texts, text)
		}
		slices.Sort(texts)
		for _, text := range slices.Compact(texts) {
			all = append(all, spelling{text, value, c})
		}
	}
	slices.SortFunc(all, func(a, b spelling) int {
		return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text), strings.Compare(a.value, b.value))
	})
	return all
}
