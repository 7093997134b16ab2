package scan_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/report"
)

// routes maps a path to its HTML, or to a handler.
type routes map[string]any

type site struct {
	url      *url.URL
	mu       sync.Mutex
	received []string
}

func serve(t testing.TB, pages routes) *site {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.received = append(s.received, r.URL.RequestURI())
		s.mu.Unlock()
		if r.Method != http.MethodGet {
			t.Errorf("the site received %s %s", r.Method, r.URL)
		}
		switch page := pages[r.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			io.WriteString(w, strings.ReplaceAll(page, "ORIGIN", "http://"+r.Host))
		case http.Handler:
			page.ServeHTTP(w, r)
		case func(http.ResponseWriter, *http.Request):
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.url, _ = url.Parse(server.URL + "/")
	return s
}

func options(changes ...func(*scan.Options)) scan.Options {
	o := scan.Options{Policy: policy.Default(), MaxPages: scan.DefaultMaxPages, MaxDepth: scan.DefaultMaxDepth, MaxTime: scan.DefaultMaxTime}
	for _, change := range changes {
		change(&o)
	}
	return o
}

func loggedIn(headers []string, cookies ...string) func(*scan.Options) {
	return func(o *scan.Options) { o.Credentials, _ = scan.ParseCredentials(headers, cookies) }
}

func (s *site) scan(t testing.TB, changes ...func(*scan.Options)) *report.Report {
	t.Helper()
	r, err := scan.Site(t.Context(), s.url, options(changes...))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// gotOnly checks the requests, but for robots.txt and the usual sitemap.
func (s *site) gotOnly(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	got := slices.DeleteFunc(slices.Clone(s.received), func(uri string) bool { return uri == "/robots.txt" || uri == "/sitemap.xml" })
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the site received\n%v, want\n%v", got, want)
	}
}

func written(t *testing.T, r *report.Report, format string) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func menu(addresses ...string) string {
	return `<title>Menu</title><nav><a href="` + strings.Join(addresses, `">Section</a><a href="`) + `">Section</a></nav>`
}

func status(code int) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}
