package proxy_test

import (
	"cmp"
	"net/http"
	"testing"

	"webmcpd/testsites/harness/front"
)

func TestFormsPassASitesOriginCheckBehindHTTPS(t *testing.T) {
	for name, c := range map[string]struct {
		believesProto bool
		// header and value are in the response to the form's page.
		header, value string
		needsHTTPS    bool
	}{
		"ignores the header":              {false, "Set-Cookie", "s=1", false},
		"ignores it, with Secure cookies": {false, "Set-Cookie", "s=1; Secure", false},
		"believes it without a sign":      {true, "Set-Cookie", "s=1", false},
		"believes it, and sends HSTS":     {true, "Strict-Transport-Security", "max-age=1", true},
		"believes it, and redirects":      {true, "Location", "", true},
	} {
		t.Run(name, func(t *testing.T) {
			site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				scheme := "http"
				if c.believesProto {
					scheme = r.Header.Get("X-Forwarded-Proto")
				}
				w.Header().Set(c.header, cmp.Or(c.value, scheme+"://"+r.Host+"/login"))
				if r.Method == http.MethodPost && (r.Header.Get("Origin") != scheme+"://"+r.Host || c.needsHTTPS && scheme != "https") {
					w.WriteHeader(http.StatusUnprocessableEntity)
				}
			}), publicAt("https://app.test"))
			get(t, site.URL)
			wantStatus(t, send(t, http.MethodPost, site.URL, "a=1", "Origin", "https://app.test", "Cookie", "s=1"), http.StatusOK)
			wantStatus(t, send(t, http.MethodPost, site.URL, "a=1", "Origin", "https://other.test", "Cookie", "s=1"), http.StatusUnprocessableEntity)
		})
	}
}
