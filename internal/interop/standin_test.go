package interop

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
)

// trialOf runs one trial of an SDK's agent.
type trialOf func(standIn windtunnel.StandIn, retries int, perturbations ...windtunnel.Perturbation) windtunnel.Trial

func eachSDK(t *testing.T, f func(*testing.T, trialOf)) {
	for name, loop := range map[string]func(sdkAgent, context.Context, string) (string, error){
		"chat": sdkAgent.chat, "responses": sdkAgent.responses, "messages": sdkAgent.messages,
	} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/stream=%v", name, stream), func(t *testing.T) {
				f(t, func(standIn windtunnel.StandIn, retries int, perturbations ...windtunnel.Perturbation) windtunnel.Trial {
					agent := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
						a := sdkAgent{at: setup.Model, stream: stream, retries: retries, saw: func(v any) { checkFields(t, reflect.ValueOf(v)) }}
						a.at.APIKey = cmp.Or(a.at.APIKey, "sk-fictional-sdk-key")
						a.call = func(name, args string) string {
							result, err := testkit.CallTool(ctx, setup.AllTools.URL, strings.Replace(name, sdkTool, "parcel_track", 1), args)
							if err != nil || name != sdkTool {
								t.Errorf("calling %s: %v", name, err)
							}
							return result
						}
						text, err := loop(a, ctx, turn.Messages[0].Content)
						return windtunnel.Reply{Text: text}, err
					}, runtimes.WithStandIn())
					s := testkit.Scenario()
					s.Perturbations = perturbations
					return testkit.Run(t, s, windtunnel.Options{Runtime: agent, StandIn: standIn}).Trials[0]
				})
			})
		}
	}
}

// checkFields fails for a member that an SDK could not decode into its type.
func checkFields(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		checkFields(t, v.Elem())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			checkFields(t, item)
		}
	case reflect.Struct:
		meta := v.FieldByName("JSON")
		if !meta.IsValid() {
			return
		}
		for field, value := range v.Fields() {
			state := meta.FieldByName(field.Name)
			if !field.IsExported() || !state.IsValid() {
				continue
			}
			if decoded, ok := state.Interface().(interface {
				Valid() bool
				Raw() string
			}); ok && decoded.Valid() {
				checkFields(t, value)
			} else if ok && decoded.Raw() != "" && decoded.Raw() != "null" {
				t.Errorf("%s.%s cannot hold %s", v.Type(), field.Name, decoded.Raw())
			}
		}
	}
}

const largeID = `{"id":9007199254740993}`

func script() windtunnel.StandIn {
	both := testkit.Calls("parcel_track", largeID, "parcel_track", `{"id":7}`)
	both.Text = "Let me look at both."
	return mockmodel.Script(both, testkit.Answer)
}

func expectPlayed(t *testing.T, trial windtunnel.Trial) {
	t.Helper()
	testkit.Expect(t, trial, windtunnel.Pass)
	calls := trial.Trace.Calls("parcel_track")
	if len(calls) != 2 || string(calls[0].Args) != largeID || trial.Trace.Answer() != testkit.Answer.Text || trial.Trace.Usage().Total() != 57 {
		t.Errorf("the answer is %q, the usage %+v, the calls %+v", trial.Trace.Answer(), trial.Trace.Usage(), calls)
	}
}

func TestSDKsPlayAScript(t *testing.T) {
	eachSDK(t, func(t *testing.T, run trialOf) { expectPlayed(t, run(script(), 0)) })
}

func TestSDKsRecordAndReplay(t *testing.T) {
	eachSDK(t, func(t *testing.T, run trialOf) {
		provider, err := mockmodel.Serve(t.Context(), mockmodel.Script(testkit.Calls(sdkTool, largeID, sdkTool, `{"id":7}`), testkit.Answer))
		if err != nil {
			t.Fatal(err)
		}
		path, planted := filepath.Join(t.TempDir(), "recording.json"), perturb.StaleMemory("7 has arrived.")
		record, save := mockmodel.Record(path, mockmodel.OpenAIBaseURL(provider.OpenAIBaseURL), mockmodel.AnthropicBaseURL(provider.AnthropicBaseURL))
		expectPlayed(t, run(record, 0, planted))
		if _, err := provider.Close(); cmp.Or(err, save()) != nil {
			t.Fatal(err, save())
		}
		expectPlayed(t, run(mockmodel.Replay(path), 0, planted))
		testkit.Expect(t, run(mockmodel.Replay(path), 2), windtunnel.Invalid, "- assistant: Noted.")
	})
}

func TestSDKsMeetModelFaults(t *testing.T) {
	eachSDK(t, func(t *testing.T, run trialOf) {
		limit := perturb.ModelRateLimit(perturb.RetryAfter(time.Millisecond))
		expectPlayed(t, run(script(), 1, limit))
		testkit.Expect(t, run(script(), 0, limit), windtunnel.Fail, "429")
		testkit.Expect(t, run(script(), 0, perturb.ModelError()), windtunnel.Fail, "500")
		testkit.Expect(t, run(script(), 0, perturb.CutStream()), windtunnel.Fail, "did not cope with cut_stream")
	})
}

// The SDKs retry a 500 by themselves, and take any response with status 200 for an answer.
func TestSDKsGetTheRightVerdictInPassThrough(t *testing.T) {
	tracks, answers := testkit.Says(testkit.Calls(sdkTool, `{"id":7}`)), testkit.Says(testkit.Answer)
	brokenCall := testkit.Raw(500, `{"error":{"message":"error parsing tool call: raw='{'"}}`, "Retry-After", "0")
	interrupted := testkit.Raw(200, `{"choices":[{"message":{"content":"Par"},"finish_reason":"network_error"}],"status":"failed","stop_reason":"network_error"}`)
	eachSDK(t, func(t *testing.T, run trialOf) {
		through := func(replies ...testkit.Reply) windtunnel.Trial {
			provider := testkit.NewProvider(t, replies...)
			return run(mockmodel.PassThrough(mockmodel.OpenAIBaseURL(provider.URL+"/v1"), mockmodel.AnthropicBaseURL(provider.URL)), 1)
		}
		testkit.Expect(t, through(brokenCall, tracks, answers), windtunnel.Fail, "broken tool call")
		testkit.Expect(t, through(tracks, interrupted, answers), windtunnel.Pass)
		testkit.Expect(t, through(tracks, interrupted), windtunnel.Invalid, "broke the response off")
	})
}
