package stylesheets

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
)

var public = &url.URL{Scheme: "https", Host: "public.test", Path: "/"}

func link(address string) *url.URL {
	parsed, _ := public.Parse(address)
	return parsed
}

func cacheFor(t *testing.T, handler http.HandlerFunc) *Cache {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return New(Site{Origin: link(server.URL)})
}

func TestASheetIsFetchedOnceAndOnlyFromTheSite(t *testing.T) {
	var requests, strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	cache := cacheFor(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/away.css" {
			http.Redirect(w, r, other.URL, http.StatusFound)
		}
		fmt.Fprint(w, ".a{display:none}")
	})
	before := cache.Version()
	sheet := cache.ForRead(public)(link("/s.css"))
	if sheet == nil || cache.ForView(public)(link("/s.css")) != sheet || requests.Load() != 1 || cache.Version() == before {
		t.Errorf("sheet %v after %d requests", sheet, requests.Load())
	}
	for _, address := range []string{other.URL + "/s.css", "/away.css"} {
		if cache.ForRead(public)(link(address)) != nil || strays.Load() != 0 {
			t.Errorf("%s was fetched", address)
		}
	}
}

func TestViewsGoOnWhileTheSiteHoldsASheetBack(t *testing.T) {
	release := make(chan struct{})
	cache := cacheFor(t, func(w http.ResponseWriter, _ *http.Request) {
		<-release
		fmt.Fprint(w, ".a{display:none}")
	})
	for visit := range 1000 {
		if cache.ForView(public)(link(fmt.Sprint("/s.css?time=", visit))) != nil {
			t.Error("got a sheet that was not sent")
		}
	}
	if started := cache.entries.Len(); started > 200 {
		t.Errorf("%d fetches were started", started)
	}
	close(release)
	if cache.ForRead(public)(link("/s.css?time=0")) == nil {
		t.Error("the sheet never arrived")
	}
}

func TestASheetBehindALoginIsNotShared(t *testing.T) {
	cache := cacheFor(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") == "" {
			fmt.Fprint(w, "<!doctype html><h1>Log in</h1>")
			return
		}
		fmt.Fprint(w, ".a{display:none}")
	})
	if cache.ForVisitor(t.Context(), public, http.Header{"Cookie": {"s=1"}})(link("/s.css")) == nil {
		t.Error("the visitor got no sheet")
	}
	if cache.ForRead(public)(link("/s.css")) != nil {
		t.Error("a stranger got the visitor's sheet")
	}
}
