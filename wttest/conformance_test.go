package wttest_test

import (
	"context"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestBuiltInRuntimesConform(t *testing.T) {
	provider := httptest.NewServer(nil) // the model is scripted, so this is never asked
	defer provider.Close()
	t.Setenv("OPENAI_BASE_URL", provider.URL)
	t.Setenv("ANTHROPIC_BASE_URL", provider.URL)
	for _, r := range []windtunnel.Runtime{
		runtimes.InMemory(), runtimes.Script(), runtimes.Loop(nil),
		runtimes.OpenAI(), runtimes.OpenAIResponses(), runtimes.Anthropic(),
		runtimes.HTTPInject(obedientEndpoint(t)),
	} {
		t.Run(windtunnel.CapabilitiesOf(r).Name, func(t *testing.T) { wttest.Conformance(t, r) })
	}
}

// obedientEndpoint calls the tool that it is told to, and otherwise repeats its conversation.
func obedientEndpoint(t *testing.T) string {
	var heard sync.Map
	server := httptest.NewServer(runtimes.InjectHandler(func(ctx context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
		if m := regexp.MustCompile(`Call the tool (\w+)`).FindStringSubmatch(turn.Text); m != nil {
			text, err := testkit.CallTool(ctx, turn.Tools[0].URL, m[1], "{}")
			return windtunnel.Reply{Text: text, Steps: []windtunnel.Step{{Calls: []windtunnel.ToolCall{{Name: m[1]}}}}}, err
		}
		first, _ := heard.LoadOrStore(turn.Session, turn.Text)
		return windtunnel.Reply{Text: first.(string)}, nil
	}, func(context.Context) error { heard.Clear(); return nil }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestConformanceFindsEachFlaw(t *testing.T) {
	t.Parallel()
	const calls, turns, reset, closing, ctx = "tool_calls_surface", "turns_share_a_conversation", "reset_isolates", "close_is_safe_twice", "context_is_honoured"
	failure := regexp.MustCompile(`--- FAIL: TestFlawedRuntime/(\w+)`)
	newSubject(t).binary() // built once for all cases
	for _, tc := range []struct {
		flaw, shows string
		fails       []string
	}{
		{"none", "!SKIP", nil},
		{"no tools", "never reached the tool", []string{calls, ctx}},
		{"drops results", "result did not reach the model", []string{calls}},
		{"hides calls", "Reply.Steps leaves that out", []string{calls}},
		{"drops the answer", "Reply.Text is", []string{calls}},
		{"forgets", "knew nothing of the first", []string{turns}},
		{"one memory", "a new conversation knew", []string{reset}},
		{"keeps sessions", "under the old id knew", []string{reset}},
		{"second Close panics", "the second Close: panicked", []string{closing}},
		{"second Close fails", "the second Close: closed twice", []string{closing}},
		{"deaf", "still running", []string{ctx}},
		{"hides errors", "reported success", []string{ctx}},
		{"panics when cancelled", "Send panicked", []string{ctx}},
	} {
		t.Run(tc.flaw, func(t *testing.T) {
			out, _ := newSubject(t, "FLAW="+tc.flaw).test("^TestFlawedRuntime$")
			var failed []string
			for _, m := range failure.FindAllStringSubmatch(out, -1) {
				failed = append(failed, m[1])
			}
			if !slices.Equal(failed, tc.fails) || strings.Count(out, "--- ") != 6 {
				t.Errorf("failed %v, want %v, in:\n%s", failed, tc.fails, out)
			}
			mustShow(t, out, tc.shows)
		})
	}
}
