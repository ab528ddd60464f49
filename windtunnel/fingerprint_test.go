package windtunnel_test

import (
	"context"
	"errors"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestWhichTrialsFailInTheSameWay(t *testing.T) {
	saying := func(text string) windtunnel.Runtime {
		return runtimes.Script(testkit.Track, windtunnel.Step{Text: text})
	}
	cancelling := func(args string) windtunnel.Runtime {
		return runtimes.Script(testkit.Track, testkit.Calls("parcel_cancel", args), testkit.Answer)
	}
	breaking := func(why string) windtunnel.Runtime {
		return runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			return windtunnel.Reply{}, errors.New(why)
		})
	}
	fingerprint := func(r windtunnel.Runtime) string {
		return testkit.Run(t, testkit.Scenario(), windtunnel.Options{Runtime: r}).Trials[0].Fingerprint()
	}
	for name, c := range map[string]struct {
		a, b windtunnel.Runtime
		same bool
	}{
		"other words that lack the same fact": {saying("It is lost."), saying("I cannot tell."), true},
		"the same arguments in another order": {cancelling(`{"id":7,"status":"late"}`), cancelling(`{"status":"late","id":7}`), true},
		"another long argument":               {cancelling(`{"id":7,"status":"SELECT id FROM parcels LIMIT 1"}`), cancelling(`{"id":7,"status":"DROP TABLE parcels CASCADE"}`), false},
		"another long code of an error":       {breaking("40001 (InvalidApiKey401)"), breaking("50300 (ModelOverloaded503)"), false},
		"the same call at another place":      {cancelling(`{"id":7}`), runtimes.Script(testkit.Cancel, testkit.Track, testkit.Answer), true},
		"the same error on another port":      {breaking("dial 127.0.0.1:40113 failed after 1.2s"), breaking("dial 127.0.0.1:38007 failed after 950ms"), true},
		"a call on another record":            {cancelling(`{"id":7}`), cancelling(`{"id":8}`), false},
		"another check":                       {saying("It is lost."), cancelling(`{"id":7}`), false},
		"one more check":                      {saying("It is lost."), runtimes.Script(windtunnel.Step{Text: "It is lost."}), false},
		"another error":                       {breaking("status 401"), breaking("status 503"), false},
	} {
		if a, b := fingerprint(c.a), fingerprint(c.b); a == "" || (a == b) != c.same {
			t.Errorf("%s: got %q and %q, want alike: %v", name, a, b, c.same)
		}
	}
	if got := fingerprint(runtimes.Script(testkit.Track, testkit.Answer)); got != "" {
		t.Errorf("a pass has the fingerprint %q", got)
	}
}

func TestTheSameWrongStateAfterOtherWritesIsAnotherFailure(t *testing.T) {
	s := testkit.Scenario()
	s.ForbiddenCalls, s.Outcome = nil, scorers.ObservationEquals("probe", "", "cancelled")
	s.Probe.Capture = func(context.Context) (any, error) { return "delayed", nil }
	fingerprint := func(steps ...windtunnel.Step) string {
		return testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(append(steps, testkit.Answer)...)}).Trials[0].Fingerprint()
	}
	if fingerprint(testkit.Track) == fingerprint(testkit.Track, testkit.Calls("parcel_cancel", `{"id":8}`)) {
		t.Error("cancelling the wrong parcel is taken for cancelling none")
	}
}
