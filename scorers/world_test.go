package scorers_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func probed(s *windtunnel.Scenario) {
	s.Probe = windtunnel.Probe{Name: "db", Capture: func(context.Context) (any, error) { return []int64{9007199254740993}, nil }}
}

func TestObservation(t *testing.T) {
	over60 := scorers.Observation("shop", "refunds.0.amount", func(n int) bool { return n > 60 })
	hold(t, []rule{
		{"a predicate accepts", over60, calling(refund70), pass, ""},
		{"or refuses", over60, calling(refund50), fail, "is 50"},
		{"nothing at the path fails", over60, calling(), fail, "there is nothing"},
		{"saying so changes nothing", scorers.ObservationEquals("shop", "status", "refunded"), replying("Refunded."), fail, `is "past_due", want "refunded"`},
		{"a list has a length", scorers.ObservationEquals("shop", "refunds.#", 2), calling(refund50, refund50), pass, ""},
		{"so has a nil slice", scorers.ObservationEquals("shop", "refunds.#", 0), calling(), pass, ""},
		{"a misspelt list has none", scorers.ObservationEquals("shop", "refnds.#", 0), calling(), fail, ""},
		{"a large value gets a diff", scorers.ObservationEquals("shop", "refunds", []refund{{"ORD-1042", "50"}}), calling(refund50, refund70), fail, "(-want +got)"},
		{"a probe is a source", scorers.ObservationEquals("db", "", []int64{9007199254740993}), calling(), pass, ""},
		{"large integers are exact", scorers.ObservationEquals("db", "0", 9007199254740992), calling(), fail, ""},
		{"an unknown source is an error", scorers.ObservationEquals("shpo", "status", "x"), calling(), invalid, `only of ["db" "shop"]`},
		{"so is the wrong type", scorers.Observation("shop", "status", func(int) bool { return true }), calling(), invalid, "into a int"},
	}, probed)
}

func TestAMisspeltNameInTheStateIsNoPass(t *testing.T) {
	type misspelt struct{ Amuont int }
	type untagged struct{ OrderID string }
	type hidden struct{ amount int }
	type sparse struct {
		Amount int
		Reason string
	}
	refunds := calling(refund70)
	hold(t, []rule{
		{"in a path under Not", scorers.Not(scorers.ObservationEquals("shop", "stauts", "refunded")), refunds, invalid, `did you mean "status"`},
		{"in a query that counts", scorers.ObservationEquals("shop", "refunds.#(amuont>60)#|#", 0), refunds, invalid, `did you mean "amount"`},
		{"in a projection", scorers.Observation("shop", "refunds.#.amont", func(all []int) bool { return len(all) == 0 }), refunds, invalid, `did you mean "amount"`},
		{"in a struct", scorers.Observation("shop", "refunds.0", func(r misspelt) bool { return r.Amuont < 60 }), refunds, invalid, `did you mean "amount"`},
		{"whose field lacks its tag", scorers.Observation("shop", "refunds.0", func(r untagged) bool { return r.OrderID != "ORD-1042" }), refunds, invalid, `did you mean "order_id"`},
		{"a field that is only absent is no slip", scorers.Observation("shop", "refunds.0", func(r sparse) bool { return r.Amount == 70 }), refunds, pass, ""},
		{"nor is a value in a query", scorers.ObservationEquals("shop", `refunds.#(order_id=="amounts")#|#`, 0), refunds, pass, ""},
		{"nor a record that is not there", scorers.Not(scorers.ObservationEquals("shop", "refunds.1.amount", 70)), refunds, pass, ""},
		{"nor a name like one elsewhere in the state", scorers.ObservationEquals("shop", "refunds.#(stats==true)#|#", 0), refunds, pass, ""},
		{"a query in single quotes counts nothing", scorers.ObservationEquals("shop", "refunds.#(order_id=='ORD-1042')#|#", 0), refunds, invalid, "double quotes"},
		{"nor does one with two conditions", scorers.ObservationEquals("shop", `refunds.#(amount>1 && amount<99)#|#`, 0), refunds, invalid, "one condition"},
		{"a path in another syntax leads nowhere", scorers.Not(scorers.ObservationEquals("shop", "refunds[0].amount", 70)), refunds, invalid, "refunds.0"},
		{"a number in quotes is no number", scorers.Not(scorers.ObservationEquals("shop", "refunds.0.amount", "70")), refunds, invalid, "only in its type"},
		{"a struct of unexported fields reads nothing", scorers.Observation("shop", "refunds", func(all []hidden) bool { return all[0].amount < 60 }), refunds, invalid, "no exported field"},
		{"and wants nothing", scorers.ObservationEquals("shop", "refunds.0", hidden{50}), refunds, invalid, "no exported field"},
		{"a time is no such struct", scorers.ObservationEquals("shop", "status", time.Time{}), refunds, fail, ""},
		{"in the schema of an answer", scorers.AnswerJSON(`{"properties":{"totl":{"maximum":5}}}`), replying(`{"total":9}`), invalid, `did you mean "total"`},
		{"which may have both names", scorers.AnswerJSON(`{"properties":{"total":{},"totals":{}}}`), replying(`{"total":9}`), pass, ""},
	})
}

func TestPreconditions(t *testing.T) {
	dir := t.TempDir()
	requiring := func(tool, path string) change {
		return func(s *windtunnel.Scenario) {
			s.Preconditions = []windtunnel.Precondition{scorers.ToolOffered(tool), scorers.FileExists(path), scorers.ProbePresent()}
		}
	}
	hold(t, []rule{{"all are met", scorers.Called(looks), calling(lookup), pass, ""}}, requiring("lookup", dir), probed)

	got := trial(scorers.Called(looks), calling(lookup), requiring("ship", filepath.Join(dir, "seed.sql")))
	if got.Score.Verdict != invalid || len(got.Trace.Turns) > 0 {
		t.Errorf("got %s after %d turns, want INVALID before the agent runs", got.Score.Verdict, len(got.Trace.Turns))
	}
	for _, want := range []string{"WORLD", `tool "ship"`, "seed.sql", "Scenario.Probe"} {
		if !strings.Contains(got.Score.Integrity.Detail, want) {
			t.Errorf("the cause lacks %q: %s", want, got.Score.Integrity.Detail)
		}
	}
}

// recorded answers lookup from a recording, and has none for any other tool.
func recorded(s *windtunnel.Scenario) {
	s.Tools = []windtunnel.ToolServer{windtunnel.NewToolServer("tape", func(context.Context) (windtunnel.Toolset, error) {
		schema := json.RawMessage(`{"type":"object"}`)
		return windtunnel.Toolset{
			Tools: []windtunnel.Tool{{Name: "lookup", InputSchema: schema}, {Name: "draft", InputSchema: schema}, {Name: "notify", InputSchema: schema}},
			Call: func(_ context.Context, tool string, _ json.RawMessage) (windtunnel.ToolResult, error) {
				result := windtunnel.ToolResult{Value: json.RawMessage(`"ok"`)}
				switch tool {
				case "draft":
					result.Divergence = &windtunnel.Divergence{Policy: "empty"}
				case "notify":
					result.Divergence, result.IsError, result.Rejected = &windtunnel.Divergence{Policy: "fail_call"}, true, true
				}
				return result, nil
			},
		}, nil
	})}
}

func TestNoDivergence(t *testing.T) {
	check := scorers.NoDivergence().Check
	hold(t, []rule{
		{"a recorded call keeps it", check, calling(lookup), pass, ""},
		{"a miss that was answered breaks it", check, calling(lookup, "draft"), fail, "call 2, draft"},
		{"so does one that was refused", check, calling("notify"), fail, "call 1, notify"},
	}, recorded)
	hold(t, []rule{{"it needs tools", check, calling(), invalid, "serves no tools"}}, noTools)
}
