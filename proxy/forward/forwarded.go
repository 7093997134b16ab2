package forward

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy/web"
)

func peerAddr(r *http.Request) netip.Addr { return parseAddr(r.RemoteAddr) }

func parseAddr(text string) netip.Addr {
	if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	address, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return address.Unmap().WithZone("")
}

// TrustedProxies are the peers whose forwarding headers are believed.
type TrustedProxies []netip.Prefix

func (t TrustedProxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(t, func(network netip.Prefix) bool { return network.Contains(address) })
}

func (t TrustedProxies) trustsPeer(r *http.Request) bool {
	return len(t) > 0 && t.trusts(peerAddr(r))
}

var forwardedPair = regexp.MustCompile(`(?i)(?:^|[;,])\s*(for|host|proto)="?([^;,"]*)`)

// Forwarded lists what a trusted peer says in X-Forwarded-<name>, or else in Forwarded, farthest hop first.
func (t TrustedProxies) Forwarded(r *http.Request, name string) []string {
	if !t.trustsPeer(r) {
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

// ClientAddr is the nearest hop that is not one of the operator's own proxies.
func (t TrustedProxies) ClientAddr(r *http.Request) netip.Addr {
	client := peerAddr(r)
	for _, hop := range slices.Backward(t.Forwarded(r, "For")) {
		address := parseAddr(hop)
		if !t.trusts(client) || !address.IsValid() {
			break
		}
		client = address
	}
	return client
}

// askedOrigin is the scheme and authority of a public origin, as a request spells them.
type askedOrigin struct{ Scheme, Host string }

func (a askedOrigin) origin() web.Origin {
	return web.OriginOf(&url.URL{Scheme: a.Scheme, Host: a.Host})
}

// PublicOrigin returns the origin that the visitor sees.
func (s *Site) PublicOrigin(r *http.Request) web.Origin { return s.askedOrigin(r).origin() }

func (s *Site) askedOrigin(r *http.Request) askedOrigin {
	if given := s.options.PublicURL; given != nil {
		return askedOrigin{given.Scheme, given.Host}
	}
	public := askedOrigin{"http", r.Host}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && r.Host == "" {
		public.Host = local.String() // HTTP/1.0 needs no Host
	}
	if r.TLS != nil {
		public.Scheme = "https"
	}
	if schemes := s.options.TrustedProxies.Forwarded(r, "Proto"); len(schemes) > 0 {
		public.Scheme = "http"
		if strings.EqualFold(schemes[0], "https") || strings.EqualFold(schemes[0], "wss") {
			public.Scheme = "https"
		}
	}
	if hosts := s.options.TrustedProxies.Forwarded(r, "Host"); len(hosts) > 0 {
		public.Host = hosts[0]
	}
	if domains := s.options.Domains; len(domains) > 0 && !slices.Contains(domains, HostName(public.Host)) {
		public.Scheme, public.Host = "https", domains[0]
	}
	return public
}

// HostName returns the name in a Host header, in lower case and without a port or final dot.
func HostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: strings.TrimSpace(host)}).Hostname()), ".")
}

// setForwarding replaces every forwarding header that we do not believe.
func (r *Request) setForwarding(out http.Header) {
	trusted := r.site.options.TrustedProxies.trustsPeer(r.Request)
	for name := range out {
		// No front proxy spells one with an underscore, and few can remove those that a visitor sends.
		mayBeVisitors := !trusted || strings.Contains(name, "_")
		if mayBeVisitors && isForwarding(name) {
			delete(out, name)
		}
	}
	if peer := peerAddr(r.Request); peer.IsValid() {
		out["X-Forwarded-For"] = []string{strings.Join(append(r.site.options.TrustedProxies.Forwarded(r.Request, "For"), peer.String()), ", ")}
	}
	out["X-Forwarded-Proto"] = []string{r.Public.Scheme}
	if r.site.options.PreserveHost {
		out.Set("X-Forwarded-Host", r.Public.Authority())
		if values := r.Header["Forwarded"]; trusted && values != nil {
			out["Forwarded"] = values
		}
		return
	}
	// A site that learnt the public name would store it, and would take our mapped Origin for a foreign one.
	delete(out, "X-Forwarded-Port")
	delete(out, "X-Forwarded-Server")
	if r.site.own.Scheme == "https" {
		out.Set("X-Forwarded-Proto", "https")
	}
}

// isForwarding also knows the names with underscores, which CGI cannot tell from those with hyphens.
func isForwarding(name string) bool {
	if name == "" || strings.IndexByte("cftx", name[0]|0x20) < 0 { // spares most names the copy
		return false
	}
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	switch name {
	case "forwarded", "forwarded-for", "x-real-ip", "client-ip", "x-client-ip", "true-client-ip", "x-cluster-client-ip", "cf-connecting-ip",
		"x-original-url", "x-rewrite-url", "x-url-scheme", "front-end-https":
		return true
	}
	return strings.HasPrefix(name, "x-forwarded")
}

// mayShareConnection reports whether other people's requests may arrive on this one's connection.
func (r *Request) mayShareConnection() bool {
	header := r.Header
	namesProxy := header["Via"] != nil || header["Forwarded"] != nil || header["X-Forwarded-For"] != nil || header["X-Real-Ip"] != nil
	return r.ProtoMajor > 1 || namesProxy || r.site.options.TrustedProxies.trustsPeer(r.Request)
}

// IgnoredProxy returns the address of a peer that seems to be the operator's own proxy but is not trusted, or "".
func (r *Request) IgnoredProxy() string {
	if r.Header["X-Forwarded-For"] == nil && r.Header["Forwarded"] == nil {
		return ""
	}
	peer := peerAddr(r.Request)
	isNear := peer.IsLoopback() || peer.IsPrivate()
	if !isNear || r.site.options.TrustedProxies.trusts(peer) {
		return ""
	}
	return peer.String()
}
