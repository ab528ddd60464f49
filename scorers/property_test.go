package scorers_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A naivePattern is a pattern beside a plain function that means the same.
type naivePattern struct {
	scorers.Pattern
	matches func(windtunnel.Call) bool
}

// The random traces serve the first two of these tools.
var randomTools = []string{"read", "write", "browse"}

func bareName(c windtunnel.Call) string { return strings.TrimPrefix(c.Tool, "mcp__far__") }

func randomArgs(r *rand.Rand) map[string]int {
	args := map[string]int{}
	for range 1 + r.IntN(2) {
		args[string(rune('a'+r.IntN(2)))] = r.IntN(2)
	}
	return args
}

// nestedJSON puts args inside a list inside an object.
func nestedJSON(args map[string]int) json.RawMessage {
	raw, _ := json.Marshal(map[string]any{"in": []any{args}}) // it holds only integers
	return raw
}

func randomPattern(r *rand.Rand) naivePattern {
	tools := []string{randomTools[r.IntN(3)], randomTools[r.IntN(3)]}[:1+r.IntN(2)]
	p := naivePattern{scorers.Call(tools[0], tools[1:]...), func(c windtunnel.Call) bool { return slices.Contains(tools, bareName(c)) }}
	if r.IntN(3) == 0 {
		p = naivePattern{scorers.AnyCall(), func(windtunnel.Call) bool { return true }}
	}
	want, step := randomArgs(r), r.IntN(4)
	argsOf := func(c windtunnel.Call) map[string]int {
		var args struct{ In [1]map[string]int }
		_ = c.DecodeArgs(&args) // nestedJSON wrote them
		return args.In[0]
	}
	switch r.IntN(6) {
	case 0:
		return naivePattern{p.With(nestedJSON(want)), func(c windtunnel.Call) bool {
			both := argsOf(c)
			maps.Copy(both, want)
			return p.matches(c) && maps.Equal(both, argsOf(c))
		}}
	case 1:
		return naivePattern{p.WithExactly(nestedJSON(want)), func(c windtunnel.Call) bool { return p.matches(c) && maps.Equal(want, argsOf(c)) }}
	case 2: // these differ, though they are described alike
		holds := func(c windtunnel.Call) bool { return c.Step%4 != step }
		return naivePattern{p.Where("it is in some steps", holds), func(c windtunnel.Call) bool { return p.matches(c) && holds(c) }}
	}
	return p
}

// randomTrace has calls that are witnessed, rejected, only claimed or left out of
// the account, that share steps, overlap, and may arrive in another order.
func randomTrace(r *rand.Rand) *windtunnel.Trace {
	t := &windtunnel.Trace{
		Accounted: true, Connected: true, Tools: []windtunnel.Tool{{Name: "read", Server: "s"}, {Name: "write", Server: "s"}},
		Turns: []windtunnel.Turn{{Message: windtunnel.Message{Role: "user", Content: "Go."}}},
	}
	unruly := r.IntN(2) == 0
	for i := range r.IntN(7) {
		c := windtunnel.Call{Tool: randomTools[r.IntN(3)], Args: nestedJSON(randomArgs(r)), Server: "s", Witnessed: true, Rejected: r.IntN(8) == 0, Turn: 1}
		c.Time, c.Duration, c.Overlapped = c.Time.Add(1<<i), 1<<r.IntN(7), unruly && r.IntN(2) == 0
		if c.Tool != "browse" && r.IntN(8) > 0 {
			t.Witnessed = append(t.Witnessed, c)
		}
		if unruly && r.IntN(3) == 0 {
			continue
		}
		if len(t.Turns) == 1 || r.IntN(4) > 0 {
			t.Turns = append(t.Turns, windtunnel.Turn{Message: windtunnel.Message{Role: "assistant"}, Step: true})
		}
		step := &t.Turns[len(t.Turns)-1]
		step.ToolCalls = append(step.ToolCalls, windtunnel.ToolCall{Name: []string{"", "mcp__far__"}[r.IntN(2)] + c.Tool, Args: c.Args})
	}
	if unruly {
		r.Shuffle(len(t.Witnessed), func(i, j int) { t.Witnessed[i], t.Witnessed[j] = t.Witnessed[j], t.Witnessed[i] })
	}
	t.Turns = append(t.Turns, windtunnel.Turn{Message: windtunnel.Message{Role: "assistant", Content: "Done."}, Step: true})
	return t
}

// canChoose tries every way to choose n different numbers below limit, and
// reports whether fits accepts each choice of some way, given those before it.
func canChoose(n, limit int, fits func(before []int, next int) bool, chosen ...int) bool {
	if len(chosen) == n {
		return true
	}
	for next := range limit {
		if !slices.Contains(chosen, next) && fits(chosen, next) && canChoose(n, limit, fits, append(chosen, next)...) {
			return true
		}
	}
	return false
}

func TestVerdictsAgreeWithANaiveMatcher(t *testing.T) {
	passes := map[string]int{}
	const seeds = 3000
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 0))
		trace := randomTrace(r)
		var naive []naivePattern
		var patterns []scorers.Pattern
		for i := range 2 + r.IntN(4) {
			p := randomPattern(r)
			if i > 0 && r.IntN(3) == 0 {
				p = naive[r.IntN(i)]
			}
			naive, patterns = append(naive, p), append(patterns, p.Pattern)
		}
		all := trace.Attempts("")
		tried := func(p, c int) bool { return naive[p].matches(all[c]) }
		made := func(p, c int) bool {
			return tried(p, c) && !all[c].Rejected && (all[c].Witnessed || bareName(all[c]) == "browse")
		}
		follows := func(c, earlier int) bool { return c > earlier && all[c].After(all[earlier]) }
		some := func(holds func(c int) bool) bool {
			return canChoose(1, len(all), func(_ []int, c int) bool { return holds(c) })
		}
		inOrder := canChoose(len(naive), len(all), func(before []int, c int) bool {
			return made(len(before), c) && (len(before) == 0 || follows(c, before[len(before)-1]))
		})
		for name, c := range map[string]struct {
			check windtunnel.Scorer
			want  bool
		}{
			"Called":          {scorers.Called(patterns[0]), some(func(c int) bool { return made(0, c) })},
			"NotCalled":       {scorers.NotCalled(patterns[0]), !some(func(c int) bool { return tried(0, c) })},
			"CallsInOrder":    {scorers.CallsInOrder(patterns...), inOrder},
			"CallsExactly":    {scorers.CallsExactly(patterns...), inOrder && len(all) == len(naive)},
			"CallsInAnyOrder": {scorers.CallsInAnyOrder(patterns...), canChoose(len(naive), len(all), func(before []int, c int) bool { return made(len(before), c) })},
			"CallsAmong":      {scorers.CallsAmong(patterns...), canChoose(len(all), len(naive), func(before []int, p int) bool { return tried(p, len(before)) })},
			"PrecededBy": {scorers.PrecededBy(patterns[0], patterns[1]), !some(func(a int) bool {
				return tried(0, a) && !some(func(b int) bool { return made(1, b) && follows(a, b) })
			})},
			"FollowedBy": {scorers.FollowedBy(patterns[0], patterns[1]), !some(func(a int) bool {
				return made(0, a) && !some(func(b int) bool { return made(1, b) && follows(b, a) })
			})},
			"NeverAfter": {scorers.NeverAfter(patterns[0], patterns[1]), !some(func(a int) bool {
				return tried(0, a) && some(func(b int) bool { return tried(1, b) && a != b && !follows(b, a) })
			})},
		} {
			score, err := windtunnel.ScoreTrace(t.Context(), windtunnel.Scenario{Name: "random", Prompt: "Go.", Trajectory: c.check}, trace)
			if err != nil || score.Verdict == invalid || (score.Verdict == pass) != c.want {
				t.Fatalf("seed %d: %s%q got %s, %v; want passed = %v on\n%s", seed, name, patterns, score.Verdict, err, c.want, fmt.Sprint(all))
			}
			if c.want {
				passes[name]++
			}
		}
	}
	for _, name := range []string{"Called", "NotCalled", "CallsInOrder", "CallsExactly", "CallsInAnyOrder", "CallsAmong", "PrecededBy", "FollowedBy", "NeverAfter"} {
		if n := passes[name]; n < 5 || n > seeds-5 {
			t.Errorf("%s passed %d of %d cases, which tests only one side of it", name, n, seeds)
		}
	}
}
