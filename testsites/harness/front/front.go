// Package front runs the real proxy in the test's process and records what passes through it.
package front

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/proxy/api"
	"webmcpd/proxy/forward"
)

// Site is a running proxy. It stops when its test ends.
type Site struct {
	// URL is the proxy's origin, and Upstream the origin behind it.
	URL, Upstream string

	recorder   *recorder
	log, audit lockedBuffer
}

// Option changes the proxy's configuration before it starts.
type Option func(testing.TB, *proxy.Config)

// Config returns an option that may change any field.
func Config(change func(*proxy.Config)) Option {
	return func(_ testing.TB, config *proxy.Config) { change(config) }
}

// Policy returns an option that applies the text of a policy file.
func Policy(yaml string) Option {
	return func(t testing.TB, config *proxy.Config) {
		t.Helper()
		parsed, err := policy.Parse("policy.yaml", []byte(yaml))
		if err != nil {
			t.Fatal(err)
		}
		config.Policy = parsed
	}
}

// Serve starts a server for upstream and a proxy in front of it. The upstream's side records each
// request, and reads its body in full before the handler runs.
func Serve(t testing.TB, upstream http.Handler, options ...Option) *Site {
	t.Helper()
	site := &Site{recorder: &recorder{}}
	server := httptest.NewServer(site.recorder.buffering(upstream))
	stopAtEnd(t, server)
	site.Upstream = server.URL
	site.start(t, site.newServer(t, options))
	return site
}

// URL starts a proxy in front of a server that is already running. That server's side is out of
// reach, so requests for it are recorded as they enter the proxy, with the visitor's own headers.
func URL(t testing.TB, upstreamURL string, options ...Option) *Site {
	t.Helper()
	site := &Site{Upstream: upstreamURL, recorder: &recorder{}}
	server := site.newServer(t, options)
	forward := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, api.Prefix) {
			r = site.recorder.watch(r)
		}
		forward.ServeHTTP(w, r)
	})
	site.start(t, server)
	return site
}

func (s *Site) newServer(t testing.TB, options []Option) *http.Server {
	t.Helper()
	upstream, err := url.Parse(s.Upstream)
	if err != nil {
		t.Fatal(err)
	}
	config := proxy.Config{Audit: &s.audit, Options: forward.Options{
		Upstream:     upstream,
		AllowedHosts: []string{insecureHost},
		Logger:       slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}}
	for _, option := range options {
		option(t, &config)
	}
	front, err := proxy.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return front.Server()
}

func (s *Site) start(t testing.TB, config *http.Server) {
	server := httptest.NewUnstartedServer(nil)
	server.Config = config
	server.Start()
	s.URL = server.URL
	stopAtEnd(t, server)
	t.Cleanup(func() {
		if log := s.Log(); t.Failed() && log != "" {
			t.Logf("the proxy's log ends:\n%s", log[max(0, len(log)-2000):])
		}
	})
}

// stopAtEnd drops connections first, because a tab that is still open may hold a request.
func stopAtEnd(t testing.TB, server *httptest.Server) {
	t.Cleanup(func() {
		_ = server.Config.Close()
		server.Close()
	})
}

const insecureHost = "site.test"

// InsecureURL returns the proxy's origin under a name that the test browser does not treat as a
// secure context, as on a site that is served over plain HTTP.
func (s *Site) InsecureURL() string { return strings.Replace(s.URL, "127.0.0.1", insecureHost, 1) }

// Log returns all that the proxy has logged, at every level.
func (s *Site) Log() string { return s.log.String() }

// Audit returns all that the proxy has written to its audit log.
func (s *Site) Audit() string { return s.audit.String() }

// Pages serves fixed HTML by path, whatever the method. A write to any other path gets a page
// titled "Received", so that a form needs no page for its action; a read gets 404.
func Pages(pages map[string]string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if !ok && !isWrite(r.Method) {
			http.NotFound(w, r)
			return
		}
		if !ok {
			page = "<!doctype html><title>Received</title><h1>Received</h1>"
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte(page))
	})
}
