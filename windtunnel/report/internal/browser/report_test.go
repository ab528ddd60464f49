package browser

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

const (
	rows   = `JSON.stringify([...document.querySelectorAll("#grid tbody tr:not([hidden]) .name")].map(th => th.textContent))`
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

func render(t *testing.T, runs store.Runs) string { return renderAgainst(t, "", runs) }

func renderAgainst(t *testing.T, base string, runs store.Runs) string {
	t.Helper()
	var html strings.Builder
	if err := (report.Options{Base: base}).Write(&html, runs, "html"); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestATrialOpensByKeyboardAndByLink(t *testing.T) {
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.value(`document.querySelector("thead th:last-child button").focus()`)
		p.press(keyTab)
		p.want(`document.activeElement.outerHTML`, "Trial 2: FAIL")
		p.press(keyEnter)
		p.want(title, "FAIL refund base, trial 2")
		p.want(trial, "forbidden tool invoice_void", "side_effect_safety_violation", "witnessed", "In place of call 2, a passing trial of base answered")
		p.want(`document.querySelector(".blamed:has(.parting) code").textContent`, "invoice_void")
		p.want(`document.querySelector("mark.passed").textContent`, "overdue")
		link := p.value("location.href")
		p.press(keyRight)
		p.want(title, "INVALID lookup")
		p.press(keyEscape)
		p.want(`[document.querySelector("dialog").open, location.hash, document.activeElement.title]`, "false,,Trial 2: INVALID")
		p.press(keyRight)
		p.want(`document.activeElement.title`, "Trial 1: PASS")
		p.visit("about:blank")
		p.visit(link)
		p.want(title, "FAIL refund base, trial 2")
	})
}

func TestARedoneTrialHasItsOwnMark(t *testing.T) {
	html := render(t, testkit.ScanRuns(t, testkit.Batch{Trials: "PIP", Redo: "-P-"}))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.want(`JSON.stringify([...document.querySelectorAll(".marks .redone")].map(a => a.title))`, `["Trial 2: PASS, redone"]`)
	})
}

func TestPhoneWidthAndDarkness(t *testing.T) {
	html := render(t, suite(t))
	onAPhone := func(color string) func(page) {
		return func(p page) {
			p.open(html)
			p.resize(360, 740)
			p.want(ground, color)
			p.want(fits, "true")
			p.click("#first")
			p.want(title, "FAIL")
			p.want(fits, "true")
		}
	}
	t.Run("light", func(t *testing.T) { eachBrowser(t, onAPhone("rgb(246, 247, 249)")) })
	t.Run("dark", func(t *testing.T) { eachDarkBrowser(t, onAPhone("rgb(20, 23, 28)")) })
}

func TestMarkupStaysText(t *testing.T) {
	const text = testkit.Hostile
	html := render(t, testkit.ScanRuns(t, testkit.Batch{Scenario: windtunnel.Scenario{Name: text, Prompt: text, Tags: []string{text}, Owner: text}, Label: text, Text: text, Trials: "FP"}))
	eachBrowser(t, func(p page) {
		p.open(html)
		for _, filter := range []string{"[data-filter=owner]", "[data-filter=tag]", "#grid th[data-label] button"} {
			p.click(filter)
		}
		p.choose("label", p.value(`document.querySelector("#label option:last-child").value`))
		p.reload()
		p.want(`document.querySelector("#shown").value`, "1 of 1")
		p.click("#first")
		p.want(`document.querySelector(".event:last-child")?.textContent`, `to pay. </script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>]]>\x00\x1b[31m`)
		p.want(`[window.hacked, document.images.length]`, ",0")
		p.want(`typeof window.hacked`, "undefined")
	})
}
