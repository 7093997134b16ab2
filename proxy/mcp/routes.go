package mcp

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"webmcpd/proxy/api"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/proxy/mcp/relay"
)

// The bridge's addresses.
const (
	// EndpointPath is for MCP clients, and ConnectPath for people.
	EndpointPath = oauth.ResourcePath
	ConnectPath  = oauth.AuthorizePath
	// ResumePath makes the tab in which it is opened the driven one.
	ResumePath = api.Prefix + "resume"
	// These are for our own scripts.
	pairPath   = api.Prefix + "pair"
	pollPath   = api.Prefix + "poll"
	reportPath = api.Prefix + "report"
)

func (h *Handler) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+ConnectPath, h.serveConnectPage)
	mux.HandleFunc("GET "+ResumePath, h.serveResumePage)
	mux.Handle("POST "+pairPath, h.guard(h.servePair))
	mux.Handle("POST "+pollPath, h.guard(h.servePoll))
	mux.Handle("POST "+reportPath, h.guardWith(h.hub.limits.reports, h.serveReport))
	if h.hub.personal {
		return mux
	}
	mux.Handle(EndpointPath, h.guard(h.serveEndpoint))
	mux.Handle(EndpointPath+"/{$}", h.guard(h.serveEndpoint))
	mux.HandleFunc("GET "+oauth.ResourceMetadataPath, func(w http.ResponseWriter, r *http.Request) { h.oauth(r).ServeResourceMetadata(w, r) })
	mux.HandleFunc("GET "+oauth.ServerMetadataPath, func(w http.ResponseWriter, r *http.Request) { h.oauth(r).ServeServerMetadata(w, r) })
	mux.Handle("POST "+oauth.RegisterPath, h.guard(h.serveRegistration))
	mux.Handle("POST "+oauth.TokenPath, h.guard(h.withStore(oauth.Server.ServeToken)))
	mux.Handle("POST "+oauth.RevokePath, h.guard(h.withStore(oauth.Server.ServeRevocation)))
	return mux
}

func (h *Handler) oauth(r *http.Request) oauth.Server {
	public := h.site.PublicOrigin(r)
	return oauth.Server{Relay: h.hub.relay, Site: h.scope(public), Title: h.title(public), Origin: public, Documents: h.hub.documents}
}

func (h *Handler) serveRegistration(w http.ResponseWriter, r *http.Request) {
	if !h.hub.limits.clients.Allow(h.site.ClientAddr(r)) {
		inbound.TooOften(w, "Too many clients have registered from this address. Wait a second.")
		return
	}
	h.oauth(r).ServeRegistration(w, r)
}

func (h *Handler) withStore(serve func(oauth.Server, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(h.oauth(r), w, r); err != nil {
			h.storeFailed(w, err)
		}
	}
}

// guard refuses other sites' pages, and callers that ask too often.
func (h *Handler) guard(next http.HandlerFunc) http.HandlerFunc {
	return h.guardWith(h.hub.limits.requests, next)
}

func (h *Handler) guardWith(limit *inbound.RateLimit, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case inbound.IsForeign(r, h.site.PublicOrigin(r).String()):
			http.Error(w, "Pages of other sites may not use this address.", http.StatusForbidden)
		case !limit.Allow(h.site.ClientAddr(r)):
			inbound.TooOften(w, "Too many requests. Wait a second.")
		default:
			next(w, r)
		}
	}
}

// Serves reports whether a request is the bridge's to answer. One that holds a
// token of ours is, whatever its address: clients look for OAuth all over a site.
func Serves(r *http.Request) bool {
	path := r.URL.Path
	switch {
	case slices.Contains([]string{EndpointPath, ConnectPath, ResumePath, pairPath, pollPath, reportPath}, path):
		return true
	case strings.HasPrefix(path, EndpointPath+"/"):
		return true
	case strings.HasPrefix(path, "/.well-known/") && strings.Contains(path, EndpointPath):
		return true
	}
	return holdsToken(r)
}

// maxTokenRequest is more than a request for new tokens takes.
const maxTokenRequest = 8 << 10

func holdsToken(r *http.Request) bool {
	if r.Header[tokenHeader] != nil || r.Header[secretHeader] != nil {
		return true
	}
	if strings.Contains(r.URL.RawQuery, "access_token="+relay.TokenPrefix) {
		return true
	}
	if slices.ContainsFunc(r.Header["Authorization"], relay.HasToken) {
		return true
	}
	// A client that has failed to fetch our metadata guesses this address.
	if r.URL.Path != "/token" || r.ContentLength <= 0 || r.ContentLength > maxTokenRequest {
		return false
	}
	body, _ := io.ReadAll(r.Body) // forwarding meets the same error
	r.Body = inbound.PutBack(body, r.Body)
	return relay.HasToken(string(body))
}
