package wttest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Axes are the settings that [Matrix] varies. An empty one stays as configured.
type Axes struct {
	Models       []string
	Temperatures []float64
	// Systems maps a short name, for labels, to a system prompt.
	Systems map[string]string
}

// Matrix runs a scenario as [Run] does for every combination of the axes, in
// subtests such as small-t0.7-terse, and returns their batches. Each is saved
// under its own label: the runtime's name, or the label that was set, and then
// the subtest's.
func Matrix(t *testing.T, s windtunnel.Scenario, o Options, axes Axes) []windtunnel.Batch {
	t.Helper()
	variants := axes.variants(o.metered())
	if len(variants[0].name) == 0 {
		fatalf(t, "the matrix has no axis; set Models, Temperatures or Systems")
	}
	var batches []windtunnel.Batch
	seen := map[string]bool{}
	for _, v := range variants {
		name := strings.Join(v.name, "-")
		if seen[name] || slices.Contains(v.name, "") {
			fatalf(t, "the matrix has a blank or repeated entry: %q", name)
		}
		seen[name] = true
		t.Run(subtestName(name), func(t *testing.T) {
			if label := getenv("WT_RESCORE"); label != "" {
				if !strings.HasSuffix(label, "-"+name) {
					skipf(t, "WT_RESCORE=%s is not this variant's label", label)
				}
				batches = append(batches, rescore(t, s, v.o, label))
				return
			}
			p := prepare(t, s, v.o)
			if len(axes.Models) > 0 { // the default label ends in the model already
				p.run.Label = cmp.Or(p.set.Label, strings.TrimSuffix(p.run.Label, "-"+v.o.Config.Model))
			}
			p.run.Label += "-" + name
			batches = append(batches, p.execute(t))
		})
	}
	return batches
}

type variant struct {
	name []string
	o    Options
}

func (a Axes) variants(o Options) []variant {
	all := []variant{{o: o}}
	all = cross(all, a.Models, func(c *windtunnel.Config, model string) string {
		c.Model = model
		return model
	})
	all = cross(all, a.Temperatures, func(c *windtunnel.Config, v float64) string {
		c.Temperature = &v
		return "t" + strconv.FormatFloat(v, 'g', -1, 64)
	})
	return cross(all, slices.Sorted(maps.Keys(a.Systems)), func(c *windtunnel.Config, name string) string {
		c.System = a.Systems[name]
		return name
	})
}

// cross returns each variant with each value. Set applies a value and names it.
func cross[T any](variants []variant, values []T, set func(*windtunnel.Config, T) string) []variant {
	if len(values) == 0 {
		return variants
	}
	var crossed []variant
	for _, base := range variants {
		for _, value := range values {
			v := base
			v.name = append(slices.Clip(base.name), set(&v.o.Config, value))
			crossed = append(crossed, v)
		}
	}
	return crossed
}
