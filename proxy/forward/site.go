// Package forward takes a request to the site and its response back. It maps the
// site's address to the public one, and leaves what to do with a page to its caller.
package forward

import (
	"crypto/x509"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/upstream"
)

// maxPublicOrigins bounds the mappings kept: without a public URL, each Host has its own.
const maxPublicOrigins = 64

// Options describe a site. The defaults are filled in by the caller.
type Options struct {
	// Upstream is the site's own origin. A path in it is ignored: paths are forwarded as they come.
	Upstream *url.URL
	// UpstreamRoots are the authorities trusted for an HTTPS upstream; nil means the system's.
	UpstreamRoots *x509.CertPool
	// PublicURL is the origin that visitors use; nil means each request's own scheme and Host.
	PublicURL *url.URL
	// Domains are the host names served over HTTPS. Without a PublicURL, the first stands in for any other Host.
	Domains []string
	// PreserveHost forwards the visitor's Host and maps no address.
	PreserveHost bool
	// TrustedProxies are the peers whose forwarding headers are believed.
	TrustedProxies TrustedProxies
	// AllowedHosts are further Host names that a loopback listener answers to.
	AllowedHosts []string
	// HeaderSpellings are request header names to send in exactly this letter case.
	HeaderSpellings []string

	// UpstreamTimeout bounds the wait for a response's headers, once the request is sent.
	UpstreamTimeout time.Duration
	// UpstreamIdle is how long an unused upstream connection is kept.
	UpstreamIdle time.Duration
	// ClientIdle is how long a client may stay silent between requests or within one.
	ClientIdle time.Duration

	// Policy is the operator's policy; nil means the default.
	Policy *policy.Policy
	// RespectNoTransform leaves a response untouched if it says Cache-Control: no-transform.
	RespectNoTransform bool
	Logger             *slog.Logger
	// PageVersion must differ whenever the caller would change a page in another way. It goes into ETags.
	PageVersion string
}

// Site forwards to one upstream.
type Site struct {
	options   Options
	own       web.Origin
	transport http.RoundTripper
	views     *lru.Cache[askedOrigin, *view]
	// mappings outlast a reload, since pages that are open send back what those have mapped.
	mappings *lru.Cache[web.Origin, *addrmap.Mapping]
	// hashes are those that the site has published for its scripts and style sheets.
	hashes *addrmap.Hashes
	scheme *schemeClues
}

// view is the site as seen from one public origin.
type view struct {
	// Public is the origin that the visitor sees.
	Public web.Origin
	// Mapping is nil if nothing is mapped.
	Mapping *addrmap.Mapping
	stamp   stamp
}

// New returns a Site that has no connection yet.
func New(options Options) *Site {
	// These fail only for a size below one.
	views, _ := lru.New[askedOrigin, *view](maxPublicOrigins)
	mappings, _ := lru.New[web.Origin, *addrmap.Mapping](maxPublicOrigins)
	return &Site{
		options: options,
		own:     web.OriginOf(options.Upstream),
		transport: upstream.New(upstream.Options{
			Roots: options.UpstreamRoots, Timeout: options.UpstreamTimeout, Idle: options.UpstreamIdle, Spellings: options.HeaderSpellings,
		}),
		views:    views,
		mappings: mappings,
		hashes:   addrmap.NewHashes(),
		scheme:   new(schemeClues),
	}
}

// Inherit takes over what an earlier Site has opened and learnt, if its upstream is the same.
func (s *Site) Inherit(old *Site) {
	if old.own == s.own {
		s.transport = old.transport
		s.hashes = old.hashes
		s.scheme = old.scheme
		s.mappings = old.mappings
	}
}

// plainAuthority is stricter than net/http, because the Host is written into pages, scripts and policies.
var plainAuthority = regexp.MustCompile(`^(?:[\w.-]{1,254}|\[[[:xdigit:]:.]{2,45}\])(?::\d{1,5})?$`)

// Accept returns a visitor's request as this site sees it, or nil if its public origin is malformed.
func (s *Site) Accept(r *http.Request) *Request {
	asked := s.askedOrigin(r)
	v, known := s.views.Get(asked)
	if !known {
		if s.options.PublicURL == nil && !plainAuthority.MatchString(asked.Host) {
			return nil
		}
		v = s.newView(asked.origin())
		s.views.Add(asked, v)
	}
	return &Request{Request: r, view: v, site: s}
}

func (s *Site) newView(public web.Origin) *view {
	v := &view{Public: public}
	if !s.options.PreserveHost && public != s.own {
		v.Mapping = addrmap.New(s.own, public)
		if earlier, known, _ := s.mappings.PeekOrAdd(public, v.Mapping); known {
			v.Mapping = earlier
		}
	}
	v.stamp = newStamp(s.options.PageVersion, public.String(), v.Mapping != nil, s.own)
	return v
}
