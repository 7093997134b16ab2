package proxy_test

import (
	"net/http"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/front"
)

var sharedForAnHour = []string{"Cache-Control", "public, max-age=60, s-maxage=3600", "CDN-Cache-Control", "max-age=3600", "X-Accel-Expires", "3600"}

func wantPrivate(t *testing.T, header http.Header) {
	t.Helper()
	wantHeader(t, header, "Cache-Control", "private, max-age=60")
	wantHeader(t, header, "CDN-Cache-Control", "")
	wantHeader(t, header, "X-Accel-Expires", "")
}

func TestOurNonceStaysOutOfSharedCaches(t *testing.T) {
	const strict = "script-src 'sha256-YQ==' 'strict-dynamic'"
	inMeta := `<!doctype html><meta http-equiv=content-security-policy content="` + strict + `"><body>`
	for _, site := range []*front.Site{
		serve(t, page, with(sharedForAnHour, "Content-Security-Policy", strict)...),
		serve(t, page, with(sharedForAnHour, "Content-Security-Policy-Report-Only", strict)...),
		serve(t, inMeta, sharedForAnHour...),
	} {
		got := get(t, site.URL, navigate...)
		if !strings.Contains(got.text, ` nonce="`) {
			t.Errorf("no nonce in %s", got.text)
		}
		wantPrivate(t, got.Header)
	}
	withoutNonce := serve(t, page, with(sharedForAnHour, "Content-Security-Policy", "script-src 'sha256-YQ=='")...)
	wantHeader(t, get(t, withoutNonce.URL, navigate...).Header, "Cache-Control", sharedForAnHour[1])
}

func TestOneVisitorsHostIsNotCachedForOthers(t *testing.T) {
	allowed := front.Config(func(config *proxy.Config) { config.AllowedHosts = []string{"shop.example"} })
	for name, handler := range map[string]http.HandlerFunc{
		"page":     fixed(200, page+"<script src=OWN/a.js></script>", sharedForAnHour...),
		"script":   fixed(200, "fetch('OWN/a')", with(sharedForAnHour, "Content-Type", "text/javascript")...),
		"redirect": fixed(301, "", with(sharedForAnHour, "Content-Type", "image/png", "Location", "OWN/b")...),
	} {
		t.Run(name, func(t *testing.T) {
			site := front.Serve(t, handler, allowed)
			wantPrivate(t, get(t, site.URL, with(navigate, "Host", "localhost")...).Header)

			named := get(t, site.URL, with(navigate, "Host", "shop.example")...)
			wantHeader(t, named.Header, "Cache-Control", sharedForAnHour[1])
			if !strings.HasSuffix(named.Header.Get("Vary"), "Host") {
				t.Errorf("Vary is %q", named.Header.Get("Vary"))
			}

			fixedOrigin := get(t, front.Serve(t, handler, publicAt(public)).URL, with(navigate, "Host", "localhost")...)
			wantHeader(t, fixedOrigin.Header, "Cache-Control", sharedForAnHour[1])
			if strings.Contains(fixedOrigin.Header.Get("Vary"), "Host") {
				t.Error("a public URL needs no Vary")
			}
		})
	}
}

func TestAVisitorsPageDoesNotChangeAnothersResponse(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := formPage + strings.Repeat("<p>Some words.", 500) + "<p>Result: " + r.Header.Get("Cookie")
		fixed(200, body, "Cache-Control", "private, no-store")(w, r)
	}))
	visit := func(result string) reply {
		return get(t, site.URL, with(navigate, "Accept-Encoding", "gzip, zstd", "Cookie", result)...)
	}
	before := visit("positive")
	for range 10 {
		visit("positive")
	}
	after := visit("positive")
	if after.text != before.text || after.Header.Get("Content-Encoding") != before.Header.Get("Content-Encoding") {
		t.Errorf("a first sight came as %q, and a later one as %q", before.Header.Get("Content-Encoding"), after.Header.Get("Content-Encoding"))
	}
}
