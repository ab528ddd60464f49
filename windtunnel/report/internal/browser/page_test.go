package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	waitTimeout  = 30 * time.Second
	pollInterval = 20 * time.Millisecond
)

// A page is a browser tab that belongs to one test. Its methods end the test if they fail.
type page struct {
	*testing.T
	browser *browser
	tab     string // BiDi calls this the browsing context.
	watcher *watcher
}

// eachBrowser runs test as a subtest in each browser, on a new blank tab of 1280 by 900
// pixels with no history and empty storage. The subtest also fails on any console message,
// uncaught exception, Content-Security-Policy violation or foreign request.
func eachBrowser(t *testing.T, test func(p page)) {
	t.Helper()
	runInBrowsers(t, false, test)
}

// eachDarkBrowser is like eachBrowser, in browsers that prefer the dark color scheme.
func eachDarkBrowser(t *testing.T, test func(p page)) {
	t.Helper()
	runInBrowsers(t, true, test)
}

func runInBrowsers(t *testing.T, dark bool, test func(p page)) {
	t.Helper()
	for _, b := range browsers {
		if b.dark == dark {
			t.Run(b.name, func(t *testing.T) { test(newPage(t, b)) })
		}
	}
}

func newPage(t *testing.T, b *browser) page {
	t.Helper()
	b.start(t)
	b.turn.Lock()
	t.Cleanup(b.turn.Unlock)
	p := page{T: t, browser: b, watcher: new(watcher)}

	// A user context has storage of its own, and removing it closes its tabs.
	var created struct{ UserContext, Context string }
	p.call("browser.createUserContext", object{}, &created)
	user := created.UserContext
	p.Cleanup(func() { p.call("browser.removeUserContext", object{"userContext": user}, nil) })
	p.call("browsingContext.create", object{"type": "tab", "userContext": user}, &created)
	p.tab = created.Context
	p.watch()
	p.resize(1280, 900)
	return p
}

func (p page) call(method string, params object, result any) {
	p.Helper()
	p.must(p.browser.conn.call(method, params, result))
}

func (p page) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// open writes html to a temporary file, visits the file and returns its URL.
func (p page) open(html string) string {
	p.Helper()
	path := filepath.Join(p.TempDir(), "report.html")
	p.must(os.WriteFile(path, []byte(html), 0o666))
	address := (&url.URL{Scheme: "file", Path: path}).String()
	p.visit(address)
	return address
}

// visit goes to a URL and waits for it to load. As in the address bar, a URL
// that differs only in its fragment keeps the current document.
func (p page) visit(url string) {
	p.Helper()
	p.watcher.allow(url)
	p.call("browsingContext.navigate", object{"context": p.tab, "url": url, "wait": "complete"}, nil)
}

func (p page) reload() {
	p.Helper()
	p.call("browsingContext.reload", object{"context": p.tab, "wait": "complete"}, nil)
}

func (p page) back() {
	p.Helper()
	p.traverse(-1)
}

func (p page) forward() {
	p.Helper()
	p.traverse(1)
}

// traverse moves through the history. The command may return before the page has
// moved, so a flag on the window stays set until the page leaves its present entry.
func (p page) traverse(delta int) {
	p.Helper()
	p.value(`(window.driverIsLeaving = true, ["popstate", "pagehide"].forEach(
		type => addEventListener(type, () => delete window.driverIsLeaving, {once: true})))`)
	p.call("browsingContext.traverseHistory", object{"context": p.tab, "delta": delta}, nil)
	p.wantExactly(`!window.driverIsLeaving && document.readyState`, "complete")
}

// resize sets the size of the viewport in CSS pixels.
func (p page) resize(width, height int) {
	p.Helper()
	p.call("browsingContext.setViewport", object{"context": p.tab, "viewport": object{"width": width, "height": height}}, nil)
	p.wantExactly(`[innerWidth, innerHeight]`, fmt.Sprintf("%d,%d", width, height))
}

// screenshot writes a PNG image of the viewport to path.
func (p page) screenshot(path string) {
	p.Helper()
	var image struct{ Data []byte }
	p.call("browsingContext.captureScreenshot", object{"context": p.tab}, &image)
	p.must(os.WriteFile(path, image.Data, 0o666))
}

// value returns a JavaScript expression as a string. If it is a promise, value waits for it.
func (p page) value(expression string) string {
	p.Helper()
	text, err := p.evaluate(expression)
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return text
}

func (p page) evaluate(expression string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := p.browser.conn.call("script.evaluate", object{
		"expression":   "(async () => String(await (" + expression + "\n)))()",
		"target":       object{"context": p.tab},
		"awaitPromise": true,
	}, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result.Value, err
}

// want waits for an expression, as a string, to hold each of some texts.
func (p page) want(expression string, texts ...string) {
	p.Helper()
	p.waitFor(expression, func(got string) error {
		for _, text := range texts {
			if !strings.Contains(got, text) {
				return fmt.Errorf("got %q, want %q in it", got, text)
			}
		}
		return nil
	})
}

// wantExactly waits for an expression, as a string, to equal text.
func (p page) wantExactly(expression, text string) {
	p.Helper()
	p.waitFor(expression, func(got string) error {
		if got != text {
			return fmt.Errorf("got %q, want %q", got, text)
		}
		return nil
	})
}

// waitFor evaluates an expression until check accepts it. It also tries again
// if the expression fails, as any expression may during a navigation.
func (p page) waitFor(expression string, check func(got string) error) {
	p.Helper()
	err := eventually(func() error {
		got, err := p.evaluate(expression)
		if err != nil {
			return err
		}
		return check(got)
	})
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
}

// eventually calls try until it succeeds or the time is up, and returns its last error.
func eventually(try func() error) error {
	for deadline := time.Now().Add(waitTimeout); ; time.Sleep(pollInterval) {
		if err := try(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
