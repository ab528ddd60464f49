package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A page is a report in a browser. Any console message or request fails its test.
type page struct {
	*testing.T
	ctx context.Context
	url string
}

func open(t *testing.T, runs store.Runs) page {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("this test needs Chromium: ", err)
	}
	var html strings.Builder
	path := filepath.Join(t.TempDir(), "report.html")
	if err := report.Write(&html, runs, "html"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(html.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	// No name resolves, so the browser cannot reach out even if the page asks it to.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser), chromedp.NoSandbox,
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(cancel)
	p := page{t, ctx, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
	p.watch()
	p.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(p.url))
	return p
}

func (p page) watch() {
	var mu sync.Mutex
	var complaints []string
	err := chromedp.Listen(p.ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "console."+string(e.Type))
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if e.Request.URL != p.url && !strings.HasPrefix(e.Request.URL, "data:") {
				complaints = append(complaints, "a request for "+e.Request.URL)
			}
		}
	})
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			p.Error(complaint)
		}
	})
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p page) value(expression string) string {
	p.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return text
}

// want waits for an expression, as a string, to hold each of some texts.
func (p page) want(expression string, texts ...string) {
	p.Helper()
	var got string
	for _, text := range texts {
		for deadline := time.Now().Add(30 * time.Second); !strings.Contains(got, text); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				p.Fatalf("%s is %q, want %q in it", expression, got, text)
			}
			got = p.value(expression)
		}
	}
}

func (p page) choose(id, value string) {
	p.Helper()
	p.value(fmt.Sprintf(`Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`, id, value))
}
