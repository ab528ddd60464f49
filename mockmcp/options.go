package mockmcp

import (
	"fmt"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Option configures a server whose tools are defined elsewhere.
type Option func(*options)

type options struct {
	effects map[string]windtunnel.Effect
}

func newOptions(opts []Option) options {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	return o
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
