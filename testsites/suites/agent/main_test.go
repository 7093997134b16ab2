// Package agent_test uses the product as an agent does, in a real browser.
package agent_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMain(m *testing.M) { browser.Main(m) }

type args = map[string]any

// open shows one page, whose body is given, in a browser with native WebMCP.
func open(t *testing.T, body string, options ...front.Option) (*browser.Tab, *front.Site) {
	t.Helper()
	return openSite(t, front.Pages(map[string]string{"/": "<!doctype html><title>Page</title><body>" + body}), options...)
}

func openSite(t *testing.T, upstream http.Handler, options ...front.Option) (*browser.Tab, *front.Site) {
	t.Helper()
	site, tab := front.Serve(t, upstream, options...), browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	return tab, site
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("do not want %q in %s", part, text)
		}
	}
}

func isBuiltin(name string) bool {
	return slices.ContainsFunc(synth.New(policy.Default()).Builtins(), func(tool synth.Tool) bool { return tool.Name == name })
}
