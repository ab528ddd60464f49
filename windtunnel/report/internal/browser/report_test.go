package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const (
	rows   = `JSON.stringify([...document.querySelectorAll("#grid tbody tr:not([hidden]) th")].map(th => th.textContent))`
	title  = `document.querySelector("dialog[open] h2")?.textContent`
	trial  = `document.querySelector("dialog[open]")?.textContent`
	fits   = `document.documentElement.scrollWidth <= innerWidth && document.querySelector("dialog").scrollWidth <= innerWidth`
	ground = `getComputedStyle(document.body).backgroundColor`
)

func suite(t *testing.T) store.Runs {
	refund := windtunnel.Scenario{Name: "refund", Tags: []string{"dim:recovery"}, Owner: "payments", Cost: windtunnel.FailureCost{Severity: windtunnel.High}}
	return testkit.ScanRuns(t,
		testkit.Batch{Scenario: refund, Trials: "PPP"},
		testkit.Batch{Scenario: refund, Trials: "PFP"},
		testkit.Batch{Scenario: refund, Trials: "PPP", Label: "next"},
		testkit.Batch{Scenario: testkit.Named("greeting"), Trials: "PP"},
		testkit.Batch{Scenario: testkit.Named("lookup"), Trials: "PI"})
}

func TestFilters(t *testing.T) {
	p := open(t, suite(t))
	p.want(rows, `["refund","lookup","greeting"]`)
	p.want(`document.querySelector(".history").ariaLabel`, "History: 100%, 67%")
	for _, c := range [][3]string{{"verdict", "INVALID", `["lookup"]`}, {"tag", "dim:recovery", `["refund"]`}, {"owner", "payments", `["refund"]`}} {
		p.choose(c[0], c[1])
		p.want(rows, c[2])
		p.choose(c[0], "")
		p.want(rows, `["refund","lookup","greeting"]`)
	}
	p.do(chromedp.SendKeys("#text", "GREET"))
	p.want(rows, `["greeting"]`)
}

func TestATrialOpensByKeyboardAndByLink(t *testing.T) {
	p := open(t, suite(t))
	p.do(chromedp.Focus("#owner"), chromedp.KeyEvent(kb.Tab))
	p.want(`document.activeElement.outerHTML`, "Trial 2: FAIL")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.want(title, "FAIL refund base, trial 2")
	p.want(trial, "forbidden tool invoice_void", "side_effect_safety_violation", "witnessed", "In place of call 2, a passing trial answered")
	p.want(`document.querySelector(".blamed:has(.parting) code").textContent`, "invoice_void")
	p.want(`document.querySelector("mark.passed").textContent`, "overdue")
	link := p.value("location.href")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.want(title, "INVALID lookup")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.want(`[document.querySelector("dialog").open, location.hash, document.activeElement.title]`, "false,,Trial 2: INVALID")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.want(`document.activeElement.title`, "Trial 1: PASS")
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	p.want(title, "FAIL refund base, trial 2")
}

func TestARedoneTrialHasItsOwnMark(t *testing.T) {
	p := open(t, testkit.ScanRuns(t, testkit.Batch{Trials: "PIP", Redo: "-P-"}))
	p.want(`JSON.stringify([...document.querySelectorAll(".marks .redone")].map(a => a.title))`, `["Trial 2: PASS, redone"]`)
}

func TestPhoneWidthAndDarkness(t *testing.T) {
	p := open(t, suite(t))
	p.want(ground, "rgb(246, 247, 249)")
	p.do(chromedp.EmulateViewport(360, 740))
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark}); err != nil {
		t.Fatal(err)
	}
	p.want(ground, "rgb(20, 23, 28)")
	p.want(fits, "true")
	p.do(chromedp.Click("#first"))
	p.want(title, "FAIL")
	p.want(fits, "true")
}

func TestMarkupStaysText(t *testing.T) {
	const text = testkit.Hostile
	p := open(t, testkit.ScanRuns(t, testkit.Batch{Scenario: windtunnel.Scenario{Name: text, Prompt: text, Tags: []string{text}, Owner: text}, Label: text, Text: text, Trials: "FP"}))
	p.do(chromedp.Click("#first"))
	p.want(`document.querySelector(".event:last-child")?.textContent`, `to pay. </script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>]]>\x00\x1b[31m`)
	p.want(`[window.hacked, document.images.length]`, ",0")
	p.want(`typeof window.hacked`, "undefined")
}
