package wttest_test

import (
	"path/filepath"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/testkit"
)

func TestSelfTestVerdicts(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t, testkit.Says(testkit.Answer))
	t.Cleanup(func() {
		if n := len(provider.Requests()); n > 0 {
			t.Errorf("self-tests sent %d requests to the live model", n)
		}
	})
	live := " WT_MODEL=m WT_MODEL_MODE=record OPENAI_BASE_URL=" + provider.URL + " ANTHROPIC_BASE_URL=" + provider.URL
	const unlisted = "0 traces, 0 rows, 0 unfinished"
	var cases []showCase
	for _, runtime := range []string{"", "anthropic", "seamless"} {
		env := "WT_RUNTIME=" + runtime + live
		for _, c := range []showCase{
			{"a sound gate passes", "sound", env, true, unlisted, []string{"PASS: the golden passed", "PASS: the poison failed", "forbidden tool parcel_cancel"}},
			{"so it does with planted history and a model fault", "adverse", env, true, unlisted, nil},
			{"a gate without its ForbiddenCalls lets the poison by", "lax", env, false, unlisted, []string{"POISON_PASSED", "--- PASS: TestReferences/lax/tracks", "2  parcel_cancel", "rerun: "}},
			{"a gate that asks too much fails the golden", "strict", env, false, unlisted, []string{"GOLDEN_FAILED", `does not state "late"`}},
			{"a script that runs out is no caught poison", "short", env, false, unlisted, []string{"ERROR: ", "ran out", "!the poison failed"}},
			{"nor is one that is left unfinished", "long", env, false, unlisted, []string{"ERROR: the agent used only 1 of"}},
			{"nor an INVALID trial", "broken_judge/cancels", env, false, unlisted, []string{"ERROR: the trial is INVALID", "no judge"}},
		} {
			c.name, c.run = runtime+": "+c.name, "TestReferences/"+c.run
			cases = append(cases, c)
		}
	}
	checkShows(t, append(cases,
		showCase{"nor a script that was never asked", "TestReferences/sound", "WT_RUNTIME=goes_around", false, unlisted, []string{"ERROR: the script was never asked", "!--- PASS"}},
		showCase{"nor a crash", "TestReferences/sound/cancels", "WT_RUNTIME=crashes", false, unlisted, []string{"ERROR: the agent itself broke"}},
		showCase{"in_memory has no seam", "TestReferences/sound", "WT_RUNTIME=in_memory", false, unlisted, []string{"UNSUPPORTED: runtime in_memory", "!--- PASS"}},
		showCase{"no references is an error", "TestReferences/none", "", false, unlisted, []string{"has no References"}},
		showCase{"it needs no runtime, even in CI", "TestReferences/sound", "CI=true", true, unlisted, []string{"!SKIP"}},
	))
}

func TestSelfTestTracesAreKeptApart(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	out, _ := s.test("TestReferences/sound")
	kept, err := disk.ListRuns(filepath.Join(s.runs, "selftest"))
	if err != nil || len(kept.Traces) != 2 || len(kept.Ledgers) != 0 {
		t.Errorf("selftest/ holds %+v, %v\n%s", kept, err, out)
	}
}
