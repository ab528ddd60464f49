package report_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A watched is a runs folder with a live report on it.
type watched struct {
	*testing.T
	dir     string
	scanner store.Scanner
	report.Live
}

// after saves some batches, and returns the news and the progress.
func (w *watched) after(batches ...batch) (news, progress string) {
	w.Helper()
	testkit.SaveRuns(w, w.dir, batches...)
	runs, err := w.scanner.Scan(w.dir)
	if err != nil {
		w.Fatal(err)
	}
	news = strings.Join(w.Update(runs), "\n")
	lines, _ := w.Progress()
	return news, strings.Join(lines, "\n")
}

func TestEachFailureAndEachEndIsToldOnce(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir()}
	news, progress := w.after(batch{Scenario: named("old"), Trials: "PF"})
	testkit.Holds(t, news+progress, "earlier: old (base) is FAIL, passed 1/2 (50%); trajectory: forbidden tool", "!trial 2", "!done")

	cost := windtunnel.Bill{{Role: "agent", Model: "m", USD: new(0.25)}}
	news, progress = w.after(batch{Scenario: named("quick"), Trials: "P", Bills: map[rune]windtunnel.Bill{'P': cost}},
		batch{Trials: "FPFI--", Running: true, Bills: map[rune]windtunnel.Bill{'P': cost, 'F': cost}})
	testkit.Holds(t, news, "ended: quick (base) is PASS", "FAIL invoice_status (base), trial 1: trajectory: forbidden tool invoice_void", "; trace: ",
		"trial 3: the same as trial 1", "INVALID invoice_status (base), trial 4: integrity: the endpoint is down", "!ended: invoice_status", "!old (")
	testkit.Holds(t, progress, "base: 5 of 7 trials done, passed 2/4 (50%), 1 INVALID, 1000 tokens, cost $1.00", "time left: about ",
		"running: invoice_status (base): 4 of 6 trials done, passed 1/3 (33%)")
	if news, _ = w.after(); news != "" {
		t.Errorf("it is told again: %s", news)
	}
}

func TestABatchIsToldThoughALaterOneTakesItsPlace(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir()}
	w.after()
	news, _ := w.after(batch{Trials: "PF"}, batch{Trials: "PP"})
	testkit.Holds(t, news, "trial 2: trajectory", "is FAIL", "is PASS")
}

func TestARunBetweenTwoScenariosIsNotCalledWorse(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir(), Live: report.Live{Options: report.Options{Base: "base"}}}
	page := func() string {
		response := httptest.NewRecorder()
		w.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), "GET", "http://localhost/", nil))
		return response.Body.String()
	}
	w.after(batch{Trials: "PP"}, batch{Scenario: named("later"), Trials: "PP"})
	w.after(batch{Trials: "PP", Label: "next"})
	testkit.Holds(t, page(), `<b class="verdict">RUNNING`)
	w.after(batch{Scenario: named("later"), Trials: "PP", Label: "next"})
	testkit.Holds(t, page(), `<b class="verdict">cannot tell`)
}

func TestAKilledBatchIsToldOnlyWhenItStaysSo(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir()}
	w.after()
	first, _ := w.after(batch{Trials: "P-"})
	second, progress := w.after()
	if third, _ := w.after(); first+third != "" {
		t.Errorf("it is also told as %q and %q", first, third)
	}
	testkit.Holds(t, second+progress, "is INVALID, passed 1/1 (100%); incomplete: the batch was killed", "!time left")
}

func TestTheTimeLeftCountsWhatTheLastRunWentOnWith(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir()}
	w.after(batch{Trials: "PPPP", Invocation: "first"}, batch{Scenario: named("later"), Trials: "PPPPPPPPPP", Invocation: "first"})
	// The fixture's trials start 1 s and 3 s after their batch, and take 1.5 s.
	_, progress := w.after(batch{Trials: "PP--", Invocation: "second", Running: true})
	testkit.Holds(t, progress, "time left: about 5s for the batches that have begun, or 27s with the 1 other scenario of the last run")
}

func TestOnlyThePageIsServedAndOnlyToThisMachine(t *testing.T) {
	w := &watched{T: t, dir: t.TempDir(), Live: report.Live{Options: report.Options{Base: "main"}}}
	get := func(method, host, path, origin string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequestWithContext(t.Context(), method, "http://"+host+path, nil), httptest.NewRecorder()
		if origin != "" {
			request.Header.Set("Origin", origin)
		}
		w.ServeHTTP(response, request)
		return response
	}
	before := get("GET", "localhost:8080", "/edition", "").Body.String()
	testkit.Holds(t, get("GET", "localhost:8080", "/", "").Body.String(), "No batch has begun yet.")
	w.after(batch{Trials: "P-", Running: true})
	testkit.Holds(t, get("GET", "localhost:8080", "/", "").Body.String(), "still running: 1 of 2 trials done", "no run of the base, main, yet")
	if get("GET", "localhost:8080", "/edition", "").Body.String() == before {
		t.Error("the edition has not changed with the runs")
	}
	for _, c := range []struct {
		method, host, path, origin string
		want                       int
	}{
		{"GET", "127.0.0.1:8080", "/", "http://127.0.0.1:8080", http.StatusOK},
		{"GET", "[::1]:8080", "/", "", http.StatusOK},
		{"GET", "wind.example:8080", "/", "", http.StatusForbidden},
		{"GET", "localhost.wind.example", "/edition", "", http.StatusForbidden},
		{"GET", "192.0.2.1:8080", "/", "", http.StatusForbidden},
		{"GET", "127.0.0.1:8080", "/", "http://wind.example", http.StatusForbidden},
		{"GET", "127.0.0.1:8080", "/", "http://127.0.0.1:9090", http.StatusForbidden},
		{"GET", "127.0.0.1:8080", "/", "null", http.StatusForbidden},
		{"GET", "127.0.0.1:8080", "/ledger.ndjsonl", "", http.StatusNotFound},
		{"GET", "127.0.0.1:8080", "/../go.mod", "", http.StatusNotFound},
		{"POST", "127.0.0.1:8080", "/", "", http.StatusMethodNotAllowed},
	} {
		if got := get(c.method, c.host, c.path, c.origin).Code; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
