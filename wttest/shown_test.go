package wttest_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
)

func TestWhatTheModelWasShown(t *testing.T) {
	t.Parallel()
	const served = `{"id":7,"status":"delayed"}`
	var cases []showCase
	for _, runtime := range []string{"relay_by_seam", "relay_by_stand_in"} {
		env := "WT_RUNTIME=" + runtime + " RELAYED="
		cases = append(cases,
			showCase{runtime + ": a self-test that loses a result is an error", "TestReferences/sound", env + "ValidationError", false, "",
				[]string{"ERROR: a result of parcel_track never reached the model", "served: " + served, "arrived in its place: ValidationError", "!--- PASS"}},
			showCase{runtime + ": also if nothing arrives", "TestReferences/sound/tracks", env, false, "", []string{"arrived in its place: nothing"}},
			showCase{runtime + ": a shortened result is none", "TestReferences/sound/tracks", env + "delayed", true, "", nil})
	}
	// Each case gets a model that tracks the parcel, and then gives a wrong answer.
	live := func(relayed string) string {
		provider := testkit.NewProvider(t, testkit.Says(testkit.Track), testkit.Says(testkit.Calls()))
		return "WT_RUNTIME=relay_by_stand_in WT_TRIALS=1 OPENAI_BASE_URL=" + provider.URL + "/v1 RELAYED=" + relayed
	}
	checkShows(t, append(cases,
		showCase{"a failure shows both results", "TestParcel$", live("late"), false, "", []string{"-> " + served, "the model was shown: late"}},
		showCase{"but not the same JSON twice", "TestParcel$", live(`{"status":"delayed","id":7.0}`), false, "", []string{"-> " + served, "!the model was shown"}},
	))
}
