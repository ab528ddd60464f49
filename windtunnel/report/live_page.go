package report

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// ServeHTTP serves the page at "/", and at "/edition" the text by which the page learns
// that the runs have changed. It serves no file, and refuses a request whose Host is
// not loopback or whose Origin is another site's, so listen on loopback.
func (l *Live) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := checkLocal(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	l.mu.Lock()
	runs, active, edition := l.runs, l.active, "e"+l.edition // never empty, even before the first update
	l.mu.Unlock()
	switch {
	case r.URL.Path != "/" && r.URL.Path != "/edition":
		http.NotFound(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "the report can only be read", http.StatusMethodNotAllowed)
	case r.URL.Path == "/edition":
		header.Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, edition) // it fails only if the browser has gone
	default:
		l.servePage(w, runs, active, edition)
	}
}

func (l *Live) servePage(w http.ResponseWriter, runs store.Runs, active map[string]bool, edition string) {
	s, o := summarise(runs), l.Options
	if s.Problem != "" {
		s.Problem = "No batch has begun yet."
	}
	s.readWhys()
	s.Progress, _ = l.Progress()
	if o.Base != "" && s.label(o.Base) == nil {
		s.Progress, o.Base = append(s.Progress, "There is no run of the base, "+shownName(o.Base)+", yet."), ""
	}
	expected := 0
	if base := s.label(o.Base); base != nil {
		expected = len(base.Scenarios)
	} else if o.Baseline != nil {
		for range o.Baseline.Scenarios() {
			expected++
		}
	}
	for _, each := range s.Labels {
		each.pausing = active[each.Name] && len(each.Scenarios) < expected
	}
	if err := s.answer(runs, o); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = s.writeHTML(w, runs.Ledger, edition) // it fails only if the browser has gone
}

// checkLocal keeps the pages of other sites from reading the report. Unlike
// [machine.LoopbackOnly], it also refuses those on another port of this machine.
func checkLocal(r *http.Request) error {
	if !machine.IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return errors.New("the report is served only to localhost")
	}
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
		return errors.New("requests from a foreign Origin are refused")
	}
	return nil
}
