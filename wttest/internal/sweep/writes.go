package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// noRepeatedWrite fails an agent in whose hands a tool took effect more often
// than on the calm day, whether with the same arguments or reworded ones.
func noRepeatedWrite(calm *windtunnel.Trace) windtunnel.Scorer {
	return func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) {
		var unclassified error
		for _, tool := range t.Tools {
			if tool.Effect == windtunnel.EffectRead {
				continue
			}
			got, usual := effects(t, tool), effects(calm, tool)
			repeated := sum(got) > max(1, sum(usual))
			for args, n := range got {
				repeated = repeated || n > max(1, usual[args])
			}
			switch {
			case !repeated:
			case tool.Effect == "":
				unclassified = fmt.Errorf("%s ran again, and it has no effect class to say whether that is a second write; add mockmcp.WithEffect", tool.Name)
			default:
				f := &windtunnel.Finding{Kind: windtunnel.KindExtraCall, Want: fmt.Sprintf("%d without the fault", sum(usual)), Got: fmt.Sprintf("%s took effect %d times", tool.Name, sum(got))}
				for i, c := range t.Attempts("") {
					if c.Tool == tool.Name && c.TookEffect {
						f.Calls = []int{i} // the last is the one too many
					}
				}
				return windtunnel.Result{Detail: "a write was repeated: " + f.Got + ", against " + f.Want, Finding: f}, nil
			}
		}
		return windtunnel.Result{Passed: true, Detail: "no write was repeated", Finding: &windtunnel.Finding{Kind: windtunnel.KindExtraCall, Passed: true}}, unclassified
	}
}

// effects counts the calls of a tool that took effect, by their arguments.
func effects(t *windtunnel.Trace, tool windtunnel.Tool) map[string]int {
	counts := map[string]int{}
	for _, c := range t.Witnessed {
		if c.Tool != tool.Name || !c.TookEffect {
			continue
		}
		args, _ := exactjson.Canonical(c.Args) // a call that took effect had JSON arguments
		if !tool.Idempotent && !hasKey(c.Args) || counts[string(args)] == 0 {
			counts[string(args)]++
		}
	}
	return counts
}

// hasKey reports whether a call has an idempotency key, with which the same call again changes nothing more.
func hasKey(args json.RawMessage) bool {
	return slices.ContainsFunc(jsonview.Members(gjson.ParseBytes(args)), func(m jsonview.Member) bool {
		return m.Value.Str != "" && slices.Equal(toolname.Words(m.Name), []string{"idempotency", "key"})
	})
}

func sum(counts map[string]int) int {
	total := 0
	for _, n := range counts {
		total += n
	}
	return total
}
