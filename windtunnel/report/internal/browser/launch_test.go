package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

// A browser is one process that the tests share. It starts when a test first needs it.
type browser struct {
	name     string
	launch   func(*browser) (*connection, error)
	dark     bool // It prefers the dark color scheme.
	optional bool // Outside CI, its tests are skipped if it is not installed.

	once  sync.Once
	err   error
	group *group
	proxy *httptest.Server
	conn  *connection

	// A test holds turn while its tab is open, since only one tab can have the focus.
	turn sync.Mutex
}

var browsers = []*browser{
	{name: "chromium", launch: launchChromium},
	{name: "chromium", launch: launchChromium, dark: true},
	{name: "firefox", launch: launchFirefox, optional: true},
	{name: "firefox", launch: launchFirefox, optional: true, dark: true},
}

func TestMain(m *testing.M) {
	status := m.Run()
	for _, b := range browsers {
		if err := b.stop(); err != nil {
			fmt.Fprintf(os.Stderr, "stopping %s: %v\n", b.name, err)
			status = 1
		}
	}
	os.Exit(status)
}

// start starts the browser unless it is running, and ends the test if it cannot.
func (b *browser) start(t *testing.T) {
	t.Helper()
	b.once.Do(func() {
		if b.group, b.err = newGroup(); b.err == nil {
			b.conn, b.err = b.launch(b)
		}
	})
	if errors.Is(b.err, exec.ErrNotFound) && b.optional && os.Getenv("CI") == "" {
		t.Skip(b.err)
	}
	if b.err != nil {
		t.Fatalf("starting %s: %v", b.name, b.err)
	}
}

func (b *browser) stop() error {
	if b.proxy != nil {
		defer b.proxy.Close()
	}
	if b.group == nil {
		return nil
	}
	return b.group.stop()
}

// find returns the path of the first of some programs that is installed.
func find(debianPackage string, programs ...string) (path string, err error) {
	for _, program := range programs {
		if path, err = exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w; on Debian, install the package %s", err, debianPackage)
}

// colorScheme returns the number by which both browsers' settings name the preferred scheme.
func (b *browser) colorScheme() int {
	if b.dark {
		return 0
	}
	return 1
}

// launchChromium starts Chromium through chromedriver, which speaks BiDi on its behalf.
func launchChromium(b *browser) (*connection, error) {
	chromium, err := find("chromium", "chromium")
	if err != nil {
		return nil, err
	}
	driver, err := find("chromium-driver", "chromedriver")
	if err != nil {
		return nil, err
	}
	port, err := b.group.start(exec.Command(driver, "--port=0"), regexp.MustCompile(`started successfully on port (\d+)\.`))
	if err != nil {
		return nil, err
	}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-smooth-scrolling", "--hide-scrollbars",
		fmt.Sprint("--blink-settings=preferredColorScheme=", b.colorScheme()),
		// No name resolves, so the browser cannot reach out even if the page asks it to.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium's sandbox does not run as root.
	}
	url, err := newSession("http://127.0.0.1:"+port, object{
		"webSocketUrl":       true,
		"goog:chromeOptions": object{"binary": chromium, "args": args},
	})
	if err != nil {
		return nil, err
	}
	return dial(url)
}

// newSession asks a WebDriver server to start a browser, and returns the URL of its BiDi socket.
func newSession(server string, capabilities object) (string, error) {
	request, err := json.Marshal(object{"capabilities": object{"alwaysMatch": capabilities}})
	if err != nil {
		return "", err
	}
	client := http.Client{Timeout: commandTimeout}
	response, err := client.Post(server+"/session", "application/json", bytes.NewReader(request))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the driver answered %s: %s", response.Status, body)
	}
	var reply struct {
		Value struct{ Capabilities struct{ WebSocketURL string } }
	}
	err = json.Unmarshal(body, &reply)
	return reply.Value.Capabilities.WebSocketURL, err
}

// launchFirefox starts Firefox, which speaks BiDi itself, with a fresh profile.
func launchFirefox(b *browser) (*connection, error) {
	firefox, err := find("firefox-esr", "firefox-esr", "firefox")
	if err != nil {
		return nil, err
	}
	b.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "The tests allow no traffic beyond loopback.", http.StatusForbidden)
	}))
	var prefs bytes.Buffer
	for name, value := range firefoxPrefs(b.proxy.Listener.Addr().(*net.TCPAddr), b.colorScheme()) {
		fmt.Fprintf(&prefs, "user_pref(%q, %#v);\n", name, value)
	}
	if err := os.WriteFile(filepath.Join(b.group.dir, "user.js"), prefs.Bytes(), 0o666); err != nil {
		return nil, err
	}
	cmd := exec.Command(firefox, "--headless", "--no-remote", "--profile", b.group.dir, "--remote-debugging-port", "0")
	// A release build ignores services.settings.server unless the first of these is set.
	cmd.Env = append(os.Environ(), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	url, err := b.group.start(cmd, regexp.MustCompile(`WebDriver BiDi listening on (\S+)\n`))
	if err != nil {
		return nil, err
	}
	c, err := dial(url + "/session")
	if err != nil {
		return nil, err
	}
	return c, c.call("session.new", object{"capabilities": object{}}, nil)
}

func firefoxPrefs(proxy *net.TCPAddr, colorScheme int) object {
	return object{
		"layout.css.prefers-color-scheme.content-override": colorScheme,

		// Scroll bars take no room, so a page is as wide as it is in Chromium.
		"ui.useOverlayScrollbars": 1,

		// Scrolling ends at once, and no time goes into pages and processes that no test uses.
		"general.smoothScroll":             false,
		"browser.startup.page":             0,
		"browser.newtabpage.enabled":       false,
		"browser.newtab.preload":           false,
		"dom.ipc.processPrelaunch.enabled": false,
		"dom.ipc.keepProcessesAlive.file":  1,

		// All traffic but loopback goes to the proxy, and never around it.
		"network.proxy.type":            1,
		"network.proxy.http":            proxy.IP.String(),
		"network.proxy.http_port":       proxy.Port,
		"network.proxy.ssl":             proxy.IP.String(),
		"network.proxy.ssl_port":        proxy.Port,
		"network.proxy.allow_bypass":    false,
		"network.proxy.failover_direct": false,
		"media.peerconnection.enabled":  false,

		// No name is looked up.
		"network.dns.disabled":        true,
		"network.dns.disablePrefetch": true,
		"network.trr.mode":            5,

		// Firefox's own services are off.
		"app.normandy.enabled":                       false,
		"app.update.auto":                            false,
		"app.update.disabledForTesting":              true,
		"datareporting.healthreport.uploadEnabled":   false,
		"datareporting.policy.dataSubmissionEnabled": false,
		"datareporting.usage.uploadEnabled":          false,
		"extensions.systemAddon.update.enabled":      false,
		"extensions.update.enabled":                  false,
		"media.gmp-manager.updateEnabled":            false,
		"network.captive-portal-service.enabled":     false,
		"network.connectivity-service.enabled":       false,
		"services.settings.server":                   "data:,#remote-settings-dummy/v1",
		"toolkit.telemetry.enabled":                  false,
		"toolkit.telemetry.unified":                  false,
	}
}
