package shipping

import (
	"flag"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

var previous = flag.String("previous", "", "commit to upgrade from (default: this build under another policy, which also changes the scripts' version)")

func previousBinary(t *testing.T) string {
	if *previous == "" {
		return binary
	}
	source := t.TempDir()
	runIn(t, checkout, "git", "archive", "-o", filepath.Join(source, "source.tar"), *previous)
	runIn(t, source, "tar", "-xf", "source.tar")
	runIn(t, source, "go", "build", "./cmd/webmcpd")
	return filepath.Join(source, "webmcpd")
}

func TestAnOpenPageKeepsWorkingThroughARollingUpgrade(t *testing.T) {
	received := make(chan string, 10)
	pages := front.Pages(map[string]string{"/": contact})
	site := upstream(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			received <- r.FormValue("message")
		}
		pages.ServeHTTP(w, r)
	})
	older, newer := freeAddress(t), freeAddress(t)
	launch(t, previousBinary(t), "serve", "--listen", older, "--upstream", site, "--policy", tempFile(t, "output_budget: 1400")).awaitLog("serving", 1)
	serve(t, newer, "--upstream", site)
	scripts := func(replica string) string {
		return regexp.MustCompile(`/_webmcpd/\w+/`).FindString(get(t, "http://"+replica).text)
	}
	if scripts(older) == scripts(newer) {
		t.Fatal("the replicas have the same scripts")
	}
	if kept := get(t, "http://"+newer+scripts(older)+"boot.js").Header.Get("Cache-Control"); kept != "no-cache" {
		t.Errorf("one version's script may be kept under the other's name: %q", kept)
	}

	var inRotation atomic.Value
	balancer := upstream(t, (&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: inRotation.Load().(string)})
		r.Out.Host = r.In.Host
	}}).ServeHTTP)
	for name, replicas := range map[string][2]string{"upgrade": {older, newer}, "rollback": {newer, older}} {
		// A page that has been used has more of its own version's modules than one that has only loaded.
		for state, used := range map[string]bool{"fresh": false, "used": true} {
			t.Run(name+"/"+state, func(t *testing.T) {
				tab := browser.Open(t, browser.Fallback)
				inRotation.Store(replicas[0])
				if tab.Goto(balancer); used {
					tab.Expect("ok", "get_page_context", nil)
				}
				inRotation.Store(replicas[1])
				wantText(t, tab.Expect("ok", "find_on_page", browser.Args{"query": "Sundays"}).JSON(), "Closed on Sundays")
				field := tab.Expect("ok", "find_on_page", browser.Args{"query": "Message", "kind": "field"}).List("results")[0]
				tab.Expect("filled", "set_field", browser.Args{"ref": field["ref"], "value": "A draft"})
				tab.Expect("done", "set_display", browser.Args{"text_scale": 1.5})
				tab.Approve("navigating", "write", browser.Args{"message": t.Name(), "submit": "Send"})
				if tab.AwaitNavigation(); len(received) != 1 || <-received != t.Name() {
					t.Error("the site did not receive the message once")
				}
			})
		}
	}
}
