package fetch

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"webmcpd/proxy/forward/coding"
)

func TestTheClientStaysWithinItsBounds(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was asked") }))
	defer elsewhere.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, noCookie := r.Cookie("seen"); r.URL.Path {
		case "/go":
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/cookie":
			if noCookie != nil {
				http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
				http.Redirect(w, r, "/cookie", http.StatusFound)
			}
		case "/zipped":
			w.Header().Set("Content-Encoding", "zstd")
			out := coding.NewWriter(coding.Zstd, w)
			io.WriteString(out, strings.Repeat("a", 1000*len(r.URL.RawQuery)))
			out.Close()
		case "/slow":
			<-r.Context().Done()
		case "/private":
			t.Error("a refused path was asked for")
		default:
			if noCookie == nil {
				t.Error("a cookie outlived its fetch")
			}
		}
	}))
	defer site.Close()
	origin, _ := url.Parse(site.URL)
	errPrivate := errors.New("private")
	client := New(origin, Options{MaxBytes: 1024, Vet: func(address *url.URL) error {
		if address.Path == "/private" {
			return errPrivate
		}
		return nil
	}})
	defer client.Close()
	get := func(client *Client, target string) (*Response, error) {
		address, _ := origin.Parse(target)
		return client.Get(t.Context(), address)
	}

	for target, want := range map[string]error{
		"/cookie": nil, elsewhere.URL: ErrOtherOrigin, "/go?" + elsewhere.URL: ErrOtherOrigin, "/loop": ErrRedirectLoop,
		"/private": errPrivate, "/go?/private": errPrivate, "/zipped?xx": ErrTooLarge,
	} {
		if _, err := get(client, target); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", target, err, want)
		}
	}
	if res, err := get(client, "/go?/end"); err != nil || res.URL.Path != "/end" {
		t.Errorf("got %+v, %v", res, err)
	}
	if res, err := get(client, "/zipped?x"); err != nil || string(res.Body) != strings.Repeat("a", 1000) {
		t.Errorf("got %+v, %v", res, err)
	}
	_, err := get(New(origin, Options{Timeout: 20 * time.Millisecond}), "/slow?token=SECRET")
	if err == nil || !strings.Contains(err.Error(), "within 20ms") || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got %v", err)
	}
}
