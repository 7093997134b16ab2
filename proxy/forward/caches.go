package forward

import (
	"net"
	"net/http"
	"slices"
	"strings"
)

// KeepPrivate keeps the response out of shared caches, and leaves it to the visitor's own.
func (res *Response) KeepPrivate() {
	directives := []string{"private"}
	for directive := range strings.SplitSeq(strings.Join(res.Header["Cache-Control"], ","), ",") {
		directive = strings.TrimSpace(directive)
		name, _, _ := strings.Cut(strings.ToLower(directive), "=")
		if !slices.Contains([]string{"", "public", "private", "s-maxage"}, name) {
			directives = append(directives, directive)
		}
	}
	// Front caches obey headers of their own before Cache-Control.
	for name := range res.Header {
		if strings.HasSuffix(name, "Cache-Control") || slices.Contains([]string{"Surrogate-Control", "Edge-Control", "X-Accel-Expires"}, name) {
			delete(res.Header, name)
		}
	}
	res.Header.Set("Cache-Control", strings.Join(directives, ", "))
}

// separateHosts keeps a front cache from giving a response that names one visitor's Host to
// another visitor. Such caches often key by the path alone. A public URL is the same for all.
func (res *Response) separateHosts() {
	r := res.Request
	options := &r.site.options
	if options.PublicURL != nil || !res.isChanged && !res.headersNamePublicOrigin() {
		return
	}
	res.Vary("Host")
	if options.TrustedProxies.trustsPeer(r.Request) {
		res.Vary("X-Forwarded-Host")
		res.Vary("X-Forwarded-Proto")
		res.Vary("Forwarded")
	}
	// Not every cache heeds Vary, so where the operator has named the site's hosts, only those are shared.
	if len(options.AllowedHosts) > 0 && !r.isToKnownHost() {
		res.KeepPrivate()
	}
}

// isToKnownHost reports whether the public origin is one that the operator named, or our own address.
func (r *Request) isToKnownHost() bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if local != nil && local.String() == r.Public.Authority() {
		return true
	}
	return slices.ContainsFunc(r.site.options.AllowedHosts, func(host string) bool { return HostName(host) == HostName(r.Public.Host) })
}

func (res *Response) headersNamePublicOrigin() bool {
	if res.Request.Mapping == nil {
		return false
	}
	authority := "//" + res.Request.Public.Authority()
	for _, values := range res.Header {
		if slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, authority) }) {
			return true
		}
	}
	return false
}
