package browser

import (
	"strings"
	"testing"
)

const isOpen = `document.querySelector("dialog").open`

func TestTheViewSurvivesAReloadAndBack(t *testing.T) {
	const view = `[text.value, owner.value, shown.value, Math.round(scrollY)]`
	html := render(t, longSuite(t))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.write("#text", "case")
		p.choose("owner", "support")
		p.value(`Object.assign(document.querySelectorAll("#grid tbody tr:not([hidden])")[10], {id: "tenth"}).scrollIntoView({block: "center"})`)
		before := p.value(view)
		if !strings.HasPrefix(before, "case,support,15 of 30 scenarios,") || strings.HasSuffix(before, ",0") {
			p.Fatalf("the view is %s", before)
		}
		p.click("#tenth .marks a")
		p.want(title, "FAIL case_21")
		p.reload()
		p.want(title, "FAIL case_21")
		p.back()
		p.wantExactly(isOpen, "false")
		p.wantExactly(view, before)

		p.value("scrollBy(0, -300)")
		p.wantExactly("history.state.place === scrollY", "true")
		before = p.value(view)
		p.reload()
		p.wantExactly(view, before)
		p.visit("about:blank")
		p.back()
		p.wantExactly(view, before)
	})
}

func TestClosingATrialLeavesNoStepBehind(t *testing.T) {
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		first := p.open("<!doctype html><title>Before</title>")
		report := p.open(html)
		for _, leave := range []func(){func() { p.click("#close") }, func() { p.press(keyEscape) }} {
			p.click("#first")
			p.click(".parting a")
			p.want(title, "PASS refund")
			p.back()
			p.want(title, "FAIL refund")
			p.click(".parting a")
			p.click("#previous")
			p.want(title, "INVALID lookup")
			leave()
			p.wantExactly(`[location.href, `+isOpen+`]`, report+",false")
		}
		p.visit(p.value(`document.querySelector(".marks a").href`)) // as if it were typed
		p.click("#close")
		p.wantExactly("location.href", report)
		p.back()
		p.wantExactly("location.href", first)
	})
}

func TestALinkToATrialStaysInTheReportWhenItIsClosed(t *testing.T) {
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		report := p.open(html)
		link := p.value(`document.querySelector(".marks a").href`)
		p.visit("about:blank")
		p.visit(link)
		p.click(".parting a")
		p.want(title, "PASS refund")
		p.click("#close")
		p.wantExactly(`[location.href, `+isOpen+`]`, report+",false")
	})
}

func TestAnAddressFromAnotherReportSaysWhatIsMissing(t *testing.T) {
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		report := p.open(html)
		p.visit(report + "#trial=<b>gone")
		p.want(text("#missing"), "This report has no trial <b>gone.")
		p.visit(report + "#owner=nobody")
		p.wantExactly(text("#missing"), "")
		p.want(`owner.value + `+text("#nothing"), "nobodyNo scenario fits")
	})
}

func TestCopyingALinkGivesASign(t *testing.T) {
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.click("#first")
		p.value(`navigator.clipboard.writeText = async (text) => { window.clipboardText = text }`)
		p.click("#link")
		p.wantExactly(`[window.clipboardText === location.href, `+text("#copied")+`]`, "true,Link copied")
		p.value(`navigator.clipboard.writeText = async () => { throw new Error("not allowed") }`)
		p.click("#link")
		p.wantExactly(`[document.activeElement.value === location.href, `+text("#copied")+`]`, "true,Copy this link:")
	})
}
