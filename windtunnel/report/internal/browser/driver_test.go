package browser

import (
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The tests in this file check the driver itself, on small pages.

const doctype = `<!doctype html><meta charset="utf-8">`

func TestDriverComplains(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.js")
	if err := os.WriteFile(other, []byte("// This script does nothing.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	eachBrowser(t, func(p page) {
		for _, c := range []struct{ name, html, want string }{
			{"about a console message", `<script>console.error("oh no")</script>`, "console.error: oh no"},
			{"about an exception", `<script>throw new Error("thrown")</script>`, "uncaught: Error: thrown"},
			{"about a rejected promise", `<script>Promise.reject(new Error("rejected"))</script>`, "uncaught: Error: rejected"},
			{"about a policy violation", `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><script>1</script>`, "Content-Security-Policy: script-src-elem blocked inline"},
			{"about a foreign request", `<img src="https://nowhere.invalid/a.png">`, "a request for https://nowhere.invalid/a.png"},
			{"about a request for another file", `<script src="file://` + other + `"></script>`, "a request for file://" + other},
		} {
			p.Run(c.name, func(t *testing.T) {
				p := p
				p.T = t
				p.open(doctype + c.html)
				var got string
				p.must(eventually(func() error {
					if got += strings.Join(p.takeComplaints(), "\n"); !strings.Contains(got, c.want) {
						return fmt.Errorf("the complaints are %q, want %q among them", got, c.want)
					}
					return nil
				}))
			})
		}
	})
}

func TestDriverNoticesTheLastThingThatATestDoes(t *testing.T) {
	eachBrowser(t, func(p page) {
		p.open(doctype + `<button onclick="missing()">Go</button>`)
		p.click("button")
		if got := p.takeComplaints(); len(got) != 1 || !strings.Contains(got[0], "missing is not defined") {
			p.Errorf("the complaints are %q, want one about the missing function", got)
		}
	})
}

func TestDriverGivesEachTestAFreshTab(t *testing.T) {
	server := serve(t, doctype)
	fresh := func(dark string) func(page) {
		return func(p page) {
			p.wantExactly(`[location.href, history.length <= 1]`, "about:blank,true")
			p.visit(server)
			p.wantExactly(`[innerWidth, innerHeight, localStorage.length, document.hasFocus()]`, "1280,900,0,true")
			p.wantExactly(`matchMedia("(prefers-color-scheme: dark)").matches`, dark)
			p.value(`localStorage.used = true`)
			p.resize(390, 844)
		}
	}
	t.Run("first", func(t *testing.T) { eachBrowser(t, fresh("false")) })
	t.Run("second", func(t *testing.T) { eachBrowser(t, fresh("false")) })
	t.Run("dark", func(t *testing.T) { eachDarkBrowser(t, fresh("true")) })
}

func TestDriverMovesThroughHistory(t *testing.T) {
	const html = doctype + `<title>Start</title>`
	server := serve(t, html)
	for name, open := range map[string]func(page) string{
		"of a file":   func(p page) string { return p.open(html) },
		"of a server": func(p page) string { p.visit(server); return server },
	} {
		t.Run(name, func(t *testing.T) {
			eachBrowser(t, func(p page) {
				// This does not wait, because each move must be complete when it returns.
				at := func(want string) {
					p.Helper()
					if got := p.value(`[document.title, location.hash, history.state]`); got != want {
						p.Fatalf("the page is at %q, want %q", got, want)
					}
				}
				url := open(p)
				p.value(`document.title = "Kept"`)
				p.visit(url + "#fragment")
				at("Kept,#fragment,")
				p.value(`history.pushState("state", "", "#pushed")`)
				p.back()
				at("Kept,#fragment,")
				p.back()
				at("Kept,,")
				p.forward()
				p.forward()
				at("Kept,#pushed,state")
				p.reload()
				at("Start,#pushed,state")
				p.back()
				at("Start,#fragment,")
				p.forward()
				at("Start,#pushed,state")
				p.visit("about:blank")
				at(",,")
				p.back()
				at("Start,#pushed,state")
				p.open(doctype + `<title>Other</title>`)
				p.back()
				at("Start,#pushed,state")
				p.forward()
				at("Other,,")
			})
		})
	}
}

func TestDriverSendsRealInput(t *testing.T) {
	const html = doctype + `
		<input value="a"><select id="pick"><option>x<option>y</select>
		<div id="box" style="height: 200px; overflow: auto"><p style="height: 3000px"></p><button id="deep">Deep</button></div>
		<p style="height: 500px"></p><button id="near">Near</button>
		<p style="height: 3000px"></p><button id="far">Far</button>
		<script>
		var clicks = [], keys = [], events = [];
		onclick = e => e.isTrusted && clicks.push(e.target.id);
		onkeydown = e => e.isTrusted && keys.push(e.key);
		pick.oninput = pick.onchange = e => events.push(e.type + " " + pick.value);
		</script>`
	eachBrowser(t, func(p page) {
		p.open(html)
		p.write("input", "Bé 1")
		p.wantExactly(`document.activeElement.value`, "aBé 1")
		p.press(keyLeft, keyRight, keyEnd, keyEnter, keyEscape, keyTab)
		p.wantExactly(`keys.slice(-6)`, "ArrowLeft,ArrowRight,End,Enter,Escape,Tab")
		p.wantExactly(`document.activeElement.id`, "pick")
		p.choose("pick", "y")
		p.wantExactly(`events`, "input y,change y")
		p.click("#near")
		p.wheel("#box", 300)
		p.wantExactly(`[clicks, box.scrollTop, scrollY]`, "near,300,0")
		p.click("#deep")
		p.click("#far")
		p.wantExactly(`clicks`, "near,deep,far")
	})
}

func TestDriverWaits(t *testing.T) {
	eachBrowser(t, func(p page) {
		next := p.open(doctype + `<h1>Arrived</h1>`)
		p.open(doctype)
		if got := p.value(`new Promise(resolve => setTimeout(resolve, 10, [1, 2]))`); got != "1,2" {
			p.Errorf("the promise gave %q, want 1,2", got)
		}
		p.value(`setTimeout(() => location = ` + quote(next) + `, 100)`)
		p.want(`document.querySelector("h1").textContent`, "Arr", "ived")
	})
}

func TestDriverTakesAScreenshotOfTheViewport(t *testing.T) {
	eachBrowser(t, func(p page) {
		p.open(doctype + `<p style="height: 3000px">Tall</p>`)
		p.resize(390, 844)
		p.wantExactly(`document.documentElement.clientWidth`, "390") // No scroll bar takes room.
		path := filepath.Join(p.TempDir(), "page.png")
		p.screenshot(path)
		file, err := os.Open(path)
		p.must(err)
		defer file.Close()
		image, err := png.DecodeConfig(file)
		p.must(err)
		if image.Width != 390 || image.Height != 844 {
			p.Errorf("the image is %d by %d, want 390 by 844", image.Width, image.Height)
		}
	})
}

// serve serves html on a loopback address until the test ends, and returns its URL.
func serve(t *testing.T, html string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, html)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}
