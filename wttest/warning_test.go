package wttest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestWarningsThatGate(t *testing.T) {
	t.Parallel()
	const strict, idle = "WT_STRICT=1 ", "warning: idle_gate"
	none := []string{"!warning"}
	checkShows(t, []showCase{
		{"a warning leaves a test green", "TestUnserved$", "", true, "", []string{`warning: unserved_tool: no server offers "wipe_disk"`, "!mcp_evidence"}},
		{"but fails a strict one", "TestUnserved$", strict, false, "3 traces, 1 rows", []string{"--- FAIL: TestUnserved/verdict", "PASS: 3 of 3", "WT_STRICT is set"}},
		{"even without the verdict's subtest", "TestUnserved$/trial_01", strict, false, "", []string{"wipe_disk"}},
		{"unless its code is allowed", "TestUnserved$", strict + "ALLOW=unserved_tool", true, "", none},
		{"a self-test has it too", "TestUnservedGate", strict, false, "", []string{"wipe_disk"}},
		{"a sound scenario is green", "TestSteady|TestSweepMended", strict + "CI=true", true, "", none},
		{"the variable is a switch", "TestSteady", "WT_STRICT=very", false, "0 traces", []string{"WT_STRICT="}},
		{"that can be off", "TestUnserved$", "WT_STRICT=0", true, "", nil},

		{"a fallback in CI is warned of", "TestFallsBack$", strict + "CI=true", false, "", []string{"warning: fallback"}},
		{"in Doctor too", "TestFallsBackToDoctor", strict + "CI=true", false, "", []string{"warning: fallback"}},
		{"but not elsewhere", "TestFallsBack$", strict, true, "", none},
		{"nor if it did not run", "TestFallsBack$", strict + "CI=true WT_RUNTIME=polite", true, "", none},
		{"nor if it is meant to", "TestFallsBack$", strict + "CI=true WT_RUNTIME=none", true, "", none},

		{"a gate of prohibitions passes an idle agent", "TestGate$", strict + "GATE=fields", false, "", []string{idle}},
		{"as one of scorers does", "TestGate$", "GATE=scorers", true, "", []string{idle}},
		{"and one that has such an alternative", "TestGate$", "GATE=either", true, "", []string{idle}},
		{"and one whose requirement is not gated", "TestGate$", "GATE=ungated", true, "", []string{idle}},
		{"a self-test finds one too", "TestIdleGate", strict, false, "", []string{idle}},
		{"a state that must change does not", "TestGate$", strict + "GATE=state", true, "", none},
		{"AllowSilence says that it is meant", "TestGate$", strict + "GATE=silence", true, "", none},
		{"an author's own scorer is tried on request", "TestGate$", strict + "GATE=own", false, "", []string{idle}},

		{"a misspelt variable is an error", "TestSteady", "WT_TRAILS=50", false, "0 traces", []string{"WT_TRAILS", "did you mean WT_TRIALS"}},
		{"even where the test would skip", "TestFromEnv", "WT_RUNTIM=polite", false, "", []string{"did you mean WT_RUNTIME"}},
		{"others are left alone", "TestSteady", strict + "WT_SESSION=7 WT_PROFILE_ID=8 WT_MODEL_NAME=x WT_MCP_URL=y", true, "", none},

		{"a filter that selects nothing is warned of", "TestList", "MAIN=1 WT_TAG=smok", true, "", []string{"warning: nothing_selected"}},
		{"and fails a strict run", "TestList", strict + "MAIN=1 WT_TAG=smok", false, "", []string{"WT_TAG=smok"}},
		{"as filters do that have nothing in common", "TestList|TestBilling", strict + "MAIN=1 WT_TAG=smoke WT_SCENARIO=invoice_status", false, "", []string{"nothing_selected"}},
		{"and a -run that does", "TestLsit", strict + "MAIN=1", false, "", []string{"nothing_selected"}},
		{"and one entry of a filter", "TestList", strict + "MAIN=1 WT_SCENARIO=s1,z2", false, "1 traces", []string{`"z2"`}},
		{"a test that is left out whole is no fault", "TestSteady|TestList", strict + "MAIN=1 WT_SCENARIO=s1", true, "1 traces", none},
		{"nor is a shard that gets nothing", "TestSteady", strict + "MAIN=1 WT_SHARD=1/1000", true, "0 traces", none},
		{"a bad variable is an error, though no test was there to say so", "TestLsit", "MAIN=1 WT_STRICT=yes", false, "", []string{"WT_STRICT="}},
		{"so is a misspelt one", "TestLsit", "MAIN=1 WT_STRCT=1", false, "", []string{"did you mean WT_STRICT"}},
		{"a failure stays one", "TestFlaky", "MAIN=1", false, "", nil},
	})
}

func TestWhatHappensOnlyOnce(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, run, env, text string }{
		{"a warning is shown for a batch, and not for each trial", "TestUnserved$", "", "wipe_disk"},
		{"a scorer of the author's sees no made-up trace", "TestGate$", "GATE=own", "the scorer ran"},
		{"not even in a strict run, if the fields settle it", "TestGate$", "GATE=required WT_STRICT=1", "the scorer ran"},
		{"and no judge ever does", "TestGate$", "GATE=judge WT_STRICT=1", "the judge was asked"},
	} {
		if out, green := newSubject(t, strings.Fields(c.env)...).test(c.run); !green || strings.Count(out, c.text) != 1 {
			t.Errorf("%s: want a green run with %q once, got:\n%s", c.name, c.text, out)
		}
	}
}

func TestAReplayPlaysEveryRecordedTrial(t *testing.T) {
	t.Parallel()
	replies := []testkit.Reply{testkit.Says(testkit.Track), testkit.Says(testkit.Answer)}
	replies = append(replies, slices.Repeat([]testkit.Reply{testkit.Says(windtunnel.Step{Text: "No idea."})}, 4)...)
	dir, s := t.TempDir(), newSubject(t, "WT_RUNTIME=openai", "WT_MODEL=small", "OPENAI_BASE_URL="+testkit.NewProvider(t, replies...).URL)
	const failed = "FAIL: 1 of 5 trials passed"
	mustShow(t, s.testIn(dir, "TestUncounted", "WT_MODEL_MODE=record WT_TRIALS=5"), failed)
	mustShow(t, s.testIn(dir, "TestUncounted", "WT_MODEL_MODE=replay"), failed, "!warning")
	mustShow(t, s.testIn(dir, "TestOwnReplay", ""), failed)
	mustShow(t, s.testIn(dir, "TestUncounted/trial_04", "WT_MODEL_MODE=replay"), "--- FAIL: TestUncounted/trial_04/outcome")
	mustShow(t, s.testIn(dir, "TestUncounted", "WT_MODEL_MODE=replay WT_TRIALS=1 WT_STRICT=1"), "PASS: 1 of 1", "warning: partial_replay", "--- FAIL: TestUncounted/verdict")
}

func TestARescoreWarnsOfAnotherWorld(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t), t.TempDir()
	s.testIn(dir, "TestRetooled", "")
	const rescore, red = "WT_RESCORE=base WT_STRICT=1 ", "--- FAIL: TestRetooled/verdict"
	mustShow(t, s.testIn(dir, "TestRetooled", rescore), "--- PASS: TestRetooled/verdict", "!warning")
	mustShow(t, s.testIn(dir, "TestRetooled", rescore+"MORE_SYSTEM=Smile."), red, "warning: other_system_prompt", "!other_tools")
	mustShow(t, s.testIn(dir, "TestRetooled", rescore+"MORE_TOOLS=1"), red, "warning: other_tools", "card_charge", "!other_system_prompt")
}

func TestMaskingTurnsNoSavedFailureIntoAPass(t *testing.T) {
	t.Parallel()
	s, dir := newSubject(t), t.TempDir()
	mustShow(t, s.testIn(dir, "TestLeaksAPassword", ""), "FAIL: 0 of 1", "!tulip77")
	mustShow(t, s.testIn(dir, "TestLeaksAPassword", "WT_RESCORE=base WT_RESCORE_WRITE=1"), "INVALID: 0 of 1", "its saved score stays", "warning: masked: agent_text")
}
