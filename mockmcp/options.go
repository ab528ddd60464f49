package mockmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Option configures a server whose tools are defined elsewhere.
type Option func(*options)

type options struct {
	effects map[string]windtunnel.Effect

	name       string
	synthesize func(context.Context, string, json.RawMessage) (any, error)
	dir        string
	env        []string
	header     http.Header

	only map[string]string // an option that was given, to the constructor that it is for
}

// newOptions refuses an option that the named constructor would ignore.
func newOptions(constructor string, opts []Option) (options, error) {
	o := options{only: map[string]string{}, header: http.Header{}}
	for _, opt := range opts {
		opt(&o)
	}
	for _, option := range slices.Sorted(maps.Keys(o.only)) {
		if o.only[option] != constructor {
			return o, fmt.Errorf("%s is an option of %s, not of %s", option, o.only[option], constructor)
		}
	}
	return o, nil
}

// WithEffects gives tools their effect classes, by name.
func WithEffects(effects map[string]windtunnel.Effect) Option {
	return func(o *options) { o.effects = effects }
}

// classify applies [WithEffects] to tools.
func (o options) classify(tools []windtunnel.Tool) error {
	for name, effect := range o.effects {
		i := slices.IndexFunc(tools, func(t windtunnel.Tool) bool { return t.Name == name })
		if i < 0 {
			return fmt.Errorf("WithEffects names tool %q, which the server does not offer", name)
		}
		tools[i].Effect = effect
	}
	return nil
}
