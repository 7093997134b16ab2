// Package synthesis tests, in Chromium, how pages become tools and answers.
package synthesis

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

type args = browser.Args

func TestMain(m *testing.M) { browser.Main(m) }

// visit is a tab on a site behind the proxy.
type visit struct {
	*browser.Tab
	*front.Site
	t *testing.T
}

func open(t *testing.T, html string, options ...front.Option) visit {
	return openSite(t, front.Pages(map[string]string{"/": "<!doctype html><meta charset=utf-8><title>Page</title>" + html}), options...)
}

func openSite(t *testing.T, upstream http.Handler, options ...front.Option) visit {
	v := visit{browser.Open(t, browser.Native), front.Serve(t, upstream, options...), t}
	v.Goto(v.Site.URL)
	return v
}

// own returns the tools of the live page's forms, which any call brings up to date.
func (v visit) own() []browser.Tool {
	var tools []browser.Tool
	for _, form := range v.Expect("ok", "get_page_context", nil).List("forms") {
		if form.String("tool") != "" {
			tools = append(tools, v.Tool(form.String("tool")))
		}
	}
	return tools
}

// only returns the name of the page's one form tool, and fails the test unless it has exactly these parameters.
func (v visit) only(parameters string) string {
	v.t.Helper()
	tools := v.own()
	if len(tools) != 1 || strings.Join(slices.Sorted(maps.Keys(tools[0].InputSchema.Object("properties"))), " ") != parameters {
		v.t.Fatalf("want one tool with %s, got %+v", parameters, tools)
	}
	return tools[0].Name
}

// send has a call approved, and returns the write that the upstream received as "path body".
func (v visit) send(tool string, input args) string {
	v.t.Helper()
	before := len(v.Writes())
	v.Approve("navigating", tool, input)
	v.WaitUntil("the write", func() bool { return len(v.Writes()) > before })
	write := v.Writes()[before]
	return write.URL.Path + " " + write.Body
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func holds(t *testing.T, result browser.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(result.JSON(), part) {
			t.Errorf("no %q in %s", part, result.JSON())
		}
	}
}
