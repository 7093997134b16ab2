// Package api serves webmcpd's own endpoints: the page scripts and the calls
// that they make to the engine.
package api

import (
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/klauspost/compress/gzhttp"

	"webmcpd/policy"
)

// Prefix starts every path that is ours rather than the site's.
const Prefix = "/_webmcpd/"

// Options configure an API.
type Options struct {
	// Policy is the site's policy. It must be set.
	Policy *policy.Policy
	// Console shows every visitor the inspector, with a console for calling tools.
	Console bool
	// Simulate makes approved actions return "simulated" without running.
	Simulate bool
	// Audit receives one JSON line for each call. When nil, none is kept.
	Audit io.Writer
	// Logger receives failures. When nil, slog's default does.
	Logger *slog.Logger
	// ClientAddr tells visitors apart for rate limits. When nil, the peer's address does.
	ClientAddr func(*http.Request) netip.Addr
}

// API answers every path under Prefix. A new policy needs a new API.
type API struct {
	assets *assets
	mux    *http.ServeMux
}

// New builds the scripts and the engine for one site.
func New(Options) (*API, error) {
	scripts, err := newAssets([]byte("{}"), nil)
	if err != nil {
		return nil, err
	}
	a := &API{assets: scripts, mux: http.NewServeMux()}
	a.mux.Handle("GET "+Prefix+"{version}/{file...}", gzhttp.GzipHandler(scripts))
	return a, nil
}

// BootPath is the src of the boot script. It changes with the scripts, the
// engine and the policy, so it can be part of a page's validator.
func (a *API) BootPath() string { return Prefix + a.assets.version + "/" + bootFile }

// Manifest returns a document's tools as JSON that is safe inside a script
// element in any ASCII-compatible charset.
func (a *API) Manifest([]byte, string, *url.URL) ([]byte, error) {
	return []byte(`{"tools":[]}`), nil
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }
