// Package mcp is the bridge for MCP clients. It serves them a paired tab's tools
// or, without a tab, the site's public pages, through the same engine and gate.
package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy/api"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/proxy/mcp/store"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/synth"
)

// DefaultLifetime is how long a pairing lasts unless Options says otherwise.
const DefaultLifetime = 12 * time.Hour

// Options configure a Hub. The zero value keeps pairings in memory.
type Options struct {
	// Store holds the pairings. The hub closes it.
	Store    store.Store
	Lifetime time.Duration
	Timeouts relay.Timeouts
	// Documents fetches OAuth clients' metadata documents. Without it, clients must register.
	Documents *oauth.Documents
	// Personal is for a process that its one client has started, and talks to through
	// Handler.ServeClient. There is then no token and no HTTP endpoint, and the whole site is
	// public unless the policy lists what is.
	Personal bool
}

// A Hub holds what outlives a policy: the pairings and the limits. One serves all of a process's sites.
type Hub struct {
	relay         *relay.Relay
	personal      bool
	documents     *oauth.Documents
	limits        *limits
	draining      context.Context
	drain         context.CancelFunc
	storeErrorLog rate.Sometimes
}

// NewHub returns a hub, which must be closed.
func NewHub(options Options) *Hub {
	if options.Store == nil {
		options.Store = store.Memory()
	}
	draining, drain := context.WithCancel(context.Background())
	return &Hub{
		relay: &relay.Relay{
			Store:    options.Store,
			Lifetime: cmp.Or(options.Lifetime, DefaultLifetime),
			Timeouts: cmp.Or(options.Timeouts, relay.DefaultTimeouts),
		},
		personal:      options.Personal,
		documents:     options.Documents,
		limits:        newLimits(),
		draining:      draining,
		drain:         drain,
		storeErrorLog: rate.Sometimes{Interval: time.Minute},
	}
}

// Resume returns what api.Options needs for paired browsers to load the bridge, or nil for a nil hub.
func (h *Hub) Resume() map[string]string {
	if h == nil {
		return nil
	}
	return map[string]string{"webmcpd:bridge": "bridge/tab.js"}
}

// Drain ends the requests that are only waiting for news, so that a server can shut down. Calls under way are answered as pending.
func (h *Hub) Drain() { h.drain() }

// Close lets go of the store. Pairings in Redis stay.
func (h *Hub) Close() error { return h.relay.Store.Close() }

// Site is one site under one policy.
type Site struct {
	Policy *policy.Policy
	API    *api.API
	Styles *stylesheets.Cache
	// Upstream's path is where a newly connected tab starts.
	Upstream      *url.URL
	UpstreamRoots *x509.CertPool
	// PublicURL may be nil.
	PublicURL    *url.URL
	PreserveHost bool
	PublicOrigin func(*http.Request) web.Origin
	ClientAddr   func(*http.Request) netip.Addr
	Logger       *slog.Logger
	// Version is the product's.
	Version string
}

// Handler serves one site's part of the bridge.
type Handler struct {
	hub    *Hub
	site   Site
	engine *synth.Engine
	mux    *http.ServeMux
}

// Handler returns the handler for a site. It is cheap, and a new policy needs a new one.
func (h *Hub) Handler(site Site) *Handler {
	handler := &Handler{hub: h, site: site, engine: site.API.Engine()}
	handler.mux = handler.routes()
	return handler
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	h.mux.ServeHTTP(w, r)
}

// title is what people and clients call the site.
func (h *Handler) title(public web.Origin) string {
	if h.hub.personal {
		return h.site.Upstream.Host
	}
	return public.Authority()
}

// scope names the site that a pairing belongs to. Replicas may listen on different ports, so a port is no part of it.
func (h *Handler) scope(public web.Origin) string {
	name := web.OriginOf(h.site.Upstream).String() + " " + public.Host
	if h.site.PublicURL != nil {
		name = public.String()
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:12])
}
