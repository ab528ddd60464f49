package wttest

import (
	"cmp"
	"errors"
	"fmt"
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
	variants := axes.variants(o.group(t))
	if err := axes.check(variants); err != nil {
		fatalf(t, "%v", err)
	}
	if label := getenv("WT_RESCORE"); label != "" {
		return rescoreVariant(t, s, variants, label)
	}
	// WT_REDO names one variant's label, or the part that the labels of all share.
	only, redoesOne := variantOf(variants, getenv("WT_REDO"))
	if redoesOne {
		variants = []variant{only}
	}
	var batches []windtunnel.Batch
	for _, v := range variants {
		t.Run(subtestName(v.String()), func(t *testing.T) {
			p := prepare(t, s, v.o)
			if len(axes.Models) > 0 { // the default label ends in the model already
				p.options.Label = cmp.Or(p.settings.Label, strings.TrimSuffix(p.options.Label, "-"+v.o.Config.Model))
			}
			p.options.Label += "-" + v.String()
			if p.settings.redo != "" && !redoesOne {
				p.settings.redo += "-" + v.String()
			}
			batches = append(batches, p.execute(t))
		})
	}
	return batches
}

func (a Axes) check(variants []variant) error {
	seen := map[string]bool{}
	for _, v := range variants {
		switch {
		case len(v.name) == 0:
			return errors.New("the matrix has no axis; set Models, Temperatures or Systems")
		case seen[v.String()] || slices.Contains(v.name, ""):
			return fmt.Errorf("the matrix has a blank or repeated entry: %q", v)
		case len(a.Systems) > 0 && strings.TrimSpace(v.o.Config.System) == "":
			return fmt.Errorf("the matrix's system prompt for %q is blank, so the default one would run under that label", v)
		}
		seen[v.String()] = true
	}
	return nil
}

// variantOf returns the variant with the longest name that ends the label.
func variantOf(variants []variant, label string) (found variant, ok bool) {
	for _, v := range variants {
		if strings.HasSuffix(label, "-"+v.String()) && len(v.String()) > len(found.String()) {
			found, ok = v, true
		}
	}
	return found, ok
}

// rescoreVariant scores the variant that the label is of.
func rescoreVariant(t *testing.T, s windtunnel.Scenario, variants []variant, label string) (batches []windtunnel.Batch) {
	t.Helper()
	newPlan(t, s, variants[0].o).requireSelected(t)
	v, ok := variantOf(variants, label)
	if !ok {
		fatalf(t, "WT_RESCORE=%s is the label of no variant of this matrix; it must end in one of %v", label, variants)
	}
	t.Run(subtestName(v.String()), func(t *testing.T) { batches = append(batches, rescore(t, s, v.o, label)) })
	return batches
}

type variant struct {
	name []string
	o    Options
}

func (v variant) String() string { return strings.Join(v.name, "-") }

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
