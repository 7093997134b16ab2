package proxy

import (
	"net/http"

	"webmcpd/proxy/forward"
	"webmcpd/proxy/mcp"
)

var bridgeOff = forward.Failure{Status: http.StatusNotFound, Title: "MCP clients are not served here",
	Advice: "The site's operator can start webmcpd with --mcp."}

func (p *Proxy) newBridge() *mcp.Handler {
	config := p.config
	if config.MCP == nil {
		return nil
	}
	return config.MCP.Handler(mcp.Site{
		Policy: config.Policy, API: p.api, Styles: p.styles, Upstream: config.Upstream, UpstreamRoots: config.UpstreamRoots,
		PublicURL: config.PublicURL, PreserveHost: config.PreserveHost, ClientAddr: config.TrustedProxies.ClientAddr, Logger: config.Logger,
		PublicOrigin: p.site.PublicOrigin, Version: config.Version,
	})
}

// Bridge returns the site's handler for MCP clients, or nil without Config.MCP.
func (p *Proxy) Bridge() *mcp.Handler { return p.bridge }

func (p *Proxy) serveBridge(w http.ResponseWriter, r *http.Request) {
	if p.bridge == nil {
		bridgeOff.Write(w)
		return
	}
	p.bridge.ServeHTTP(w, r)
}
