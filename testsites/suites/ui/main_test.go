// Package ui_test drives the minified interface modules in Chromium, on small pages of its own.
package ui_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"webmcpd/shim"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/npm"
)

const (
	marksTag    = "webmcpd-marks"
	noticesTag  = "webmcpd-notices"
	launcherTag = "webmcpd-inspector"
	drawerTag   = "webmcpd-drawer"

	strictPolicy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; ` +
		`require-trusted-types-for 'script'; trusted-types 'none'">`
	checkoutForm = `<h1>Checkout</h1><form id="form" onsubmit="return false"><p><label>Name <input id="name"></label>
		<p><label>Card number <input id="card" required></label><p><button id="pay">Place order</button></form>`
)

func TestMain(m *testing.M) { browser.Main(m) }

// open shows a page that has the modules under /ui/, libraries under /npm/ and a form at /frame.
func open(t *testing.T, page string, setUp ...func(*browser.Tab)) *browser.Tab {
	t.Helper()
	modules, err := shim.Modules()
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	serve := func(pattern, contentType, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		})
	}
	for path, source := range modules {
		serve("/"+path, "text/javascript", string(source))
	}
	if strings.HasPrefix(page, "<?xml") {
		serve("/{$}", "application/xhtml+xml", page)
	} else {
		serve("/{$}", "text/html; charset=utf-8", "<!doctype html>"+page)
	}
	serve("/frame", "text/html", "<!doctype html>"+checkoutForm+`<div style="height:900px"></div>`)
	mux.Handle("/npm/", npm.Handler(t))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	tab := browser.Open(t, browser.Fallback)
	for _, step := range setUp {
		step(tab)
	}
	tab.Goto(server.URL)
	return tab
}

// inShadow returns the value of an expression in which root is a host's closed shadow root.
func inShadow[T any](tab *browser.Tab, host, expression string) T {
	var value T
	tab.EvalInShadow(host, "root => "+expression, &value)
	return value
}

func waitInShadow(tab *browser.Tab, host, condition string) {
	tab.WaitUntil(condition, func() bool { return inShadow[bool](tab, host, "!!("+condition+")") })
}

func isAttached(tab *browser.Tab, host string) bool {
	return tab.Is("document.querySelector('" + host + "')")
}

func nextFrames(tab *browser.Tab) {
	tab.Eval(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))`, nil)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("want %q, in the order %q, in:\n%s", part, parts, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
