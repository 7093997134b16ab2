// Package transparency_test shows in Chromium that sites behave through the proxy as they do without it.
package transparency_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
)

func TestMain(m *testing.M) { browser.Main(m) }

const (
	payForm    = `<form toolname=pay method=post action=/pay><label>Sum <input name=sum></label><button>Pay</button></form>`
	searchForm = `<form role=search action=/find><input type=search name=q aria-label=Search><button>Search</button></form>`
)

// routes maps a path to its handler. Libraries are under /npm/, and any other request gets a plain answer.
type routes map[string]http.HandlerFunc

func serve(t *testing.T, site routes, options ...front.Option) *front.Site {
	libraries, rest := npm.Handler(t), front.Pages(nil)
	return front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch handler := site[r.URL.Path]; {
		case handler != nil:
			handler(w, r)
		case strings.HasPrefix(r.URL.Path, "/npm/"):
			libraries.ServeHTTP(w, r)
		default:
			rest.ServeHTTP(w, r)
		}
	}), options...)
}

// page answers with fixed text, as HTML unless the headers say otherwise. OWN stands for the site's origin.
func page(body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], strings.ReplaceAll(headers[i+1], "OWN", "http://"+r.Host))
		}
		if w.Header().Get("Content-Type") == "" {
			w.Header().Set("Content-Type", "text/html")
		}
		io.WriteString(w, strings.ReplaceAll(body, "OWN", "http://"+r.Host))
	}
}

func script(source string) http.HandlerFunc { return page(source, "Content-Type", "text/javascript") }

// wantPayment takes payForm through the whole tool path: imports, the engine, the panel and the submission.
func wantPayment(t *testing.T, tab *browser.Tab, site *front.Site) {
	t.Helper()
	before := len(site.ReceivedAt("/pay"))
	result, asked := tab.CallApproving("pay", browser.Args{"sum": "7", "submit": "Pay"})
	if !asked || result["isError"] == true {
		t.Fatalf("asked: %v, result: %s", asked, result.JSON())
	}
	tab.WaitUntil("the payment", func() bool { return len(site.ReceivedAt("/pay")) > before })
	if sent := site.ReceivedAt("/pay")[before:]; len(sent) != 1 || sent[0].Body != "sum=7" {
		t.Errorf("received %+v", sent)
	}
}

func wantQuietConsole(t *testing.T, tab *browser.Tab) {
	t.Helper()
	if errors := tab.ConsoleErrors(); len(errors) > 0 {
		t.Errorf("console errors: %q", errors)
	}
}

func wantEachToolOnce(t *testing.T, tab *browser.Tab) {
	t.Helper()
	names := tab.ToolNames()
	if slices.Sort(names); len(slices.Compact(slices.Clone(names))) != len(names) || slices.Contains(names, "find_on_page_2") || slices.Contains(names, "pay_2") {
		t.Errorf("tools: %v", names)
	}
}

func countRequests(tab *browser.Tab, part string) int {
	return len(slices.DeleteFunc(tab.Requests(), func(r browser.Request) bool { return !strings.Contains(r.URL, part) }))
}
