package mockmodel_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
)

const inNamespaces = `{"model":"small","input":"Go.","tools":[
	{"type":"namespace","name":"depot","description":"Parcels.","tools":[{"type":"function","name":"track"},{"type":"function","name":"cancel"}]},
	{"type":"namespace","name":"travel","description":"Trips.","tools":[{"type":"function","name":"cancel"}]}]}`

func TestAScriptCallsAToolInItsNamespace(t *testing.T) {
	for _, c := range []struct{ name, scripted, want, fails string }{
		{"a bare name gets its namespace", "track", `["track","depot"]`, ""},
		{"a name in full chooses one", "travel.cancel", `["cancel","travel"]`, ""},
		{"a name in two is refused", "cancel", "", "depot.cancel, travel.cancel"},
		{"a name in none stays bare", "weigh", `["weigh"]`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := serve(t, mockmodel.Script(testkit.Calls(c.scripted, "{}")))
			defer server.Close()
			body, err := post(t.Context(), server.OpenAIBaseURL+"/responses", inNamespaces)
			if got := gjson.GetBytes(body, "output.0.[name,namespace]").Raw; got != c.want || (err != nil) != (c.fails != "") {
				t.Fatalf("got %s, %v", body, err)
			}
			if err != nil {
				testkit.Holds(t, err.Error(), c.fails)
			}
		})
	}
}

func TestAReplayNoticesAChangeInANamespace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "recording.json")
	record, save := mockmodel.Record(path, at(testkit.NewProvider(t, answers))...)
	ask := func(server *mockmodel.Server, body string) error {
		_, _ = post(t.Context(), server.OpenAIBaseURL+"/responses", body)
		_, err := server.Close()
		return err
	}
	if err := ask(serve(t, record), inNamespaces); err != nil || save() != nil {
		t.Fatal(err, save())
	}
	if err := ask(serve(t, mockmodel.Replay(path)), inNamespaces); err != nil {
		t.Error(err)
	}
	if err := ask(serve(t, mockmodel.Replay(path)), strings.Replace(inNamespaces, `"track"`, `"trace"`, 1)); err == nil || !strings.Contains(err.Error(), "depot.trace") {
		t.Errorf("a renamed tool gave %v", err)
	}
}

// The first release recorded a schema with true in it, a name with a dot, and a namespace without its tools.
func TestAnEarlierRecordingMatchesToolsAsTheyAreNowSent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "recording.json")
	const recording = `{"windtunnel_recording":1,"trials":[{"exchanges":[{"status":200,"response":{"output":[]},"request":{"route":"responses","model":"small",
		"messages":[{"role":"assistant","content":"","calls":[{"name":"a.z","arguments":"{}"}]}],
		"tools":[{"name":"a.z","description":"","input_schema":{"type":"object","properties":{"v":true}}},{"name":"aB","description":""},{"name":"depot","description":"Parcels."}]}}]}]}`
	if err := os.WriteFile(path, []byte(recording), 0o600); err != nil {
		t.Fatal(err)
	}
	server := serve(t, mockmodel.Replay(path))
	defer server.Close()
	if _, err := post(t.Context(), server.OpenAIBaseURL+"/responses", `{"model":"small","input":[{"type":"function_call","name":"a_z","arguments":"{}"}],"tools":[
		{"type":"function","name":"a_z","parameters":{"type":"object","properties":{"v":{}}}},{"type":"function","name":"aB"},
		{"type":"namespace","name":"depot","description":"Parcels.","tools":[{"type":"function","name":"track"}]}]}`); err != nil {
		t.Error(err)
	}
}
