package wttest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// testIn runs the subject's tests in a folder, where their recordings go.
func (s subject) testIn(dir, pattern, env string) string {
	cmd := s.command(s.binary(), "-test.v", "-test.run", pattern)
	cmd.Dir, cmd.Env = dir, slices.Concat(s.env, strings.Fields(env))
	out, _ := cmd.CombinedOutput() // the output tells the result
	return string(out)
}

func TestRecordAndReplay(t *testing.T) {
	t.Parallel()
	const key = "sk-fictional-recording-key"
	tracks := testkit.Says(testkit.Track)
	for _, runtime := range []string{"openai", "openai_responses", "anthropic", "seamless"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			provider := testkit.NewProvider(t,
				tracks, testkit.Says(testkit.Answer), tracks, testkit.Says(windtunnel.Step{Text: "Lost. " + key}),
				tracks, testkit.Says(testkit.Answer), tracks, testkit.Says(testkit.Answer), testkit.Raw(401, "no"))
			dir, s := t.TempDir(), newSubject(t, "WT_RUNTIME="+runtime, "MORE_SYSTEM=Today:1", "OPENAI_BASE_URL="+provider.URL, "ANTHROPIC_BASE_URL="+provider.URL)
			record := "WT_MODEL_MODE=record WT_MODEL=small OPENAI_API_KEY=" + key + " ANTHROPIC_API_KEY=" + key
			file := func() string {
				data, _ := os.ReadFile(filepath.Join(dir, "testdata", "recordings", "TestParcel", "parcel.json"))
				return string(data)
			}
			mustShow(t, s.testIn(dir, "TestParcel$", "WT_MODEL_MODE=replay"), "INVALID", "there is no recording")
			mustShow(t, s.testIn(dir, "TestParcel$", record), "FAIL: 1 of 2 trials passed", "recorded 2 trials in testdata")
			good := file()
			mustShow(t, good, "Lost.", "!"+key)
			mustShow(t, s.testIn(dir, "TestParcel$/trial_01", record), "stays as it is")
			mustShow(t, s.testIn(dir, "TestParcel$", record), "INVALID", "stays as it was")
			if file() != good {
				t.Errorf("the good recording became:\n%s", file())
			}

			asked := len(provider.Requests())
			mustShow(t, s.testIn(dir, "TestParcel$", "WT_MODEL_MODE=replay WT_PARALLEL=2 MORE_SYSTEM=Today:2"),
				"no new samples", "--- PASS: TestParcel/trial_01", "--- FAIL: TestParcel/trial_02", "FAIL: 1 of 2 trials passed")
			mustShow(t, s.testIn(dir, "TestParcel$/trial_02", "WT_MODEL_MODE=replay"), `answer: "Lost.`)
			mustShow(t, s.testIn(dir, "TestParcel$", "WT_MODEL_MODE=replay MORE_SYSTEM=Smile."), "INVALID", "+ system: You work at a depot.Smile.")
			mustShow(t, s.testIn(dir, "TestParcel$", "WT_MODEL_MODE=replay WT_MODEL=large"), "INVALID", "- model: small")
			if n := len(provider.Requests()) - asked; n > 0 {
				t.Errorf("replays sent %d requests to the provider", n)
			}
		})
	}
}

func TestASweepReplaysTheAttemptThatPassed(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t, testkit.Says(windtunnel.Step{Text: "No idea."}), func(w http.ResponseWriter, r testkit.Request) {
		step := testkit.Track
		if last := r.Messages[len(r.Messages)-1]; last.Role == "tool" {
			step = windtunnel.Step{Text: last.Content}
		}
		testkit.Says(step)(w, r)
	})
	dir, s := t.TempDir(), newSubject(t, "WT_RUNTIME=openai", "WT_MODEL=small", "OPENAI_BASE_URL="+provider.URL)
	const run, passed = "TestParcelSweep/parcel_track_1/tool_error", "--- PASS: TestParcelSweep/parcel_track_1/tool_error/verdict"
	mustShow(t, s.testIn(dir, "TestParcelSweep", "WT_MODEL_MODE=record"), passed)
	mustShow(t, s.testIn(dir, run, "WT_MODEL_MODE=replay"), passed, "no new samples")
}

func TestModelModes(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t, testkit.Says(windtunnel.Step{Text: "Hello.", Usage: windtunnel.Usage{InputTokens: 41}}))
	checkShows(t, []showCase{
		{"an agent without an account is observed", "TestFromEnv", "WT_RUNTIME=seamless WT_MODEL=m OPENAI_BASE_URL=" + provider.URL, true, "1 traces", []string{"41 tokens"}},
		{"a mode needs a runtime that uses the stand-in", "TestFromEnv", "WT_RUNTIME=polite WT_MODEL_MODE=replay", false, "0 traces", []string{"WT_MODEL_MODE=replay cannot be honoured"}},
		{"an unknown mode is named", "TestFromEnv", "WT_RUNTIME=polite WT_MODEL_MODE=rewind", false, "0 traces", []string{"WT_MODEL_MODE=", "live, record or replay"}},
	})
}
