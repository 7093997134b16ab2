package discovery_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/proxy/scan/discovery"
	"webmcpd/testsites/harness/front"
)

func get(t *testing.T, address string) (int, string) {
	t.Helper()
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err != nil {
		t.Fatal(err)
	}
	return res.StatusCode, string(body)
}

func answer(status int, contentType, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Encoding", "gzip")
		w.WriteHeader(status)
		zipped := gzip.NewWriter(w)
		io.WriteString(zipped, body)
		zipped.Close()
	})
}

func TestOurGuideIsServedOnlyWhereTheSiteHasNone(t *testing.T) {
	own := "# Theirs\n" + strings.Repeat("More of it.\n", 5000)
	for name, c := range map[string]struct {
		site   http.Handler
		status int
		want   string
	}{
		"not found":            {http.NotFoundHandler(), 200, "find_on_page"},
		"a page for any path":  {answer(200, "text/html", "\n<!doctype html><h1>Sorry"), 200, "find_on_page"},
		"a redirect home":      {http.RedirectHandler("/?from=/llms.txt", http.StatusFound), 200, "find_on_page"},
		"its own":              {answer(200, "text/plain", own), 200, own},
		"its own, mislabelled": {answer(200, "text/html", own), 200, own},
		"its own, elsewhere":   {http.RedirectHandler("/docs/llms.txt", http.StatusMovedPermanently), 301, "/docs/llms.txt"},
		"behind a password":    {answer(401, "text/plain", "Who are you?"), 401, "Who are you?"},
		"failing":              {answer(503, "text/plain", "Later"), 503, "Later"},
	} {
		t.Run(name, func(t *testing.T) {
			if status, body := get(t, front.Serve(t, c.site).URL+discovery.GuidePath); status != c.status || !strings.Contains(body, c.want) {
				t.Errorf("got %d %.200q", status, body)
			}
		})
	}
}

func TestOnlyWhatEveryVisitorGetsIsListed(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), front.Policy(`
hide: [.private-notes]
rules: [{match: {action: "/private-admin/**"}, verdict: deny}]
tools:
  - {name: list_events, description: Upcoming events., read: {url: /private-source, each: li, fields: {title: h3}}}
  - {name: private_form, description: Private., match: {selector: "#private"}}
  - {name: private_read, description: Private., verdict: confirm, read: {url: /a, each: li, fields: {title: h3}}}
  - {name: private_staff, description: Private., read: {from: "#staff@href", url: b, each: li, fields: {title: h3}}}
`))
	for _, path := range []string{discovery.GuidePath, discovery.ToolsPath} {
		_, body := get(t, site.URL+path)
		if !strings.Contains(body, "list_events") || !strings.Contains(body, "get_page_context") || strings.Contains(strings.ToLower(body), "private") {
			t.Errorf("%s:\n%s", path, body)
		}
		if path == discovery.ToolsPath && !json.Valid([]byte(body)) {
			t.Errorf("not JSON: %s", body)
		}
	}
}
