package proxy

import (
	"net/http"

	"webmcpd/proxy/mcp"
)

var bridgeOff = failure{http.StatusNotFound, "MCP clients are not served here", "The site's operator can start webmcpd with --mcp."}

func (p *Proxy) newBridge() *mcp.Handler {
	config := p.config
	if config.MCP == nil {
		return nil
	}
	return config.MCP.Handler(mcp.Site{
		Policy: config.Policy, API: p.api, Upstream: config.Upstream, UpstreamRoots: config.UpstreamRoots,
		PublicURL: config.PublicURL, PreserveHost: config.PreserveHost, ClientAddr: p.clientAddr, Logger: config.Logger,
		PublicOrigin: p.publicOrigin, Version: config.Version,
	})
}

// Bridge returns the site's handler for MCP clients, or nil without Config.MCP.
func (p *Proxy) Bridge() *mcp.Handler { return p.bridge }

func (x *exchange) hideDeparture(out http.Header) {
	if x.bridge != nil {
		mcp.HideDeparture(out)
	}
}

func (x *exchange) answerDeparture(res *http.Response) {
	// A page's script may ask for the same address while the navigation is under way.
	if x.bridge != nil && callerOf(x.request) != script {
		mcp.AnswerDeparture(x.request, x.address(), res)
	}
}

func (p *Proxy) serveBridge(w http.ResponseWriter, r *http.Request) {
	if p.bridge == nil {
		bridgeOff.write(w)
		return
	}
	p.bridge.ServeHTTP(w, r)
}
