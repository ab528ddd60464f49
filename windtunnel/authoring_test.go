package windtunnel_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestAuthoringErrors(t *testing.T) {
	type S = windtunnel.Scenario
	for _, c := range []struct {
		name   string
		change func(*S)
		want   string // "" for no error
	}{
		{"a sound scenario has none", func(*S) {}, ""},
		{"no name", func(s *S) { s.Name = " " }, "Name is empty"},
		{"no prompt", func(s *S) { s.Prompt = "" }, "no prompt"},
		{"two kinds of prompt", func(s *S) { s.UserTurns = []string{"Hi."} }, "both set"},
		{"half a simulated user", func(s *S) { s.Prompt, s.User.Goal = "", "a refund" }, "User needs"},
		{"nothing to check", func(s *S) { s.TargetFacts = nil }, "nothing to check"},
		{"nothing to check in the gate", func(s *S) { s.Gate = []windtunnel.Layer{windtunnel.Trajectory} }, "nothing to check"},
		{"an unknown layer", func(s *S) { s.Gate = []windtunnel.Layer{"outcome", "speed"} }, `"speed"`},
		{"a blank fact", func(s *S) { s.ForbiddenFacts = []string{"\t"} }, "ForbiddenFacts[0] is blank"},
		{"a forbidden fact that is an expression", func(s *S) { s.ForbiddenFacts = []string{"refunded|credited"} }, "regular expression"},
		{"an empty group", func(s *S) { s.TargetFacts = [][]string{{"a"}, {}} }, "TargetFacts[1]"},
		{"required and forbidden", func(s *S) { s.MustCall, s.ForbiddenCalls = []string{"x_y"}, []string{"x_y"} }, "in both"},
		{"order without calls", func(s *S) { s.OrderMatters = true }, "OrderMatters"},
		{"a typo", func(s *S) { s.ForbiddenCalls = []string{"room_cancle"} }, `did you mean "room_cancel"`},
		{"a platform's prefix", func(s *S) { s.MustCall = []string{"hotel_room_cancel"} }, `did you mean "room_cancel"`},
		{"a near name that is meant", func(s *S) { s.ForbiddenCalls, s.ExternalTools = []string{"room_cancels"}, []string{"room_cancels"} }, ""},
		{"a distant name", func(s *S) { s.ForbiddenCalls = []string{"shell"} }, ""},
		{"one tool on two servers", func(s *S) { s.Tools = append(s.Tools, serve("spa", "room_cancel")...) }, `both "hotel" and "spa"`},
		{"a policy without a check", func(s *S) { s.Policies = []windtunnel.Policy{{Name: "p"}} }, "no Check"},
		{"a rate as a percentage", func(s *S) { s.MinPassRate = 80 }, "MinPassRate"},
		{"a rate that is no number", func(s *S) { s.MinPassRate = math.NaN() }, "MinPassRate"},
		{"an unknown severity", func(s *S) { s.Cost.Severity = "dire" }, "Severity"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := named(S{Tools: serve("hotel", "room_cancel"), TargetFacts: saysDone})
			c.change(&s)
			err := s.Validate(t.Context())
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAuthoringErrorsComeAtOnceAndBeforeTheAgent(t *testing.T) {
	agent := &probeRuntime{}
	b, err := windtunnel.Run(t.Context(), windtunnel.Scenario{MinPassRate: -1}, windtunnel.Options{Runtime: agent})
	authoring, ok := errors.AsType[*windtunnel.AuthoringError](err)
	if !ok || len(authoring.Problems) != 4 || b.Verdict != windtunnel.Invalid || agent.provisions.Load() != 0 {
		t.Errorf("verdict %s, %d agents, error: %v", b.Verdict, agent.provisions.Load(), err)
	}
}
