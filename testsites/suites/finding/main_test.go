// Package finding_test checks that an agent finds what a person sees, and only what a person could use.
package finding_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
)

func TestMain(m *testing.M) { browser.Main(m) }

// site serves several pages to one tab.
type site struct {
	*browser.Tab
	*front.Site
	t *testing.T
}

// hit lets a page note what was clicked.
const preamble = `<!doctype html><meta charset=utf-8><title>Page</title><script>const hits = [], hit = (what) => hits.push(what)</script><body>`

func serve(t *testing.T, bodies map[string]string) site {
	t.Helper()
	pages := map[string]string{}
	for name, body := range bodies {
		pages["/"+name] = preamble + body
	}
	upstream := http.NewServeMux()
	upstream.Handle(npm.Prefix, npm.Handler(t))
	upstream.Handle("/", front.Pages(pages))
	return site{Site: front.Serve(t, upstream), Tab: browser.Open(t, browser.Fallback), t: t}
}

func (s site) open(name string) { s.Goto(s.Site.URL + "/" + name) }

func (s site) find(query string) browser.Result {
	return s.Call("find_on_page", browser.Args{"query": query})
}

// lines gives each result as "role name (state) in context".
func lines(found browser.Result) []string {
	var all []string
	for _, r := range found.List("results") {
		line := r.String("role") + " " + r.String("name")
		if r.String("state") != "" {
			line += fmt.Sprintf(" (%s)", r.String("state"))
		}
		all = append(all, line+" in "+r.String("context"))
	}
	return all
}

// wantFirst checks how the best result begins, and returns its ref.
func (s site) wantFirst(query, want string) string {
	s.t.Helper()
	found := s.find(query)
	if !strings.HasPrefix(strings.Join(lines(found), "\n"), want) {
		s.t.Errorf("%q: want %q first in %s", query, want, found.JSON())
		return ""
	}
	return found.List("results")[0].String("ref")
}

// wantHit clicks a ref and checks what the page noted.
func (s site) wantHit(ref, want string) {
	s.t.Helper()
	result, _ := s.CallApproving("activate_target", browser.Args{"ref": ref})
	if got := s.EvalString(`hits.splice(0).join()`); got != want {
		s.t.Errorf("the click hit %q, want %q: %s", got, want, result.JSON())
	}
}

func (s site) wantText(text string, wanted ...string) {
	s.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			s.t.Errorf("want %q in %s", want, text)
		}
	}
}
