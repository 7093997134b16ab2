package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/front"
)

func TestAPageComesAsRedactedMarkdownThatNoCacheKeeps(t *testing.T) {
	const token = "4f9a1c0b7d3e48e2a6b5c9d8e7f01234"
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Type": "text/html; charset=iso-8859-1", "Cache-Control": "public, max-age=600", "Cdn-Cache-Control": "max-age=600",
			"Surrogate-Control": "max-age=600", "X-Accel-Expires": "600", "Etag": `"1"`,
		} {
			w.Header().Set(name, value)
		}
		if r.URL.Path == "/data" {
			w.Header().Set("Content-Type", "application/json")
		}
		fmt.Fprintf(w, "<!doctype html><title>Account</title><h1>Zo\xeb</h1><p>Signed in with %s. <a href=\"http://%s/out?sectok=%s\">Log out</a></p>"+
			`<p class="staff">A note</p><form><input type="password" name="pw" value="hunter2hunter2"></form>`, r.Header.Get("Cookie"), r.Host, token)
	}), front.Policy("hide: [.staff]\nexclude: [/raw]"))
	get := func(path, accept string) (http.Header, string) {
		request, _ := http.NewRequest(http.MethodGet, site.URL+path, nil)
		request.Header = http.Header{"Accept": {accept}, "Cookie": {"who=zoe"}, "If-None-Match": {`"1"`}}
		res, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return res.Header, string(body)
	}

	header, body := get("/", "text/markdown")
	for _, part := range []string{`title: "Account"`, "# Zoë", "who=zoe", "[Log out](/out?sectok="} {
		if !strings.Contains(body, part) {
			t.Errorf("%q is missing from %s", part, body)
		}
	}
	for _, part := range []string{token, "hunter2", "A note", "<", site.Upstream} {
		if strings.Contains(body, part) {
			t.Errorf("%q came out in %s", part, body)
		}
	}
	if header.Get("Cache-Control") != "private, no-store" || !strings.Contains(header.Get("Vary")+",", "Accept,") ||
		header.Get("Cdn-Cache-Control")+header.Get("Surrogate-Control")+header.Get("X-Accel-Expires")+header.Get("Etag") != "" {
		t.Errorf("a cache might keep it: %v", header)
	}
	if asked := site.Received()[0].Header; !strings.Contains(asked.Get("Accept"), "text/html") || asked.Get("If-None-Match") != "" {
		t.Errorf("the site was asked with %v", asked)
	}

	for _, test := range []struct{ path, accept, want string }{
		{"/", "Text/Markdown, text/html", "text/markdown"},
		{"/", "text/html, text/markdown;q=0.5", "text/html"},
		{"/", "text/markdown;q=0, */*", "text/html"},
		{"/", "*/*", "text/html"},
		{"/raw", "text/markdown", "text/html"},
		{"/data", "text/markdown", "application/json"},
	} {
		if header, _ := get(test.path, test.accept); !strings.HasPrefix(header.Get("Content-Type"), test.want) {
			t.Errorf("%s with %q came as %s", test.path, test.accept, header.Get("Content-Type"))
		}
	}
}
