package wttest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestDoctor(t *testing.T) {
	t.Parallel()
	newSubject(t).binary() // built once for all cases
	wipes := func(memory string) error { return os.WriteFile(memory, nil, 0o600) }
	leaks := func(string) error { return nil }
	fails := func(string) error { return errors.New("cannot wipe") }
	spelt := func(text string) string {
		return "**" + strings.Join(strings.Split(strings.ToLower(text), ""), "-") + "**"
	}
	for _, tc := range []struct {
		name, test string
		env        []string
		reset      func(memory string) error
		style      func(string) string
		passes     bool
		shows      []string
	}{
		{"a leaky endpoint fails", "TestDoctor", nil, leaks, nil, false, []string{"LEAK", "gave it back"}},
		{"however it spells the code", "TestDoctor", nil, leaks, spelt, false, []string{"LEAK"}},
		{"a clean one is evidence", "TestDoctor", nil, wipes, nil, true, []string{"evidence of isolation, not proof"}},
		{"a reset that fails is neither", "TestDoctor", nil, fails, nil, false, []string{"INVALID", "cannot wipe", "!evidence"}},
		{"nor is an agent that fails", "TestDoctor", nil, wipes, func(string) string { return "" }, false, []string{"INVALID", "the agent failed", "!evidence"}},
		{"a scripted agent is no evidence", "TestDoctor", []string{"WT_RUNTIME=in_memory"}, wipes, nil, true, []string{"scripted", "!evidence"}},
		{"replay skips", "TestDoctor", []string{"WT_MODEL_MODE=replay"}, leaks, nil, true, []string{"--- SKIP", "DoctorProbe"}},
		{"no agent fails in CI", "TestDoctor", []string{"WT_RUNTIME=", "CI=1"}, wipes, nil, false, []string{"no agent to test"}},

		{"a probe finds what the agent does not say", "TestDoctorProbe", nil, leaks, func(string) string { return "OK" }, false, []string{"LEAK", "snapshot still holds it"}},
		{"among bytes", "TestDoctorProbe", []string{"PROBE=bytes"}, leaks, nil, false, []string{"LEAK"}},
		{"in an unexported field", "TestDoctorProbe", []string{"PROBE=unexported"}, leaks, nil, false, []string{"LEAK"}},
		{"behind a pointer", "TestDoctorProbe", []string{"PROBE=pointer"}, leaks, nil, false, []string{"LEAK"}},
		{"a probe sees the reset work", "TestDoctorProbe", nil, wipes, nil, true, []string{"the reset removed it", "not proof"}},
		{"one that never saw the code says so", "TestDoctorProbe", []string{"PROBE=blind"}, leaks, nil, true, []string{"even before the reset", "!evidence"}},
		{"one that fails is INVALID", "TestDoctorProbe", []string{"PROBE=broken"}, wipes, nil, false, []string{"INVALID", "the store is down"}},
		{"no probe is refused", "TestDoctorProbe", []string{"PROBE=none"}, wipes, nil, false, []string{"needs a Probe"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			memory := filepath.Join(t.TempDir(), "memory")
			// The agent repeats all that it remembers, from any conversation.
			s := injectSubject(t, func(_ context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
				known, _ := os.ReadFile(memory)
				answer := "I know: " + string(known)
				if tc.style != nil {
					answer = tc.style(answer)
				}
				return windtunnel.Reply{Text: answer}, os.WriteFile(memory, append(known, turn.Text...), 0o600)
			}, func(context.Context) error { return tc.reset(memory) }, "MEMORY="+memory)
			s.env = append(s.env, tc.env...)
			out, passed := s.test("^" + tc.test + "$")
			if passed != tc.passes {
				t.Errorf("passed: %v\n%s", passed, out)
			}
			mustShow(t, out+s.saved(), append(tc.shows, "0 traces, 0 rows")...)
		})
	}
}
