package mcp

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
)

func TestATabsReportIsSparedWhenItsAddressIsAtTheLimit(t *testing.T) {
	hub := NewHub(Options{})
	defer hub.Close()
	hub.limits.requests = inbound.NewRateLimit(0, 0)
	handler := &Handler{hub: hub, site: Site{
		Upstream:     &url.URL{Scheme: "http", Host: "wiki.internal"},
		ClientAddr:   func(*http.Request) netip.Addr { return netip.MustParseAddr("192.0.2.1") },
		PublicOrigin: func(*http.Request) web.Origin { return web.Origin{Scheme: "http", Host: "example.com"} },
	}}
	for path, isRefused := range map[string]bool{pollPath: true, reportPath: false} {
		answer := httptest.NewRecorder()
		handler.routes().ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, strings.NewReader("[")))
		if (answer.Code == http.StatusTooManyRequests) != isRefused {
			t.Errorf("%s got %d", path, answer.Code)
		}
	}
}
