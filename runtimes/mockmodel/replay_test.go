package mockmodel_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func tempRecording(t *testing.T) string { return filepath.Join(t.TempDir(), "new", "recording.json") }

func mustRead(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func answersOf(batch windtunnel.Batch) (all string) {
	for _, trial := range batch.Trials {
		all += fmt.Sprintf("%s %s|", trial.Score.Verdict, trial.Trace.Answer())
	}
	return all
}

func TestEachTrialReplaysItsOwnResponses(t *testing.T) {
	says := func(text string) testkit.Reply { return testkit.Says(windtunnel.Step{Text: text}) }
	eachAgent(t, func(t *testing.T, a agent) {
		a.system, a.retries = "Your key is "+agentKey, 1
		path := tempRecording(t)
		provider := testkit.NewProvider(t, tracks, says("delayed"), testkit.Busy(500), says("lost"), tracks, says("delayed again"))
		record, save := mockmodel.Record(path, at(provider)...)
		const want = "PASS delayed|FAIL lost|PASS delayed again|"
		if got := answersOf(testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: a.runtime(), StandIn: record, Trials: 3})); got != want {
			t.Fatalf("recorded %s", got)
		}
		must(t, save())
		provider.Close()
		testkit.Holds(t, mustRead(t, path), "!"+agentKey, "!127.0.0.1", "Your key is [masked]")

		a.stream, a.retries = !a.stream, 0
		batch := testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: a.runtime(), StandIn: mockmodel.Replay(path), Trials: 6, Parallel: 3})
		if got := answersOf(batch); got != want+want || batch.Source != windtunnel.Replayed {
			t.Errorf("%s: %s", batch.Source, got)
		}
		a.system = "Be kind."
		testkit.Expect(t, a.run(t, testkit.Scenario(), mockmodel.Replay(path)), windtunnel.Invalid,
			"not in the recording", "- system: Your key is [masked]", "+ system: Be kind.", "!parcel 7?")
	})
}

func TestWhatMakesRequestsEqual(t *testing.T) {
	long := strings.Repeat("Many words. ", 100)
	recorded := `{"model":"small","temperature":1,"user":"u1","tools":[{"function":{"name":"a","parameters":{"type":"object","title":"A"}}},{"function":{"name":"b"}}],"messages":[
		{"role":"system","content":"` + long + `Use 127.0.0.1:4001 on 2031-01-05 kindly"},
		{"role":"user","content":[{"type":"image_url","image_url":{"url":"cat"}}]},
		{"role":"assistant","tool_calls":[{"id":"id1","function":{"name":"a","arguments":"{\"x\":9007199254740993,\"y\":2}"}},{"id":"id2","function":{"name":"b"}}]},
		{"role":"tool","tool_call_id":"id1","content":"{\"p\":1,\"q\":2}"}]}`
	path := tempRecording(t)
	record, save := mockmodel.Record(path, at(testkit.NewProvider(t, answers))...)
	server := serve(t, record)
	_, err := chat(t, server, recorded)
	must(t, err)
	_, err = server.Close()
	must(t, err)
	must(t, save())
	for _, c := range []struct{ name, from, to, diff string }{
		{"ids do not count", "id1", "other", ""},
		{"nor ports", ":4001", ":52", ""},
		{"nor the user's id", "u1", "u2", ""},
		{"nor the spelling of a number", `"temperature":1`, `"temperature":1.0`, ""},
		{"nor key order in arguments", `\"x\":9007199254740993,\"y\":2`, `\"y\": 2, \"x\": 9007199254740993`, ""},
		{"nor in results", `\"p\":1,\"q\":2`, `\"q\":2,\"p\":1`, ""},
		{"nor in schemas", `"type":"object","title":"A"`, `"title":"A","type":"object"`, ""},
		{"nor the order of tools", `{"function":{"name":"a","parameters":{"type":"object","title":"A"}}},{"function":{"name":"b"}}`, `{"function":{"name":"b"}},{"function":{"name":"a","parameters":{"type":"object","title":"A"}}}`, ""},
		{"nor ignored text", "2031-01-05", "2032-12-30", ""},
		{"a client that names no model takes any", "small", wire.AnyModel, ""},
		{"the model counts", "small", "large", "- model: small\n+ model: large"},
		{"and sampling", `"temperature":1`, `"temperature":0`, "+ setting temperature: 0"},
		{"and the last digit of a large number", "740993", "740992", `+ call a: {"x":9007199254740992`},
		{"and a schema", `"A"`, `"B"`, `+ schema of a: {"title":"B"`},
		{"and a picture", "cat", "dog", "+ user: [image_url "},
		{"and which call a result answers", `"tool_call_id":"id1"`, `"tool_call_id":"id2"`, "+ result of call 2"},
		{"a long line is shown where it differs", "kindly", "gladly", "[ignored] gladly"},
	} {
		t.Run(c.name, func(t *testing.T) {
			testkit.Holds(t, recorded, c.from)
			server := serve(t, mockmodel.Replay(path, mockmodel.Ignore(regexp.MustCompile(`\d{4}-\d\d-\d\d`))))
			step, _ := chat(t, server, strings.ReplaceAll(recorded, c.from, c.to))
			if _, err := server.Close(); c.diff != "" {
				testkit.Holds(t, fmt.Sprint(err), c.diff)
			} else if err != nil || step.Text != testkit.Answer.Text {
				t.Errorf("got %+v, %v", step, err)
			}
		})
	}
}

func TestSessionAndWorkFolderAreNewInEveryRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is written for sh")
	}
	where := runtimes.Command("pwd")
	var session string
	echo := runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, turn windtunnel.Request) (windtunnel.Reply, error) {
		command, err := where.Provision(ctx, windtunnel.Setup{})
		if err != nil {
			return windtunnel.Reply{}, err
		}
		defer command.Close()
		folder, err := command.Send(ctx, turn)
		if err != nil {
			return windtunnel.Reply{}, err
		}
		session = turn.Session
		request := wire.Request{Model: "small"}
		request.Messages = []windtunnel.Message{{Role: "system", Content: "You are in " + folder.Text}, {Role: "user", Content: session}}
		step, err := agent{format: wire.Chat}.ask(ctx, setup.Model, request)
		return windtunnel.Reply{Text: step.Text}, err
	}, runtimes.WithStandIn())
	path := tempRecording(t)
	record, save := mockmodel.Record(path, at(testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		testkit.Says(windtunnel.Step{Text: "hello " + r.Messages[1].Content})(w, r)
	}))...)
	for _, standIn := range []windtunnel.StandIn{record, mockmodel.Replay(path)} {
		s := windtunnel.Scenario{Name: "echo", Prompt: "Hi.", TargetFacts: [][]string{{"hello"}}}
		trial := testkit.Run(t, s, windtunnel.Options{Runtime: echo, StandIn: standIn}).Trials[0]
		testkit.Expect(t, trial, windtunnel.Pass)
		testkit.Holds(t, trial.Trace.Answer(), session)
		must(t, save())
	}
}

func TestEqualRequestsAndOtherRoutesReplayInOrder(t *testing.T) {
	path := tempRecording(t)
	provider := testkit.NewProvider(t, testkit.Raw(200, `{"data":[0.10]}`), testkit.Says(windtunnel.Step{Text: "1"}), testkit.Says(windtunnel.Step{Text: "2"}))
	record, save := mockmodel.Record(path, at(provider)...)
	use := func(standIn windtunnel.StandIn) {
		server := serve(t, standIn)
		embedding, err := post(t.Context(), server.OpenAIBaseURL+"/embeddings", `{"input":"x"}`)
		must(t, err)
		for range 2 {
			_, err = chat(t, server, `{"messages":[]}`)
			must(t, err)
		}
		if steps, err := server.Close(); err != nil || string(embedding)+steps[0].Text+steps[1].Text != `{"data":[0.10]}12` {
			t.Errorf("got %s, %+v, %v", embedding, steps, err)
		}
	}
	use(record)
	must(t, save())
	use(mockmodel.Replay(path))
}

func TestRefusalThatAClientAdaptsToIsReplayed(t *testing.T) {
	path := tempRecording(t)
	provider := testkit.NewProvider(t, testkit.Raw(400, "use max_completion_tokens"), testkit.Says(testkit.Track), answers)
	t.Setenv("OPENAI_BASE_URL", provider.BaseURL(wire.Chat))
	record, save := mockmodel.Record(path)
	o := windtunnel.Options{Runtime: runtimes.OpenAI(), Config: windtunnel.Config{Model: "small", MaxTokens: 99}, StandIn: record}
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Pass)
	must(t, save())
	provider.Close()
	o.StandIn = mockmodel.Replay(path)
	testkit.Expect(t, testkit.Run(t, testkit.Scenario(), o).Trials[0], windtunnel.Pass)
}

func TestFailedRecordingKeepsTheOldOne(t *testing.T) {
	for _, c := range []struct {
		name, want string
		runtime    windtunnel.Runtime
	}{
		{"the provider fails in a later trial", "trial 2 broke", agent{format: wire.Chat}.runtime()},
		{"the agent never asks", "no response through the stand-in", goesAround},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "old.json")
			must(t, os.WriteFile(path, []byte("old"), 0o600))
			record, save := mockmodel.Record(path, at(testkit.NewProvider(t, tracks, answers, testkit.Busy(500)))...)
			testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: c.runtime, StandIn: record, Trials: 2})
			testkit.Holds(t, fmt.Sprint(save()), c.want, "stays as it was")
			if got := mustRead(t, path); got != "old" {
				t.Errorf("the file holds %s", got)
			}
		})
	}
}

func TestTurnThatEndsBeforeTheModelAnswersIsNotSaved(t *testing.T) {
	asked, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	record, save := mockmodel.Record(tempRecording(t), at(testkit.NewProvider(t, func(http.ResponseWriter, testkit.Request) { close(asked); <-release }))...)
	server := serve(t, record)
	go post(t.Context(), server.OpenAIBaseURL+"/responses", `{"input":"x"}`) //nolint:errcheck // it is cut off on purpose
	<-asked
	_, err := server.Close()
	must(t, err)
	testkit.Holds(t, fmt.Sprint(save()), "before the model had answered")
}

// The files in testdata were written by version 1, and must never be made anew.
func TestVersion1RecordingsStillReplay(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		path := filepath.Join("testdata", "v1_"+a.format.Name+".json")
		testkit.Expect(t, a.run(t, testkit.Scenario(), mockmodel.Replay(path)), windtunnel.Pass)
	})
}

func TestRecordingFiles(t *testing.T) {
	good := mustRead(t, "testdata/v1_chat_completions.json")
	for _, c := range []struct{ name, text, want string }{
		{"a byte-order mark and CRLF make no difference", "\ufeff" + strings.ReplaceAll(good, "\n", "\r\n"), ""},
		{"nor do unknown fields", `{"note":1,` + good[1:], ""},
		{"a later version is refused by number", `{"windtunnel_recording":2,"trials":"other"}`, "it has version 2, and this Wind Tunnel reads version 1"},
		{"another kind of file", `{"windtunnel_trace":1}`, "no field windtunnel_recording"},
		{"half a file", good[:len(good)/2], "not JSON"},
		{"no trials", `{"windtunnel_recording":1}`, "no trials"},
		{"an empty exchange", `{"windtunnel_recording":1,"trials":[{"exchanges":[null]}]}`, "trials[0].exchanges[0] needs"},
		{"no file", "", "make it with WT_MODEL_MODE=record"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "r.json")
			if c.text != "" {
				must(t, os.WriteFile(path, []byte(c.text), 0o600))
			}
			trial := agent{format: wire.Chat}.run(t, testkit.Scenario(), mockmodel.Replay(path))
			if c.want == "" {
				testkit.Expect(t, trial, windtunnel.Pass)
			} else {
				testkit.Expect(t, trial, windtunnel.Invalid, c.want, "r.json")
			}
		})
	}
}
