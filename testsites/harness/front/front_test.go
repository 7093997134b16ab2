package front_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/front"
)

var pages = front.Pages(map[string]string{"/": "<!doctype html><title>Home</title>"})

func read(t *testing.T, response *http.Response, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestRequestsForTheUpstreamAreRecorded(t *testing.T) {
	running := httptest.NewServer(pages)
	t.Cleanup(running.Close)
	for name, site := range map[string]*front.Site{"handler": front.Serve(t, pages), "address": front.URL(t, running.URL)} {
		t.Run(name, func(t *testing.T) {
			response, err := http.Get(site.URL)
			if page := read(t, response, err); !strings.Contains(page, "data-webmcpd") {
				t.Errorf("the page did not pass through the proxy: %s", page)
			}
			response, err = http.Get(site.URL + "/_webmcpd/missing")
			read(t, response, err)
			response, err = http.PostForm(site.URL+"/save?id=7", url.Values{"text": {"a b"}})
			read(t, response, err)

			writes := site.Writes()
			if len(site.Received()) != 2 || len(writes) != 1 || len(site.ReceivedAt("/")) != 1 {
				t.Fatalf("received %v", site.Received())
			}
			if save := writes[0]; save.Body != "text=a+b" || save.Form.Encode() != "id=7&text=a+b" {
				t.Errorf("body %q, form %v", save.Body, save.Form)
			}
		})
	}
}

func TestOptionsConfigureTheProxy(t *testing.T) {
	other := httptest.NewServer(front.Pages(map[string]string{"/": "<title>Other</title>"}))
	t.Cleanup(other.Close)
	site := front.Serve(t, pages,
		front.Policy("version: 1\nexclude: ['/applet/**']"),
		front.Config(func(config *proxy.Config) {
			if !config.Policy.Excludes("/applet/run") {
				t.Error("the policy was not applied")
			}
			config.Upstream.Host = other.Listener.Addr().String()
		}))
	response, err := http.Get(site.URL)
	if page := read(t, response, err); !strings.Contains(page, "Other") {
		t.Errorf("the changed upstream was not used: %s", page)
	}
}
