// Package gate_test checks the two promises: no unapproved write and no leaked secret.
package gate_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMain(m *testing.M) { browser.Main(m) }

type args = map[string]any

func open(t *testing.T, body string, options ...front.Option) (*browser.Tab, *front.Site) {
	t.Helper()
	site := front.Serve(t, front.Pages(map[string]string{
		"/":      "<!doctype html><meta charset=utf-8><title>Page</title><body>" + body,
		"/other": "<!doctype html><title>Other</title><h1>Other</h1>",
		"/mark":  "<!doctype html>",
	}), options...)
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	return tab, site
}

// writes returns the bodies of the writes so far. A round trip first lets any that are under way arrive.
func writes(tab *browser.Tab, site *front.Site) string {
	tab.Eval("fetch('/mark').then((response) => response.status)", nil)
	var all []string
	for _, write := range site.Writes() {
		all = append(all, write.URL.Path+" "+write.Body)
	}
	return strings.Join(all, "\n")
}

func expectWrites(t *testing.T, tab *browser.Tab, site *front.Site, want string) {
	t.Helper()
	tab.WaitUntil("the writes "+want, func() bool { return len(site.Writes()) > 0 || want == "" })
	if got := writes(tab, site); got != want {
		t.Fatalf("the site received %q, want %q", got, want)
	}
}
