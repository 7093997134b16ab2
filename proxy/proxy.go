// Package proxy puts one site's handler together: forward takes a request to the site and
// back, inject adds tools to its pages, and api and mcp answer the paths that are ours.
package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"webmcpd/proxy/api"
	"webmcpd/proxy/api/departure"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/scan/discovery"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/proxy/server"
	"webmcpd/proxy/server/admin"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

var badHost = forward.Failure{Status: http.StatusBadRequest, Title: "The host name is malformed",
	Advice: "Check the Host and X-Forwarded-Host headers."}

// Proxy is the http.Handler for one site.
type Proxy struct {
	config    Config
	hosts     []string
	site      *forward.Site
	pages     *inject.Injector
	styles    *stylesheets.Cache
	api       *api.API
	discovery discovery.Documents
	downloads *departure.Downloads
	// bridge is nil unless MCP clients are served.
	bridge *mcp.Handler
}

// New returns the proxy that config describes.
func New(config Config) (*Proxy, error) {
	if config.Upstream == nil {
		return nil, errors.New("proxy: no upstream")
	}
	config.setDefaults()
	config.name = cmp.Or(config.name, config.Upstream.Host)
	err := config.check()
	if err != nil {
		return nil, err
	}
	p := &Proxy{config: config, hosts: config.hosts(), downloads: departure.New()}
	p.discovery, err = discovery.New(config.Policy)
	if err != nil {
		return nil, err
	}
	p.api, err = api.New(api.Options{
		Policy: config.Policy, Console: config.Console, Audit: config.Audit, Logger: config.Logger,
		Resume: config.MCP.Resume(), Simulate: config.Simulate, Observe: p.observeCall, Build: config.Build,
		HasOriginTrial: len(config.OriginTrials) > 0,
		ClientAddr:     config.TrustedProxies.ClientAddr,
		PublicOrigin:   func(r *http.Request) string { return p.site.PublicOrigin(r).String() },
	})
	if err != nil {
		return nil, err
	}
	config.PageVersion = fmt.Sprint(p.api.BootPath(), config.OriginTrials)
	p.site = forward.New(config.Options)
	p.styles = stylesheets.New(stylesheets.Site{
		Origin: config.Upstream, Options: fetch.Options{Roots: config.UpstreamRoots}, PreserveHost: config.PreserveHost,
	})
	p.pages = inject.New(inject.Options{
		Policy: config.Policy, Engine: p.api.Engine(), Parse: p.parse, StylesVersion: p.styles.Version, Styles: p.styles.ForVisitor,
		BootPath: p.api.BootPath(), Folder: api.Prefix, OriginTrials: config.OriginTrials,
	})
	p.bridge = p.newBridge()
	return p, nil
}

// Server returns the server to run the proxy under.
func (p *Proxy) Server() *http.Server { return p.config.newServer(p) }

func (p *Proxy) observeCall(record synth.Record) {
	if p.config.Observer != nil {
		p.config.Observer.Called(p.config.name, record)
	}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	observed := &admin.ObservedWriter{ResponseWriter: w, Observer: p.config.Observer, Answer: admin.Answer{Site: p.config.name, Handler: "webmcpd"}}
	if observed.Observer != nil {
		observed.Started = time.Now()
		w = observed
	}
	if refusal := server.Refusal(r, p.hosts); refusal != nil {
		refusal.Write(w)
		return
	}
	request := p.site.Accept(r)
	switch {
	case request == nil:
		badHost.Write(w)
	case mcp.Serves(r):
		observed.Answer.Handler = "mcp"
		p.serveBridge(w, r)
	case strings.HasPrefix(r.URL.Path, departure.Path):
		p.downloads.ServeHTTP(w, r)
	case strings.HasPrefix(r.URL.Path, api.Prefix):
		p.api.ServeHTTP(w, r)
	default:
		p.serveSite(w, request, observed)
	}
}

// serveSite forwards a request, and sends the site's response with our changes.
func (p *Proxy) serveSite(w http.ResponseWriter, r *forward.Request, observed *admin.ObservedWriter) {
	if p.config.Simulate {
		if r.StopSimulated(w) {
			return
		}
		defer r.LeaveEditor(w.Header())
	}
	observed.Answer.Handler, observed.Forwarded = "site", r
	prepare := func(header http.Header) {
		inject.PrepareRequest(r, header)
		departure.Hide(header)
	}
	r.Forward(w, prepare, func(res *forward.Response) error {
		if !r.Excluded() && p.discovery.Supply(r.Request, res.Response) {
			return res.Send(nil)
		}
		asking := departure.Request{Request: r.Request, Address: r.Address(), ByScript: r.Caller() == forward.Script, IsExcluded: r.Excluded()}
		p.downloads.Answer(asking, res.Response)
		// A browser reconnects an event stream by itself, to whichever replica is left.
		if strings.HasPrefix(res.Header.Get("Content-Type"), "text/event-stream") {
			defer server.OnDrain(r.Context(), func() { _ = res.Body.Close() })()
		}
		if res.Kind() != forward.Page {
			return res.Send(res.MapAsset())
		}
		plan := p.pages.Plan(res)
		observed.Answer.Injected, observed.Answer.Skipped = plan.Injected, plan.Skipped
		return res.Send(plan.Change)
	})
}

// parse reads a page for its manifest.
func (p *Proxy) parse(body []byte, contentType string, address *url.URL) (*page.Page, error) {
	return page.ParseWithStyles(body, contentType, address, p.styles.ForView(address))
}
