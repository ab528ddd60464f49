package browser

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// watchScript runs before each document's own scripts, and makes console messages of what
// BiDi has no event for: a policy violation, and in Firefox an element that loads a file.
const watchScript = `() => {
	addEventListener("securitypolicyviolation", event => {
		console.error("Content-Security-Policy: " + event.effectiveDirective + " blocked " + event.blockedURI);
	}, true);
	for (const type of ["load", "error"]) document.addEventListener(type, ({target}) => {
		const url = String(target.src || target.href);
		if (url.startsWith("file:")) console.error("a request for " + url);
	}, true);
}`

// flushMessage is the driver's own console message, which is no complaint.
const flushMessage = "The driver is waiting for earlier events."

// A watcher collects complaints about what a page should not have done.
type watcher struct {
	mu         sync.Mutex
	files      []string // These are the paths that the test visited.
	complaints []string
	flushed    bool
}

// watch makes the test fail at its end if there is any complaint about the page.
func (p page) watch() {
	p.Helper()
	p.browser.conn.listen(p.watcher.handle)
	events := []string{"log.entryAdded", "network.beforeRequestSent"}
	if p.browser.name == "chromium" {
		// BiDi leaves out the browser's own console messages, such as one about a
		// malformed SVG attribute. Chromium offers them through its DevTools protocol.
		var cdp struct{ Session string }
		p.call("goog:cdp.getSession", object{"context": p.tab}, &cdp)
		p.call("goog:cdp.sendCommand", object{"session": cdp.Session, "method": "Log.enable"}, nil)
		events = append(events, "goog:cdp.Log.entryAdded")
	}
	var added struct{ Subscription, Script string }
	p.call("session.subscribe", object{"events": events, "contexts": []string{p.tab}}, &added)
	p.call("script.addPreloadScript", object{"functionDeclaration": watchScript, "contexts": []string{p.tab}}, &added)
	p.Cleanup(func() {
		for _, complaint := range p.takeComplaints() {
			p.Error(complaint)
		}
		p.call("script.removePreloadScript", object{"script": added.Script}, nil)
		p.call("session.unsubscribe", object{"subscriptions": []string{added.Subscription}}, nil)
	})
}

// takeComplaints returns the complaints so far, which then no longer fail the test. Events
// may arrive late, so it first logs a message of its own and waits for that to come back.
func (p page) takeComplaints() []string {
	p.Helper()
	w := p.watcher
	w.mu.Lock()
	w.flushed = false
	w.mu.Unlock()
	err := eventually(func() error {
		_, err := p.evaluate(fmt.Sprintf(`new Promise(resolve => setTimeout(resolve)).then(() => console.debug(%s))`, quote(flushMessage)))
		w.mu.Lock()
		defer w.mu.Unlock()
		if err == nil && !w.flushed {
			return fmt.Errorf("%s does not report console messages", p.browser.name)
		}
		return err
	})
	if err != nil {
		p.Error(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	complaints := w.complaints
	w.complaints = nil
	return complaints
}

// allow lets the page request an address, if that is a file.
func (w *watcher) allow(address string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	address, _, _ = strings.Cut(address, "#")
	if u, err := url.Parse(address); err == nil && u.Scheme == "file" {
		w.files = append(w.files, u.Path)
	}
}

func (w *watcher) handle(event message) {
	var e struct {
		Type, Method, Text string
		Request            struct{ URL string }
		Params             struct{ Entry struct{ Text, URL string } }
	}
	err := json.Unmarshal(event.Params, &e)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err != nil:
		w.complain("reading the event %s: %v", event.Method, err)
	case event.Method == "network.beforeRequestSent":
		if w.isForeign(e.Request.URL) {
			w.complain("a request for %s", e.Request.URL)
		}
	case event.Method == "goog:cdp.Log.entryAdded":
		// The browser asks a server for its icon even if the page names none.
		if entry := e.Params.Entry; !strings.HasSuffix(entry.URL, "/favicon.ico") {
			w.complain("the browser logged: %s (%s)", entry.Text, entry.URL)
		}
	case e.Text == flushMessage:
		w.flushed = true
	case e.Type == "console":
		w.complain("console.%s: %s", e.Method, e.Text)
	default:
		w.complain("uncaught: %s", e.Text)
	}
}

func (w *watcher) complain(format string, args ...any) {
	w.complaints = append(w.complaints, fmt.Sprintf(format, args...))
}

func (w *watcher) isForeign(address string) bool {
	if strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "about:") {
		return false
	}
	// The fragment is never requested, and a browser accepts ones that url.Parse does not.
	address, _, _ = strings.Cut(address, "#")
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	if u.Scheme == "file" {
		return !slices.Contains(w.files, u.Path)
	}
	ip, err := netip.ParseAddr(u.Hostname())
	return err != nil || !ip.IsLoopback()
}
