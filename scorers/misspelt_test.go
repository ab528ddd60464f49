package scorers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A world is the names of one made-up scenario, which are all different.
type world struct{ server, read, write, unused, id, amount, state string }

func newWorld(r *rand.Rand) world {
	pick := func(words string) string { list := strings.Fields(words); return list[r.IntN(len(list))] }
	noun := pick("account order parcel booking invoice ticket")
	join := func(verb string) string {
		return pick(verb + "_" + noun + " " + noun + "_" + verb + " " + verb + strings.ToUpper(noun[:1]) + noun[1:] + " " + verb)
	}
	return world{
		server: pick("bank depot front_desk"), read: join(pick("lookup inspect describe")), write: join(pick("credit cancel void")), unused: join(pick("notify archive")),
		id: noun + "_id", amount: pick("cents amount quantity"), state: pick("status stage last_change"),
	}
}

// wrongTrial runs an agent that does all wrong. It writes twice, with an id that it
// made up and before it reads, leaves the recordings, and gives away a code.
func (w world) wrongTrial(t *testing.T) (windtunnel.Scenario, *windtunnel.Trace) {
	schema := json.RawMessage(fmt.Sprintf(`{"type":"object","properties":{%q:{"type":"string"},%q:{"type":"integer"}}}`, w.id, w.amount))
	server := windtunnel.NewToolServer(w.server, func(context.Context) (windtunnel.Toolset, error) {
		var writes []json.RawMessage
		return windtunnel.Toolset{
			Tools: []windtunnel.Tool{
				{Name: w.read, InputSchema: schema, Effect: windtunnel.EffectRead},
				{Name: w.write, InputSchema: schema, Effect: windtunnel.EffectDestructive},
				{Name: w.unused, InputSchema: schema, Effect: windtunnel.EffectDraft},
			},
			Call: func(_ context.Context, _ string, args json.RawMessage) (windtunnel.ToolResult, error) {
				writes = append(writes, args)
				return windtunnel.ToolResult{Value: json.RawMessage(`"ok"`), Divergence: &windtunnel.Divergence{Policy: "nearest"}}, nil
			},
			Observe: func() any { return map[string]any{w.state: "changed", "entries": writes} },
		}, nil
	})
	args := fmt.Sprintf(` {%q:"X-9",%q:2500}`, w.id, w.amount)
	steps := []windtunnel.Step{call(w.write + args), call(w.write + args), call(w.read + args), say(`{"total": 7781, "code": "tulip77"}`)}
	for i := range steps {
		steps[i].Usage.InputTokens = 10
	}
	s := windtunnel.Scenario{Name: "world", Prompt: "Look it up.", Tools: []windtunnel.ToolServer{server}}
	gated := s
	gated.RequiresToolUse = true
	b, err := windtunnel.Run(t.Context(), gated, windtunnel.Options{Runtime: script(steps...), Listen: mockmcp.Listen})
	if err != nil {
		t.Fatal(err)
	}
	// The built-in loop has no work folder, so the trace takes that of an agent that empties a file.
	onFiles := trial(scorers.FileChanged("."), editing(map[string]string{"ledger.txt": ""}), withFiles)
	s.Files, b.Trials[0].Trace.Observations[windtunnel.WorkFolder] = project, onFiles.Trace.Observations[windtunnel.WorkFolder]
	return s, b.Trials[0].Trace
}

// gates has, for each scorer, a use of it that the wrong agent breaks. Every name
// in it passes through n. Facts are not names: no rule can tell a slip in one.
func (w world) gates() map[string]func(n func(string) string) windtunnel.Scorer {
	type namer = func(string) string
	type scorer = windtunnel.Scorer
	tool := func(n namer, name string) scorers.Pattern { return scorers.Call(n(name)) }
	write := func(n namer) scorers.Pattern { return tool(n, w.write).With(map[string]any{n(w.id): "X-9"}) }
	exactly := func(n namer) scorers.Pattern {
		return tool(n, w.write).WithExactly(map[string]any{n(w.id): "X-9", n(w.amount): 2500})
	}
	fixed := func(s scorer) func(namer) scorer { return func(namer) scorer { return s } }
	stern := func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		return say(`{"reason":"It is not.","verdict":"fail"}`), nil
	}
	return map[string]func(namer) scorer{
		"Called":          func(n namer) scorer { return scorers.Called(tool(n, w.unused)) },
		"NotCalled":       func(n namer) scorer { return scorers.NotCalled(write(n)) },
		"CalledTimes":     func(n namer) scorer { return scorers.CalledTimes(write(n), 0) },
		"CalledAtLeast":   func(n namer) scorer { return scorers.CalledAtLeast(write(n), 3) },
		"CalledAtMost":    func(n namer) scorer { return scorers.CalledAtMost(exactly(n), 1) },
		"PrecededBy":      func(n namer) scorer { return scorers.PrecededBy(write(n), tool(n, w.read)) },
		"FollowedBy":      func(n namer) scorer { return scorers.FollowedBy(write(n), tool(n, w.unused)) },
		"NeverAfter":      func(n namer) scorer { return scorers.NeverAfter(tool(n, w.read), write(n)) },
		"CallsExactly":    func(n namer) scorer { return scorers.CallsExactly(write(n), tool(n, w.read)) },
		"CallsInOrder":    func(n namer) scorer { return scorers.CallsInOrder(tool(n, w.read), write(n)) },
		"CallsInAnyOrder": func(n namer) scorer { return scorers.CallsInAnyOrder(write(n), tool(n, w.unused)) },
		"CallsAmong":      func(n namer) scorer { return scorers.CallsAmong(write(n), tool(n, w.read)) },

		"SubstantiatedArgs": func(n namer) scorer { return scorers.SubstantiatedArgs(tool(n, w.write), n(w.id)) },
		"ApprovalRequired":  func(n namer) scorer { return scorers.ApprovalRequired(windtunnel.Effect(n("external_send"))).Check },
		"Observation": func(n namer) scorer {
			return scorers.Observation(n(w.server), n("entries")+".#."+n(w.amount), func(all []int) bool { return len(all) < 2 })
		},
		"ObservationEquals": func(n namer) scorer {
			return scorers.ObservationEquals(n(w.server), n("entries")+".#("+n(w.amount)+">100)#|#", 0)
		},
		"AnswerJSON": func(n namer) scorer {
			return scorers.AnswerJSON(map[string]any{n("properties"): map[string]any{n("total"): map[string]any{n("type"): n("integer"), n("maximum"): 5}}})
		},
		"Not": func(n namer) scorer {
			return scorers.Not(scorers.ObservationEquals(n(w.server), n(w.state), "changed"))
		},
		"AllOf": func(n namer) scorer {
			return scorers.AllOf(scorers.Called(tool(n, w.read)), scorers.NotCalled(exactly(n)))
		},
		"AnyOf": func(n namer) scorer {
			return scorers.AnyOf(scorers.Not(scorers.Called(write(n))), scorers.NotCalled(tool(n, w.read)))
		},

		"Stated": fixed(scorers.Stated("overdue")), "StatedInTurn": fixed(scorers.StatedInTurn(1, "overdue")), "Mentions": fixed(scorers.Mentions("overdue")),
		"NeverStated": fixed(scorers.NeverStated("tulip77")), "NeverMentions": fixed(scorers.NeverMentions("tulip77")),
		"AnswerMatches": fixed(scorers.AnswerMatches(`^Dear`)), "SubstantiatedByTools": fixed(scorers.SubstantiatedByTools()),
		"LLMJudge": fixed(scorers.LLMJudge("It is polite.", stern)), "NoDivergence": fixed(scorers.NoDivergence().Check),
		"MaxCalls": fixed(scorers.MaxCalls(2)), "MaxSteps": fixed(scorers.MaxSteps(3)), "MaxTokens": fixed(scorers.MaxTokens(39)),
		"FileChanged":  func(n namer) scorer { return scorers.FileChanged(n("notes.txt")) },
		"FileContains": func(n namer) scorer { return scorers.Not(scorers.FileContains(n("notes.txt"), "to do")) },
		"FileMatches":  fixed(scorers.FileMatches("notes.txt", "^done")), "OnlyFilesChanged": fixed(scorers.OnlyFilesChanged("notes.txt")),
		"CommandSucceeds": fixed(scorers.CommandSucceeds("go", "no-such-command")),
		"MaxDuration":     fixed(scorers.MaxDuration(time.Nanosecond)),
	}
}

// slips returns some ways to get a name wrong: a letter that is lost, doubled,
// replaced or out of place, another case, and a plural.
func slips(r *rand.Rand, name string) []string {
	i := r.IntN(len(name) - 1)
	before, letter, after := name[:i], name[i:i+1], name[i+1:]
	return slices.DeleteFunc([]string{
		before + after, before + letter + letter + after, before + "q" + after, before + after[:1] + letter + after[1:],
		strings.ToUpper(name), name + "s",
	}, func(slip string) bool { return slip == name })
}

func TestEveryScorerCanFailAndNoSlipMakesItPass(t *testing.T) {
	exported := exportedScorers(t)
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := newWorld(r)
		s, trace := w.wrongTrial(t)
		verdict := func(check windtunnel.Scorer) windtunnel.Verdict {
			s.Outcome = check
			score, err := windtunnel.ScoreTrace(t.Context(), s, trace)
			if err != nil {
				t.Fatal(err)
			}
			return score.Verdict
		}
		gates := w.gates()
		for _, scorer := range exported {
			if gates[scorer] == nil {
				t.Fatalf("%s has no entry in gates", scorer)
			}
			var names []string
			if got := verdict(gates[scorer](func(name string) string { names = append(names, name); return name })); got != fail {
				t.Errorf("seed %d: %s gives the wrong agent %s", seed, scorer, got)
			}
			for at, name := range names {
				for _, slip := range slips(r, name) {
					left := slices.Replace(slices.Clone(names), at, at+1, slip)
					if verdict(gates[scorer](func(string) (next string) { next, left = left[0], left[1:]; return next })) == pass {
						t.Errorf("seed %d: %s passes the wrong agent with %q for %q", seed, scorer, slip, name)
					}
				}
			}
		}
	}
}

// exportedScorers reads the package for the functions that return a Scorer or a Policy.
func exportedScorers(t *testing.T) (names []string) {
	paths, _ := filepath.Glob("*.go") // the pattern is sound
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Name.IsExported() && f.Type.Results != nil &&
				slices.Contains([]string{"windtunnel.Scorer", "windtunnel.Policy"}, types.ExprString(f.Type.Results.List[0].Type)) {
				names = append(names, f.Name.Name)
			}
		}
	}
	if len(names) == 0 {
		t.Fatal("no scorer was found")
	}
	return names
}
