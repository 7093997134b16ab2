package proxy

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/inject/shapes"
)

func TestAPageIsServedWholeWhateverBecomesOfItsManifest(t *testing.T) {
	const form, manifest = "<!doctype html><form></form>", `<script type="application/json" data-webmcpd>{}</script>`
	works := func() ([]byte, error) { return []byte("{}"), nil }
	for name, c := range map[string]struct {
		page       string
		synthesize func() ([]byte, error)
		end, log   string
	}{
		"works":     {form, works, manifest, ""},
		"fails":     {form, func() ([]byte, error) { return nil, errors.New("too deep") }, "", "too deep"},
		"panics":    {form, func() ([]byte, error) { panic("oops") }, "", "oops"},
		"too large": {form + strings.Repeat("<p>text", MaxPage/7), works, "", "too large"},
		"unclosed":  {form + "<textarea>", works, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, c.page) }))
			defer upstream.Close()
			address, _ := url.Parse(upstream.URL)
			var log strings.Builder
			p, err := New(Config{Upstream: address, Logger: slog.New(slog.NewTextHandler(&log, nil))})
			if err != nil {
				t.Fatal(err)
			}
			p.shapes = shapes.New(p.config.Policy, func([]byte, string, *url.URL) ([]byte, error) { return c.synthesize() })
			got := httptest.NewRecorder()
			p.ServeHTTP(got, httptest.NewRequest(http.MethodGet, "/", nil))
			boot := `<script src="` + p.api.BootPath() + `" data-webmcpd></script>`
			if want := strings.Replace(c.page, "<form>", boot+"<form>", 1) + c.end; strings.Replace(got.Body.String(), ` data-watch=""`, "", 1) != want {
				t.Errorf("got %.300q, want %.300q", got.Body, want)
			}
			if !strings.Contains(log.String(), c.log) {
				t.Errorf("the log lacks %q: %s", c.log, &log)
			}
		})
	}
}

func TestTheClientIsTheNearestUntrustedHop(t *testing.T) {
	p := &Proxy{config: Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for peer, want := range map[string]string{"10.0.0.1:9": "192.0.2.2", "192.0.2.7:9": "192.0.2.7"} {
		r := &http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": {"192.0.2.1, 192.0.2.2", "10.0.0.2"}}}
		if got := p.clientAddr(r); got.String() != want {
			t.Errorf("from %s: %s, want %s", peer, got, want)
		}
	}
}
