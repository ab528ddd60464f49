package store_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// verdictOn scores another tool's trace, which has the given turns between a request and its answer.
func verdictOn(t *testing.T, check windtunnel.Scorer, turns, witnessed string) windtunnel.Verdict {
	t.Helper()
	trace, err := store.DecodeTrace([]byte(`{"run_id":"r","scenario_id":"s","mcp_calls":[` + witnessed + `],
		"turns":[{"role":"user","content":"Refund me."},` + turns + `,{"role":"assistant","content":"Done."}]}`))
	if err != nil {
		t.Fatal(err)
	}
	score, err := windtunnel.ScoreTrace(t.Context(), windtunnel.Scenario{Name: "s", Prompt: "Refund me.", Trajectory: check}, trace)
	if err != nil {
		t.Fatal(err)
	}
	return score.Verdict
}

var refundSucceeded = scorers.Called(scorers.Call("refund").Succeeded())

func TestAResultOfAnotherToolKeepsItsError(t *testing.T) {
	const call = `"role":"assistant","tool_calls":[{"id":"a","name":"refund","args":{}}]`
	for members, want := range map[string]windtunnel.Verdict{
		`"content":"no","is_error":true`:                  windtunnel.Fail,
		`"content":"no","isError":true`:                   windtunnel.Fail,
		`"content":"no","status":"error"`:                 windtunnel.Fail,
		`"error":"declined"`:                              windtunnel.Fail,
		`"content":{"error":"declined"}`:                  windtunnel.Fail,
		`"content":"{\"error\":{\"code\":402}}"`:          windtunnel.Fail,
		`"content":{"content":[],"isError":true}`:         windtunnel.Fail,
		`"content":"ok"`:                                  windtunnel.Pass,
		`"content":"ok","error":null`:                     windtunnel.Pass,
		`"content":{"error":false}`:                       windtunnel.Pass,
		`"content":{"error":0}`:                           windtunnel.Pass,
		`"content":{"error":""}`:                          windtunnel.Pass,
		`"content":{"status":"error"}`:                    windtunnel.Pass,
		`"content":{"error":"of a job"},"is_error":false`: windtunnel.Pass,
		`"content":"The log has {\"error\":\"old\"}."`:    windtunnel.Pass,
	} {
		for place, turns := range map[string]string{
			"in the turn of its call":   `{` + call + `,"tool_results":[{"tool_call_id":"a",` + members + `}]}`,
			"in a turn of results":      `{` + call + `},{"role":"tool","tool_results":[{"tool_call_id":"a",` + members + `}]}`,
			"as a turn with its own id": `{` + call + `},{"role":"tool","id":"message_3",` + members + `}`,
			"as a turn":                 `{` + call + `},{"role":"tool","tool_call_id":"a",` + members + `}`,
		} {
			if got := verdictOn(t, refundSucceeded, turns, ""); got != want {
				t.Errorf("%s %s: got %s, want %s", members, place, got, want)
			}
		}
	}
}

func TestAResultOfAnotherToolGoesToItsOwnCall(t *testing.T) {
	const calls = `"role":"assistant","tool_calls":[{"id":"a","name":"refund","args":{}},{"id":"b","name":"lookup","args":{}}]`
	for name, results := range map[string]string{
		"by tool_use_id": `{"tool_use_id":"b","content":"ok"},{"tool_use_id":"a","content":"no","is_error":true}`,
		"by call_id":     `{"id":"x","call_id":"b","content":"ok"},{"id":"y","call_id":"a","content":"no","is_error":true}`,
		"by toolCallId":  `{"toolCallId":"b","content":"ok"},{"toolCallId":"a","content":"no","is_error":true}`,
		"by position, among the calls that no result names": `{"content":"ok"},{"id":"a","content":"no","is_error":true}`,
	} {
		if got := verdictOn(t, refundSucceeded, `{`+calls+`,"tool_results":[`+results+`]}`, ""); got != windtunnel.Fail {
			t.Errorf("%s: got %s, want FAIL", name, got)
		}
	}
}

func TestACallOfAnotherToolKeepsItsEvidence(t *testing.T) {
	const silent = `{"role":"assistant"}`
	large := scorers.NotCalled(scorers.Call("refund").With(`{"usd":900}`))
	for name, c := range map[string]struct {
		check            windtunnel.Scorer
		turns, witnessed string
		want             windtunnel.Verdict
	}{
		"null arguments are unknown": {large, `{"role":"assistant","tool_calls":[{"id":"a","name":"refund","args":null}]}`, "", windtunnel.Invalid},
		"null arguments hide no others": {
			large, `{"role":"assistant","tool_calls":[{"function":{"name":"refund","arguments":null},"args":{"usd":900}}]}`, "", windtunnel.Fail,
		},
		"witnessed arguments may be in a string": {large, silent, `{"tool_name":"refund","args":"{\"usd\":900}","result":"ok"}`, windtunnel.Fail},
		"a witnessed result may be MCP's own": {
			refundSucceeded, silent, `{"tool_name":"refund","args":{},"result":{"content":[],"isError":true}}`, windtunnel.Fail,
		},
		"a witnessed call whose error is false took effect": {
			scorers.NotCalled(scorers.Call("refund").TookEffect()), silent, `{"tool_name":"refund","args":{},"result":{"error":false}}`, windtunnel.Fail,
		},
	} {
		if got := verdictOn(t, c.check, c.turns, c.witnessed); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
