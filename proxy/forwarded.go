package proxy

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/proxy/forward/addrmap"
)

func peerAddr(r *http.Request) netip.Addr { return parseAddr(r.RemoteAddr) }

func parseAddr(text string) netip.Addr {
	if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	address, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return address.Unmap().WithZone("")
}

func (c *Config) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(c.TrustedProxies, func(network netip.Prefix) bool { return network.Contains(address) })
}

func (c *Config) trustsPeer(r *http.Request) bool {
	return len(c.TrustedProxies) > 0 && c.trusts(peerAddr(r))
}

var forwardedPair = regexp.MustCompile(`(?i)(?:^|[;,])\s*(for|host|proto)="?([^;,"]*)`)

// forwarded lists what a trusted peer says in X-Forwarded-<name>, or else in Forwarded, farthest hop first.
func (c *Config) forwarded(r *http.Request, name string) []string {
	if !c.trustsPeer(r) {
		return nil
	}
	hops := strings.FieldsFunc(strings.Join(r.Header["X-Forwarded-"+name], ","), func(char rune) bool { return char == ',' || char == ' ' })
	if len(hops) > 0 {
		return hops
	}
	for _, pair := range forwardedPair.FindAllStringSubmatch(strings.Join(r.Header["Forwarded"], ","), -1) {
		if strings.EqualFold(pair[1], name) {
			hops = append(hops, pair[2])
		}
	}
	return hops
}

// clientAddr is the nearest hop that is not one of the operator's own proxies.
func (p *Proxy) clientAddr(r *http.Request) netip.Addr {
	client := peerAddr(r)
	for _, hop := range slices.Backward(p.config.forwarded(r, "For")) {
		address := parseAddr(hop)
		if !p.config.trusts(client) || !address.IsValid() {
			break
		}
		client = address
	}
	return client
}

// asked is the scheme and authority of a public origin, as a request spells them.
type asked struct{ Scheme, Host string }

func (a asked) origin() addrmap.Origin {
	return addrmap.OriginOf(&url.URL{Scheme: a.Scheme, Host: a.Host})
}

// publicOrigin returns the origin that the visitor sees.
func (p *Proxy) publicOrigin(r *http.Request) addrmap.Origin { return p.askedOrigin(r).origin() }

func (p *Proxy) askedOrigin(r *http.Request) asked {
	if given := p.config.PublicURL; given != nil {
		return asked{given.Scheme, given.Host}
	}
	public := asked{"http", r.Host}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && r.Host == "" {
		public.Host = local.String() // HTTP/1.0 needs no Host
	}
	if r.TLS != nil {
		public.Scheme = "https"
	}
	if schemes := p.config.forwarded(r, "Proto"); len(schemes) > 0 {
		public.Scheme = "http"
		if strings.EqualFold(schemes[0], "https") || strings.EqualFold(schemes[0], "wss") {
			public.Scheme = "https"
		}
	}
	if hosts := p.config.forwarded(r, "Host"); len(hosts) > 0 {
		public.Host = hosts[0]
	}
	if domains := p.config.Domains; len(domains) > 0 && !slices.Contains(domains, HostName(public.Host)) {
		public.Scheme, public.Host = "https", domains[0]
	}
	return public
}

// setForwarding replaces every forwarding header that we do not believe.
func (x *exchange) setForwarding(out http.Header) {
	trusted := x.config.trustsPeer(x.request)
	for name := range out {
		if !trusted && isForwarding(name) {
			delete(out, name)
		}
	}
	if peer := peerAddr(x.request); peer.IsValid() {
		out["X-Forwarded-For"] = []string{strings.Join(append(x.config.forwarded(x.request, "For"), peer.String()), ", ")}
	}
	out["X-Forwarded-Proto"] = []string{x.public.Scheme}
	if x.config.PreserveHost {
		out.Set("X-Forwarded-Host", x.public.Authority())
		if values := x.request.Header["Forwarded"]; trusted && values != nil {
			out["Forwarded"] = values
		}
		return
	}
	// A site that learnt the public name would store it, and would take our mapped Origin for a foreign one.
	delete(out, "X-Forwarded-Port")
	delete(out, "X-Forwarded-Server")
	if x.own.Scheme == "https" {
		out.Set("X-Forwarded-Proto", "https")
	}
}

// isForwarding also knows the names with underscores, which CGI cannot tell from those with hyphens.
func isForwarding(name string) bool {
	if name == "" || strings.IndexByte("cftx", name[0]|0x20) < 0 { // spares most names the copy
		return false
	}
	switch name = strings.ReplaceAll(strings.ToLower(name), "_", "-"); name {
	case "forwarded", "forwarded-for", "x-real-ip", "client-ip", "x-client-ip", "true-client-ip", "x-cluster-client-ip", "cf-connecting-ip",
		"x-original-url", "x-rewrite-url", "x-url-scheme", "front-end-https":
		return true
	}
	return strings.HasPrefix(name, "x-forwarded")
}

// mayShareConnection reports whether other people's requests may arrive on this one's connection.
func (x *exchange) mayShareConnection() bool {
	header := x.request.Header
	return x.request.ProtoMajor > 1 || x.config.trustsPeer(x.request) ||
		header["Via"] != nil || header["Forwarded"] != nil || header["X-Forwarded-For"] != nil || header["X-Real-Ip"] != nil
}
