package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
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
	routes  map[string]string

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

// WithRoutes gives tools a pattern as [Route] does, by name.
func WithRoutes(routes map[string]string) Option {
	return func(o *options) { o.routes = routes }
}

// apply applies [WithEffects] and [WithRoutes] to tools.
func (o options) apply(tools []windtunnel.Tool) error {
	return errors.Join(applyByName(tools, "WithEffects", o.effects, WithEffect), applyByName(tools, "WithRoutes", o.routes, Route), checkRoutes(tools))
}

func applyByName[V any](tools []windtunnel.Tool, option string, values map[string]V, optionOf func(V) ToolOption) error {
	for name, value := range values {
		i := slices.IndexFunc(tools, func(t windtunnel.Tool) bool { return t.Name == name })
		if i < 0 {
			return fmt.Errorf("%s names tool %q, which the server does not offer", option, name)
		}
		optionOf(value)(&tools[i])
	}
	return nil
}
