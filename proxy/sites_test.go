package proxy_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/inject"
)

func parsePolicy(t *testing.T, format string, values ...any) *policy.Policy {
	t.Helper()
	parsed, err := policy.Parse("policy.yaml", fmt.Appendf(nil, format, values...))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func serveSites(t *testing.T, config proxy.Config) (*proxy.Sites, string) {
	t.Helper()
	sites, err := proxy.NewSites(config)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	server.Config = sites.Server()
	server.Start()
	t.Cleanup(server.Close)
	return sites, server.URL
}

func siteAt(t *testing.T, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return address
}

func TestEachHostNameHasItsOwnUpstreamAndPolicy(t *testing.T) {
	wiki := siteAt(t, fixed(200, `<!doctype html><title>Wiki</title><a href="OWN/a">a</a>`))
	blog := siteAt(t, func(w http.ResponseWriter, r *http.Request) {
		fixed(200, "<!doctype html><title>Blog at "+r.Host)(w, r)
	})
	sites, address := serveSites(t, proxy.Config{Options: forward.Options{
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		Policy: parsePolicy(t, `sites:
  - {host: wiki.test, upstream: %q, public_url: "https://wiki.test"}
  - {host: blog.test, upstream: %q, preserve_host: true, exclude: [/plain]}`, wiki, blog),
	}})
	for _, c := range []struct {
		headers []string
		want    string
		tools   bool
	}{
		{[]string{"Host", "WIKI.test.:8080"}, "https://wiki.test/a", true},
		{[]string{"Host", "blog.test"}, "Blog at blog.test", false},
		{[]string{"X-Forwarded-Host", "wiki.test"}, "Wiki", true},
		{[]string{"Host", "wiki.test", "X-Forwarded-Host", "blog.test"}, "Wiki", true},
		{[]string{"Host", "other.test"}, "421 No site has this host name", false},
	} {
		if got := get(t, address+"/plain", c.headers...); !strings.Contains(got.text, c.want) || bootTag.MatchString(got.text) != c.tools {
			t.Errorf("%q: %s", c.headers, got.text)
		}
	}

	halfBad := parsePolicy(t, `sites: [{host: wiki.test, upstream: %q}, {host: blog.test, upstream: "http://a:b@c"}]`, blog)
	if err := sites.Reload(halfBad); err == nil || !strings.Contains(get(t, address, "Host", "wiki.test").text, "Wiki") {
		t.Errorf("a policy with one bad site was applied in part: %v", err)
	}
	if err := sites.Reload(parsePolicy(t, `sites: [{host: wiki.test, upstream: %q}]`, blog)); err != nil {
		t.Fatal(err)
	}
	if moved := get(t, address, "Host", "wiki.test"); !strings.Contains(moved.text, "Blog") || get(t, address, "Host", "blog.test").StatusCode != http.StatusMisdirectedRequest {
		t.Errorf("after the reload: %s", moved.text)
	}
}

func TestADomainStandsInForAnyOtherHost(t *testing.T) {
	_, address := serveSites(t, proxy.Config{Options: forward.Options{Upstream: siteAt(t, fixed(200, `<!doctype html><a href="OWN/a">a</a>`)), Domains: []string{"wiki.test"}}})
	if got := get(t, address); !strings.Contains(got.text, "https://wiki.test/a") {
		t.Error(got.text)
	}
}

func TestReloadingDropsNoRequestOrSocketAndOpensNoMoreConnections(t *testing.T) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/socket" {
			fixed(200, page)(w, r)
		} else if socket, err := websocket.Accept(w, r, nil); err == nil {
			kind, message, _ := socket.Read(t.Context())
			socket.Write(t.Context(), kind, message)
			socket.CloseNow()
		}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	upstream, _ := url.Parse(server.URL)
	sites, address := serveSites(t, proxy.Config{Options: forward.Options{Upstream: upstream, UpstreamIdle: proxy.DefaultClientIdle}})
	socket, _, err := websocket.Dial(t.Context(), address+"/socket", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.CloseNow()

	const reloads = 20
	var visitor sync.WaitGroup
	visitor.Go(func() {
		for range 10 * reloads {
			res, err := client.Get(address)
			if err != nil {
				t.Error(err)
				return
			}
			if body, _ := io.ReadAll(res.Body); !bootTag.Match(body) {
				t.Errorf("during a reload: %s", body)
			}
		}
	})
	for i := range reloads {
		if err := sites.Reload(parsePolicy(t, "exclude: [/page%d]", i)); err != nil {
			t.Fatal(err)
		}
		if skipped := get(t, fmt.Sprint(address, "/page", i)).Header.Get(inject.SkipHeader); skipped != "excluded" {
			t.Errorf("policy %d is not in force", i)
		}
	}
	visitor.Wait()
	socket.Write(t.Context(), websocket.MessageText, []byte("still here"))
	if _, echo, err := socket.Read(t.Context()); string(echo) != "still here" {
		t.Errorf("the socket: %v", err)
	}
	if opened := connections.Load(); opened > reloads/2 {
		t.Errorf("%d connections for %d reloads", opened, reloads)
	}
}

func TestReloadingKeepsTheHashesThatPagesPinned(t *testing.T) {
	script := func(r *http.Request) string { return `go("http://` + r.Host + `/")` }
	upstream := siteAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/app.js" {
			fixed(200, script(r), "Content-Type", "text/javascript")(w, r)
			return
		}
		sum := sha256.Sum256([]byte(script(r)))
		fixed(200, `<!doctype html><script src=/app.js integrity="sha256-`+base64.StdEncoding.EncodeToString(sum[:])+`"></script>`)(w, r)
	})
	sites, address := serveSites(t, proxy.Config{Options: forward.Options{Upstream: upstream}})
	get(t, address)
	if err := sites.Reload(parsePolicy(t, "strict: true")); err != nil {
		t.Fatal(err)
	}
	if got := get(t, address+"/app.js"); !strings.Contains(got.text, upstream.Host) {
		t.Errorf("the pinned script was changed: %s", got.text)
	}
}
