package store_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var everyKind = windtunnel.Usage{InputTokens: 60, OutputTokens: 50, CachedTokens: 4, CacheWriteTokens: 3, CacheWriteHourTokens: 2, ReasoningTokens: 1}

func saying(name, text string) windtunnel.Model {
	return windtunnel.Model(func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		return windtunnel.Step{Text: text, Usage: everyKind}, nil
	}).BilledAs(name)
}

// priceList knows the price of the given models.
func priceList(usd map[string]float64) windtunnel.Prices {
	return func(model string, _ windtunnel.Usage) (float64, bool) {
		cost, known := usd[model]
		return cost, known
	}
}

// billed has a model in each role: wren is the agent, lark the user and rook the judge.
func billed(prices map[string]float64) (windtunnel.Scenario, windtunnel.Options) {
	s := windtunnel.Scenario{
		Name: "billed", User: windtunnel.SimulatedUser{Model: saying("lark", "Hello."), Goal: "A greeting.", MaxTurns: 1},
		Outcome: scorers.LLMJudge("It greets.", saying("rook", `{"reason":"It does.","verdict":"pass"}`)),
	}
	return s, windtunnel.Options{Runtime: runtimes.Loop(saying("wren", "Good day.")), Prices: priceList(prices)}
}

func TestABillComesBackWhole(t *testing.T) {
	for name, c := range map[string]struct {
		prices    map[string]float64
		want, row string
	}{
		"each role keeps its cost":    {map[string]float64{"wren": 1, "lark": 2, "rook": 4}, "$7.00 (agent $1.00, user $2.00, judge $4.00)", "7"},
		"a free model stays known":    {map[string]float64{"wren": 1, "lark": 0, "rook": 0}, "$1.00 (agent $1.00, ", "1"},
		"a free batch costs zero":     {map[string]float64{"wren": 0, "lark": 0, "rook": 0}, "!unknown", "0"},
		"an unknown cost is not zero": {map[string]float64{"wren": 1, "lark": 2}, `cost unknown (no price for "rook"), and at least $3.00`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s, o := billed(c.prices)
			live := saveBatch(t, dir, s, o)
			loaded, err := store.LoadTrace(live.Trials[0].Path)
			if err != nil {
				t.Fatal(err)
			}
			for _, saved := range []windtunnel.Bill{loaded.Bill, testkit.BillOf(scan(t, dir).Batches[0])} {
				if diff := cmp.Diff(live.Bill(), saved); diff != "" {
					t.Error(diff)
				}
			}
			testkit.Holds(t, loaded.Bill.String(), c.want)
			if got := gjson.Get(textOf(t, dir, "ledger.ndjsonl"), "cost_usd").Raw; got != c.row {
				t.Errorf("the ledger has the cost %q, want %q", got, c.row)
			}
		})
	}
}

func TestLaterPricesFillInOnlyWhatWasUnknown(t *testing.T) {
	dir := t.TempDir()
	s, o := billed(map[string]float64{"wren": 1})
	saveBatch(t, dir, s, o)
	runs := scan(t, dir)
	priced := runs.Priced(priceList(map[string]float64{"wren": 100, "lark": 2, "rook": 4}))
	testkit.Holds(t, testkit.BillOf(priced.Batches[0]).String(), "$7.00 (agent $1.00")
	testkit.Holds(t, testkit.BillOf(runs.Batches[0]).String(), "cost unknown")
}

func TestATraceWithoutABillGetsOneFromItsTurns(t *testing.T) {
	const agent, user = `{"role":"assistant","usage":{"input_tokens":9}}`, `{"role":"user","usage":{"input_tokens":9}}`
	for name, c := range map[string]struct{ members, want string }{
		"each response is charged":     {`"model":"wren","turns":[` + agent + `,` + agent + `]`, "$2.00"},
		"no usage is not free":         {`"model":"wren","turns":[{"role":"assistant"}]`, "cost unknown (the agent reports no token usage)"},
		"no model is not free":         {`"model":"unknown","turns":[` + agent + `]`, "cost unknown (the agent's model has no name)"},
		"a simulated user is not free": {`"model":"wren","turns":[` + user + `,` + agent + `]`, "cost unknown (the user's model has no name), and at least $1.00"},
		"a script is free":             {`"model":"wren","model_source":"scripted","turns":[` + agent + `]`, windtunnel.Bill{}.String()},
		"a replay is free":             {`"model":"wren","model_source":"replayed","turns":[` + agent + `]`, windtunnel.Bill{}.String()},
	} {
		t.Run(name, func(t *testing.T) {
			trace, err := store.DecodeTrace([]byte(`{"run_id":"r","scenario_id":"s",` + c.members + `}`))
			if err != nil {
				t.Fatal(err)
			}
			if got := trace.Bill.Priced(priceList(map[string]float64{"wren": 1})).String(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestReleasedRunsGetABill(t *testing.T) {
	byToken := func(_ string, used windtunnel.Usage) (float64, bool) { return float64(used.Total()), true }
	runs := scan(t, "testdata/runs", "testdata/live") // from before traces had bills
	sources := map[windtunnel.Source]bool{}
	for i, b := range runs.Priced(byToken).Batches {
		sources[b.Source] = true
		for j, s := range b.Trials {
			trace, err := store.LoadTrace(s.Path)
			if err != nil {
				t.Fatal(err)
			}
			want := 0
			if b.Source == windtunnel.Live {
				want = trace.Usage().Total()
			}
			if usd, known := s.Bill().USD(); !known || usd != float64(want) {
				t.Errorf("%s costs %s, want $%d", s.Path, s.Bill(), want)
			}
			if diff := cmp.Diff(trace.Bill, runs.Batches[i].Trials[j].Bill()); diff != "" {
				t.Errorf("%s has another bill when it is scanned:\n%s", s.Path, diff)
			}
		}
	}
	if !sources[windtunnel.Live] || !sources[windtunnel.Scripted] {
		t.Errorf("the samples have the sources %v, want live and scripted ones", sources)
	}
}

func TestRunsOfGivesWhatScanReadsBack(t *testing.T) {
	const key = "wt-9fK2mQ7xLp4Zr8Vb"
	type (
		scenario = windtunnel.Scenario
		options  = windtunnel.Options
	)
	atSecond := func(err error) func(context.Context, int, func() windtunnel.Trial) error {
		return func(_ context.Context, number int, run func() windtunnel.Trial) error {
			if number == 2 {
				return err
			}
			run()
			return nil
		}
	}
	replying := func(reply windtunnel.Reply, err error) windtunnel.Runtime {
		return runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			return reply, err
		})
	}
	for name, change := range map[string]func(*scenario, *options){
		"a pass":              func(*scenario, *options) {},
		"a failure":           func(s *scenario, _ *options) { s.TargetFacts = [][]string{{"lost"}} },
		"INVALID trials":      func(_ *scenario, o *options) { o.Runtime = replying(windtunnel.Reply{}, errors.New("down")) },
		"an agent of no cost": func(_ *scenario, o *options) { o.Runtime = replying(windtunnel.Reply{Text: "Soon."}, nil) },
		"a stop":              func(_ *scenario, o *options) { o.Each = atSecond(errors.New("the budget is spent")) },
		"a trial left out":    func(_ *scenario, o *options) { o.Each = atSecond(nil) },
		"a reliability":       func(s *scenario, _ *options) { s.Reliability = windtunnel.Reliability{Accept: 0.8, Reject: 0.2} },
		"a gate":              func(s *scenario, _ *options) { s.Gate = []windtunnel.Layer{windtunnel.Trajectory} },
		"a bill":              func(s *scenario, o *options) { *s, *o = billed(map[string]float64{"wren": 1}) },
		"credentials": func(s *scenario, o *options) {
			s.Prompt, o.Label, o.Runtime = "Use "+key, "with-"+key, runtimes.Loop(saying("wren@"+key, "Soon."))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("DEPOT_API_KEY", key)
			dir, s, o := t.TempDir(), tracking, options{Trials: 3, Parallel: 1, Test: "TestB"}
			change(&s, &o)
			got := store.RunsOf(saveBatch(t, dir, s, o), saveBatch(t, dir, tracking, options{Test: "TestA"}))
			if diff := cmp.Diff(scan(t, dir).Batches, got.Batches, cmp.AllowUnexported(store.Summary{}), cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(windtunnel.Probe{})); diff != "" {
				t.Errorf("- scanned, + of the batches:\n%s", diff)
			}
			if strings.Contains(fmt.Sprint(got), key) {
				t.Error("the key is not masked")
			}
		})
	}
}
