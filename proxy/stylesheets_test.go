package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"webmcpd/testsites/harness/front"
)

func TestMarkdownAndManifestsLeaveOutWhatTheSitesStylesheetHides(t *testing.T) {
	var fetches atomic.Int32
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/site.css" {
			fetches.Add(1)
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, ".later{display:none}")
			return
		}
		fmt.Fprint(w, `<!doctype html><link rel=stylesheet href=/site.css><h1>Open today</h1><p class=later>Closed for good</p>
			<form method=post><label>Town <input name=town></label><p class=later><input name=decoy></p><button>Save</button></form>`)
	}))
	get := func(accept string) string {
		request, _ := http.NewRequest(http.MethodGet, site.URL, nil)
		request.Header.Set("Accept", accept)
		res, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return string(body)
	}
	if text := get("text/markdown"); !strings.Contains(text, "Open today") || strings.Contains(text, "Closed") {
		t.Errorf("the Markdown is %s", text)
	}
	for range 3 {
		if _, manifest, _ := strings.Cut(get("text/html"), "application/json"); !strings.Contains(manifest, "town") || strings.Contains(manifest, "decoy") {
			t.Errorf("the manifest is %s", manifest)
		}
	}
	if fetches.Load() != 1 {
		t.Errorf("the sheet was fetched %d times", fetches.Load())
	}
}
