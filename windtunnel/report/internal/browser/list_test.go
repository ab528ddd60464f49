package browser

import (
	"fmt"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// text is the expression for the text of the first element that fits a selector, as far as it is shown.
func text(selector string) string {
	return fmt.Sprintf(`(e => e?.checkVisibility() ? e.innerText : "")(document.querySelector(%s))`, quote(selector))
}

// inView is the expression for whether an element lies wholly within the window.
func inView(selector string) string {
	return fmt.Sprintf(`(r => r.height > 0 && r.top > -1 && r.left >= 0 && r.bottom <= innerHeight && r.right <= innerWidth)(document.querySelector(%s).getBoundingClientRect())`, quote(selector))
}

// longSuite has so many scenarios that the list scrolls.
func longSuite(t *testing.T) store.Runs {
	var batches []testkit.Batch
	for i := range 30 {
		s := windtunnel.Scenario{Name: fmt.Sprint("case_", i), Owner: []string{"billing", "support"}[i%2]}
		batches = append(batches, testkit.Batch{Scenario: s, Trials: "PF"}, testkit.Batch{Scenario: s, Trials: "PP", Label: "next"})
	}
	return testkit.ScanRuns(t, batches...)
}

func TestFilters(t *testing.T) {
	const all = `["refund","lookup","greeting"]`
	html := render(t, suite(t))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.want(rows, all)
		p.want(`document.querySelector(".history").ariaLabel`, "History: 100%, 67%")
		p.want(text("#grid tbody th"), "owner: payments", "dim:recovery")
		for _, c := range [][3]string{{"verdict", "INVALID", "lookup"}, {"tag", "dim:recovery", "refund"}, {"owner", "payments", "refund"}, {"label", "next", "refund"}} {
			p.choose(c[0], c[1])
			p.want(rows, `["`+c[2]+`"]`)
			p.click("#clear")
			p.want(rows, all)
		}
		p.write("#text", "GREET")
		p.want(rows, `["greeting"]`)
		p.choose("verdict", "FAIL")
		p.want(text("#nothing"), "No scenario fits")
		p.click("#nothing button")
		p.wantExactly(`[location.hash, text.value, verdict.value, `+rows+`]`, ",,,"+all)
		p.click("[data-filter=owner]")
		p.wantExactly(`[owner.value, `+rows+`]`, `payments,["refund"]`)
	})
}

func TestRowsAreRankedByWhatIsShown(t *testing.T) {
	a, b, c := testkit.Named("a"), testkit.Named("b"), testkit.Named("c")
	html := render(t, testkit.ScanRuns(t,
		testkit.Batch{Scenario: a, Trials: "PPPP"}, testkit.Batch{Scenario: b, Trials: "FFFF"}, testkit.Batch{Scenario: c, Trials: "PPPF"},
		testkit.Batch{Scenario: a, Trials: "PPPF", Label: "next"}, testkit.Batch{Scenario: b, Trials: "PPPP", Label: "next"}, testkit.Batch{Scenario: c, Trials: "PPFF", Label: "next"}))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.want(rows, `["b","c","a"]`)
		p.choose("label", "next")
		p.want(rows, `["c","a","b"]`)
		p.wantExactly(text("td[data-label=base][data-cell]"), "")
		p.click("#clear")
		for _, c := range [][2]string{
			{"name", `["a","b","c"]`}, {"name", `["c","b","a"]`}, {"name", `["b","c","a"]`}, {"rate:next", `["c","a","b"]`}, {"rate:next", `["b","a","c"]`},
		} {
			p.click(fmt.Sprintf("[data-sort=%q]", c[0]))
			p.want(rows, c[1])
		}
		p.reload()
		p.want(rows+` + document.querySelector("[aria-sort=descending]").textContent`, `["b","a","c"]next`)
	})
}

func TestTheHeadingsStayInView(t *testing.T) {
	html := render(t, longSuite(t))
	eachBrowser(t, func(p page) {
		p.open(html)
		p.value(`document.querySelector("#grid tbody tr:last-child").scrollIntoView()`)
		p.wantExactly(`[scrollY > 2000, `+inView("[data-sort=name]")+`]`, "true,true")
	})
}

func TestNoTableIsCutOff(t *testing.T) {
	var batches []testkit.Batch
	for i := range 6 {
		batches = append(batches, testkit.Batch{Trials: "PFI", Label: fmt.Sprint("a-long-name-of-a-model-", i)})
	}
	const whole = `[...document.querySelectorAll("td, th")].every(c => c.getBoundingClientRect().right <= innerWidth && c.scrollWidth <= c.clientWidth + 1)`
	pages := []string{render(t, testkit.ScanRuns(t, batches[:3]...)), render(t, testkit.ScanRuns(t, batches...))}
	eachBrowser(t, func(p page) {
		for _, html := range pages {
			p.open(html)
			for _, width := range []int{1280, 800, 390} {
				p.resize(width, 800)
				p.wantExactly(fits+" && "+whole, "true")
			}
			p.want(`getComputedStyle(document.querySelector(".plain td[data-label]"), "::before").display`, "block")
		}
	})
}
