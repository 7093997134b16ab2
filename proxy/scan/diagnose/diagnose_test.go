package diagnose

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/inject"
	"webmcpd/proxy/scan/fetch"
)

func TestASiteThatHandsOverItsAddressIsToldToPreserveTheHost(t *testing.T) {
	for answer, handsOver := range map[string]bool{
		"https://sso.test/authorize?redirect_uri=ENCODED%2Fcb":                         true,
		"https://sso.test/saml?SAMLRequest=fZJN":                                       true,
		`<form action="https://pay.test/"><input type=hidden value="OWN/ok"></form>`:   true,
		`<a href="https://sso.test/cas/login?service=ENCODED">Sign in</a>`:             true,
		`<a href="https://social.test/share?url=ENCODED">Share</a>`:                    false,
		`<form action="/login?redirect_to=ENCODED"><input type=hidden value="OWN/ok">`: false,
	} {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			own := "http://" + r.Host
			text := strings.NewReplacer("OWN", own, "ENCODED", url.QueryEscape(own)).Replace(answer)
			if strings.HasPrefix(text, "https:") {
				http.Redirect(w, r, text, http.StatusFound)
				return
			}
			io.WriteString(w, "<!doctype html>"+text)
		}))
		defer site.Close()
		address, _ := url.Parse(site.URL)
		report, err := Page(t.Context(), address, Options{Preview: func(*fetch.Response) inject.Skip { return "" }})
		if err != nil {
			t.Fatal(err)
		}
		said := fmt.Sprint(report.Obstacle, report.Warnings)
		if told := strings.Contains(said, "return address") && strings.Contains(said, "--preserve-host"); told != handsOver {
			t.Errorf("%s: %s", answer, said)
		}
	}
}
