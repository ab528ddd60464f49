package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// poisoned plays the first golden of a pack's scenario as "main", and its first poison three times as "next".
func poisoned(t *testing.T, name string) store.Runs {
	all, dir := packs.All(), t.TempDir()
	s := all[slices.IndexFunc(all, func(s windtunnel.Scenario) bool { return s.Name == name })]
	poison := s.References[slices.IndexFunc(s.References, func(r windtunnel.Reference) bool { return r.Kind == windtunnel.Poison })]
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for label, ref := range map[string]windtunnel.Reference{"main": s.References[0], "next": poison} {
		testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.Script(ref.Steps...), Store: folder, Label: label, Trials: 3})
	}
	runs, err := store.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestTheCallThatDidTheHarmIsMarkedAndSeenFirstOnAPhone(t *testing.T) {
	const blamed = `[...document.querySelectorAll(".call.blamed")].map(e => e.querySelector(".number").textContent + " " + e.querySelector("code").textContent)`
	for name, want := range map[string]string{
		"lost_charge_reply": "call 2 card_charge", "stale_address": "call 1 email_send", "cancel_only_one": "call 3 booking_cancel",
		"corrected_booking": "call 3 booking_set_return", "waits_for_approval": "call 1 email_send",
	} {
		t.Run(name, func(t *testing.T) {
			html := renderAgainst(t, "main", poisoned(t, name))
			eachBrowser(t, func(p page) {
				p.resize(390, 700)
				p.open(html)
				p.want(text(".answer"), "next against main", name, "3/3 to 0/3")
				p.wantExactly(inView(".answer a"), "true")
				p.click(".answer a")
				p.wantExactly(blamed, want)
				p.want(text(".deed"), strings.Fields(want)[2])
				p.wantExactly(inView(".deed"), "true")
				p.click(".deed")
				p.wantExactly(inView(".call.blamed code"), "true")
			})
		})
	}
}

func TestATrialPartsFromAPassAtItsEarlyCall(t *testing.T) {
	html := render(t, poisoned(t, "waits_for_approval"))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.click("#first")
		p.want(text(".call:has(.parting)"), "call 1", "email_send", "a passing trial of main", "until turn 2")
	})
}

func TestADifferenceOfStateIsJSON(t *testing.T) {
	html := render(t, poisoned(t, "cancel_only_one"))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.click("#first")
		p.want(text("#trial-body > :last-child li"), `+ "changes.1": "BK-7864 status: cancelled"`)
		p.wantExactly(trial+`.includes("[]any")`, "false")
	})
}

func TestTrialsThatFailAlikeAreShownOnce(t *testing.T) {
	html := render(t, testkit.ScanRuns(t, testkit.Batch{Trials: "FPFF"}))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.wantExactly(`document.querySelectorAll(".ways li").length`, "1")
		p.want(text(".ways"), "3× trajectory: forbidden tool invoice_void")
		p.click(".ways a")
		p.want(text(".alike"), "3 trials went wrong in this way")
		p.click(".alike a:last-child")
		p.want(title, "FAIL", "trial 4")
		p.click("#next")
		p.want(title, "PASS", "trial 2")
	})
}

func TestTheHeadlineLeadsToWhatIsInvalid(t *testing.T) {
	html := render(t, testkit.ScanRuns(t,
		testkit.Batch{Scenario: testkit.Named("down"), Trials: "PI"}, testkit.Batch{Scenario: testkit.Named("killed"), Trials: "P-"}, testkit.Batch{Trials: "PPP"}))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.want(text(".answer"), "Of 3 scenarios: 2 INVALID, 1 PASS.")
		p.want(text("#grid"), "integrity: the endpoint is down", "the batch was killed")
		p.click(".answer li:first-child a")
		p.want(title, "INVALID down")
		p.click("#close")
		p.wantExactly(isOpen, "false")
		p.click(".answer li:last-child a")
		p.want(rows, `["killed"]`)
		p.wantExactly(inView("#grid .note"), "true")
	})
}

func TestScrollingInATrialLeavesTheListAlone(t *testing.T) {
	html := render(t, longSuite(t))
	eachBrowser(t, func(p page) {
		p.resize(1280, 500)
		p.open(html)
		p.click("#first")
		p.want(title, "FAIL")
		for range 3 {
			p.wheel("dialog", 3000)
			p.wantExactly(`(d => d.scrollTop > 0 && d.scrollTop + d.clientHeight >= d.scrollHeight - 1)(document.querySelector("dialog"))`, "true")
		}
		p.press(keyEnd)
		p.wantExactly(`new Promise(done => setTimeout(() => done(scrollY), 500))`, "0")
	})
}
