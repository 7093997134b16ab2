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

func TestAPinnedFileIsSaidToHoldTheAddressOnlyIfItWasRead(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			io.WriteString(w, "<!doctype html>")
			for _, name := range []string{"holding", "clean", "dropped", "missing", "moved"} {
				fmt.Fprintf(w, "<script src=/%s.js integrity=sha256-a></script>", name)
			}
		case "/holding.js":
			io.WriteString(w, `go("http://`+r.Host+`/")`)
		case "/dropped.js":
			panic(http.ErrAbortHandler)
		case "/missing.js":
			http.Error(w, "Go back to http://"+r.Host+"/", http.StatusNotFound)
		case "/moved.js":
			http.Redirect(w, r, "https://cdn.test/moved.js", http.StatusFound)
		}
	}))
	defer site.Close()
	address, _ := url.Parse(site.URL)
	report, err := Page(t.Context(), address, Options{Preview: func(*fetch.Response) inject.Skip { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	said := fmt.Sprint(report.Warnings)
	for _, want := range []string{"/holding.js holds", "/dropped.js is pinned", "/missing.js is pinned", "404 Not Found", "/moved.js is pinned"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in %s", want, said)
		}
	}
	if strings.Count(said, "holds the site's address") != 1 || strings.Contains(said, "/clean.js") {
		t.Error(said)
	}
}
