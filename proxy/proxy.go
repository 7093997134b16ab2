// Package proxy forwards requests to one site and adds WebMCP tools to the pages that come back.
package proxy

import (
	"cmp"
	"errors"
	"log"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/proxy/api"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/upstream"
	"webmcpd/proxy/inject/shapes"
	"webmcpd/proxy/inject/stencil"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/scan/discovery"
)

// maxPublicOrigins bounds the mappings kept: without a public URL, each Host has its own.
const maxPublicOrigins = 64

// Proxy is the http.Handler for one site.
type Proxy struct {
	config    Config
	own       addrmap.Origin
	api       *api.API
	discovery discovery.Documents
	bridge    *mcp.Handler
	transport http.RoundTripper
	shapes    *shapes.Cache
	repeats   *stencil.Shelf[pageWork]
	views     *lru.Cache[asked, *view]
	pins      *addrmap.Pins
	errorLog  *log.Logger
}

// view is the site as seen from one public origin.
type view struct {
	public addrmap.Origin
	// mapping is nil if nothing is mapped.
	mapping *addrmap.Mapping
	stamp   stamp
}

// New returns the proxy that config describes.
func New(config Config) (*Proxy, error) {
	if config.Upstream == nil {
		return nil, errors.New("proxy: no upstream")
	}
	config.setDefaults()
	config.name = cmp.Or(config.name, config.Upstream.Host)
	if err := config.check(); err != nil {
		return nil, err
	}
	p := &Proxy{
		config: config,
		own:    addrmap.OriginOf(config.Upstream),
		transport: upstream.New(upstream.Options{
			Roots: config.UpstreamRoots, Timeout: config.UpstreamTimeout, Idle: config.UpstreamIdle, Spellings: config.HeaderSpellings,
		}),
		repeats:  stencil.NewShelf[pageWork](repeatBudget),
		pins:     addrmap.NewPins(),
		errorLog: newErrorLog(config.Logger),
	}
	var err error
	if p.views, err = lru.New[asked, *view](maxPublicOrigins); err != nil {
		return nil, err
	}
	if p.discovery, err = discovery.New(config.Policy); err != nil {
		return nil, err
	}
	p.api, err = api.New(api.Options{
		Policy: config.Policy, Console: config.Console, Audit: config.Audit, Logger: config.Logger, ClientAddr: p.clientAddr,
		Resume: config.MCP.Resume(), Simulate: config.Simulate, Observe: p.observeCall, Build: config.Build,
		PublicOrigin: func(r *http.Request) string { return p.publicOrigin(r).String() },
	})
	if err != nil {
		return nil, err
	}
	p.shapes, p.bridge = shapes.New(config.Policy, p.api.Manifest), p.newBridge()
	return p, nil
}

// inherit takes over what a proxy for the same upstream has opened and learnt.
func (p *Proxy) inherit(old *Proxy) { p.transport, p.pins = old.transport, old.pins }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	observed := &observedWriter{ResponseWriter: w, observer: p.config.Observer, answer: Answer{Site: p.config.name, Handler: "webmcpd"}}
	if observed.observer != nil {
		w, observed.started = observed, time.Now()
	}
	if refusal := p.refuse(r); refusal != nil {
		refusal.write(w)
		return
	}
	view := p.viewOf(r)
	if view == nil {
		badHost.write(w)
		return
	}
	if mcp.Serves(r.URL.Path) {
		observed.answer.Handler = "mcp"
		p.serveBridge(w, r)
		return
	}
	if strings.HasPrefix(r.URL.Path, api.Prefix) {
		p.api.ServeHTTP(w, r)
		return
	}
	x := &exchange{Proxy: p, view: view, writer: w, request: r}
	if p.config.Simulate && x.stopSimulated() {
		return
	}
	observed.answer.Handler, observed.exchange = "site", x
	x.forward()
}

// plainAuthority is stricter than net/http, because the Host is written into pages, scripts and policies.
var plainAuthority = regexp.MustCompile(`^(?:[\w.-]{1,254}|\[[[:xdigit:]:.]{2,45}\])(?::\d{1,5})?$`)

// viewOf returns nil if the request's public origin is malformed.
func (p *Proxy) viewOf(r *http.Request) *view {
	spelt := p.askedOrigin(r)
	if v, ok := p.views.Get(spelt); ok {
		return v
	}
	if p.config.PublicURL == nil && !plainAuthority.MatchString(spelt.Host) {
		return nil
	}
	v := p.newView(spelt.origin())
	p.views.Add(spelt, v)
	return v
}

func (p *Proxy) newView(public addrmap.Origin) *view {
	v := &view{public: public}
	if !p.config.PreserveHost && public != p.own {
		v.mapping = addrmap.New(p.own, public)
	}
	v.stamp = newStamp(p.api.BootPath(), public.String(), v.mapping != nil, p.own, p.config.OriginTrials)
	return v
}

// copyBuffers is the httputil.BufferPool for bodies that pass untouched.
type copyBuffers struct{}

type copyBuffer [32 << 10]byte

var copyBufferPool = sync.Pool{New: func() any { return new(copyBuffer) }}

func (copyBuffers) Get() []byte       { return copyBufferPool.Get().(*copyBuffer)[:] }
func (copyBuffers) Put(buffer []byte) { copyBufferPool.Put((*copyBuffer)(buffer)) }
