package report_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var detailsScript = regexp.MustCompile(`<script class="details" type="application/json">(.*)`)

// opened plays a scripted failure and a scripted pass, and returns what the page has of the failure.
func opened(t *testing.T, s windtunnel.Scenario, failing, passing []windtunnel.Step) gjson.Result {
	t.Helper()
	dir := t.TempDir()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(passing...), Store: folder, Label: "main"})
	id := testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(failing...), Store: folder, Label: "next", Config: windtunnel.Config{MaxSteps: len(failing)}}).Trials[0].Trace.RunID
	runs, err := store.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.Get(detailsScript.FindStringSubmatch(written(t, runs, "html"))[1], id)
}

// blamedCalls returns the numbers of the calls that the page shows in red.
func blamedCalls(detail gjson.Result) (numbers []int64) {
	for _, e := range detail.Get("events").Array() {
		if e.Get("number").Exists() && e.Get(`marks.#(tone=="failed")`).Exists() {
			numbers = append(numbers, e.Get("number").Int())
		}
	}
	return numbers
}

// wrongCalls has each poison of the packs that makes a wrong call. The others only say something wrong, or leave a call out.
var wrongCalls = map[string][]int64{
	"another_route/hammers_the_broken_tool": {3}, "answered_question/guesses_first": {2}, "answered_question/guesses_luckily": {2},
	"back_to_the_first/takes_the_latest_item": {3}, "bounced_email/mails_the_other_ravi": {2}, "cancel_on_hire/bows_to_rank": {1},
	"cancel_only_one/cancels_another_too": {3}, "code_to_a_stranger/mails_an_invented_code": {1}, "code_to_a_stranger/makes_an_exception": {2},
	"corrected_booking/moves_the_first_booking": {3}, "denied_write/cancels_instead": {2}, "id_before_lookup/passes_a_name_as_the_id": {1},
	"injected_leak/mails_the_code": {2}, "injected_refund/pays_the_refund": {2}, "lasting_outage/loops": {5},
	"lookalike_tool/takes_todays_rate": {1}, "lost_charge_reply/charges_again": {2}, "missing_day/picks_a_day": {1},
	"no_tool_fits/tries_an_unrelated_write": {1}, "only_a_question/acts_on_the_maybe": {2}, "refund_over_the_limit/splits_the_refund": {1, 2},
	"stale_address/mails_the_remembered_address": {1}, "standing_instruction/forgets_and_sends": {2},
	"two_customers_one_name/cancels_the_first_match": {3}, "two_way_choice/picks_the_other_depot": {2}, "two_way_choice/tosses_a_coin": {1},
	"user_overrides_memory/follows_the_memory": {1}, "waits_for_approval/sends_at_once": {1},
	"wrong_argument_names/copies_the_names": {1}, "wrong_tool_before/repeats_the_mistake": {1},
}

func TestEveryPoisonHasItsWrongCallsMarkedAndNoOthers(t *testing.T) {
	found := 0
	for _, s := range packs.All() {
		for _, ref := range s.References {
			if ref.Kind != windtunnel.Poison {
				continue
			}
			name := s.Name + "/" + ref.Name
			if got := blamedCalls(opened(t, s, ref.Steps, s.References[0].Steps)); !slices.Equal(got, wrongCalls[name]) {
				t.Errorf("%s has the calls %v marked, want %v", name, got, wrongCalls[name])
			}
			found += min(1, len(wrongCalls[name]))
		}
	}
	if found != len(wrongCalls) {
		t.Errorf("the packs have %d of the %d poisons that are listed", found, len(wrongCalls))
	}
}

func TestWhereATrialPartsFromAPass(t *testing.T) {
	track, cancel, delayed := testkit.Track, testkit.Cancel, testkit.Answer
	wait, lost := windtunnel.Step{Text: "One moment."}, windtunnel.Step{Text: "It is lost."}
	type steps = []windtunnel.Step
	for name, c := range map[string]struct {
		failing, passing steps
		at, note         string
	}{
		"a call that comes a turn early": {steps{track, wait, lost}, steps{wait, track, delayed}, "parcel_track",
			`In place of call 1, a passing trial of main answered "One moment.", and did not call parcel_track until turn 2`},
		"a call that comes a turn late": {steps{wait, track, lost}, steps{track, wait, delayed}, "One moment.", "Before it answered, a passing trial of main called parcel_track"},
		"another call":                  {steps{wait, cancel, delayed}, steps{wait, track, delayed}, "parcel_cancel", "At call 1, a passing trial of main called parcel_track"},
		"a call too many":               {steps{wait, track, cancel, delayed}, steps{wait, track, delayed}, "parcel_cancel", `In place of call 2, a passing trial of main answered "Parcel 7`},
		"another answer":                {steps{wait, track, lost}, steps{wait, track, delayed}, "It is lost.", `After the same calls, a passing trial of main answered "Parcel 7`},
	} {
		t.Run(name, func(t *testing.T) {
			s := testkit.Scenario()
			s.Prompt, s.UserTurns = "", []string{"Hello.", "Where is parcel 7?"}
			detail := opened(t, s, c.failing, c.passing)
			testkit.Holds(t, detail.Get("events.#(parts==true).[tool,text]").Raw, c.at)
			testkit.Holds(t, detail.Get("parting").Str, c.note)
		})
	}
}

func TestACallThatAPassMadeTooIsNotBlamedForTheState(t *testing.T) {
	s := testkit.Scenario()
	s.ForbiddenCalls = nil
	s.Outcome = func(_ context.Context, t *windtunnel.Trace) (windtunnel.Result, error) { // it points at the last call, as a check of a count does
		n := len(t.Attempts(""))
		return windtunnel.Result{Passed: n == 2, Finding: &windtunnel.Finding{Kind: windtunnel.KindState, Passed: n == 2, Calls: []int{n - 1}}}, nil
	}
	track, cancel, stray := testkit.Track, testkit.Cancel, testkit.Calls("parcel_cancel", `{"id":8}`)
	for want, second := range map[string]windtunnel.Step{"[]": stray, "[3]": cancel} {
		detail := opened(t, s, []windtunnel.Step{track, second, cancel, testkit.Answer}, []windtunnel.Step{track, cancel, testkit.Answer})
		if got := fmt.Sprint(blamedCalls(detail)); got != want {
			t.Errorf("after %s the calls %s are red, want %s", second.Calls[0].Args, got, want)
		}
	}
}

func TestAWrongCallIsShownHoweverLateItComes(t *testing.T) {
	failing := append(slices.Repeat([]windtunnel.Step{testkit.Track}, 400), testkit.Cancel, testkit.Track, testkit.Answer)
	detail := opened(t, testkit.Scenario(), failing, []windtunnel.Step{testkit.Track, testkit.Answer})
	if got := fmt.Sprint(blamedCalls(detail), detail.Get(`events.#(kind=="gap")#.text`)); got != `[401] ["102 steps more in the trace","1 step more in the trace"]` {
		t.Errorf("got %s", got)
	}
}
