// Package browser drives a headless Chromium for tests, both as a person (trusted mouse and
// keyboard input) and as an agent (WebMCP calls). Every method fails the test on an error, so
// call them from the test's own goroutine.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// Mode says whether the browser has WebMCP of its own.
type Mode string

const (
	// Native is Chromium with WebMCP switched on. Tools are called over the DevTools protocol.
	Native Mode = "native"
	// Fallback is Chromium without WebMCP. Tools are called from inside the page.
	Fallback Mode = "fallback"
)

// Names under .test reach loopback without being secure contexts; no other host is reachable.
const resolverRules = "MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, " +
	"EXCLUDE localhost, EXCLUDE 127.0.0.*, EXCLUDE ::1"

var running = struct {
	sync.Mutex
	browsers map[Mode]context.Context
	stops    []context.CancelFunc
}{browsers: map[Mode]context.Context{}}

// Main runs a package's tests and then ends the Chromiums that they shared. Call it from TestMain.
// It returns, so TestMain can defer other clean-up; the test binary still exits with the tests' status.
func Main(m *testing.M) {
	m.Run()
	running.Lock()
	defer running.Unlock()
	for _, stop := range running.stops {
		stop()
	}
}

// EachMode runs test as a subtest for each mode, in a fresh tab.
func EachMode(t *testing.T, test func(t *testing.T, tab *Tab)) {
	t.Helper()
	for _, mode := range []Mode{Native, Fallback} {
		t.Run(string(mode), func(t *testing.T) { test(t, Open(t, mode)) })
	}
}

// Executable returns the path of Chromium: WEBMCPD_CHROMIUM, or else the first one on PATH.
func Executable() (string, error) {
	if path := os.Getenv("WEBMCPD_CHROMIUM"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium on PATH: run `make deps`, or set WEBMCPD_CHROMIUM")
}

// Flags returns the arguments that select a mode and keep Chromium on loopback,
// for tests in which another program starts the browser.
func Flags(mode Mode) []string {
	disabled := "Translate,HttpsUpgrades,OptimizationHints,MediaRouter,AutofillServerCommunication," +
		// Each of these starts a renderer for every window, which nobody looks at.
		"InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
	flags := []string{
		"--host-resolver-rules=" + resolverRules,
		"--no-proxy-server",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-quic",
		"--disable-gpu",
		"--ignore-certificate-errors",
		"--allow-pre-commit-input", // or a click before the first paint is dropped
	}
	if mode == Native {
		flags = append(flags, "--enable-features=WebMCP")
	} else {
		disabled += ",WebMCP"
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return append(flags, "--disable-features="+disabled)
}

// shared returns the process's Chromium for a mode, starting it on first use.
func shared(mode Mode) (context.Context, error) {
	running.Lock()
	defer running.Unlock()
	if ctx := running.browsers[mode]; ctx != nil && ctx.Err() == nil {
		return ctx, nil
	}
	path, err := Executable()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-popup-blocking", false), // as in a visitor's browser
	)
	for _, flag := range Flags(mode) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(flag, "--"), "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	// chromedp's own complaints are about its copy of the DOM, which this package does not use.
	ctx, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	running.stops = append(running.stops, func() {
		// A graceful exit lets Chromium's children finish before its profile is removed.
		_ = chromedp.Cancel(ctx)
		cancel()
		stop()
	})
	if err := chromedp.Do(ctx); err != nil {
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	running.browsers[mode] = ctx
	return ctx, nil
}
