// Package web says what an origin is, for every package that compares or writes one.
package web

import (
	"net/url"
	"strings"
)

// Origin is a scheme, host and port in the one spelling that browsers use.
type Origin struct {
	Scheme string // "http" or "https"
	Host   string // lower case; an IPv6 address is in brackets
	Port   string // empty for the scheme's default
}

// OriginOf returns the origin of an absolute address.
func OriginOf(address *url.URL) Origin {
	origin := Origin{Scheme: strings.ToLower(address.Scheme), Host: strings.ToLower(address.Hostname()), Port: address.Port()}
	if strings.Contains(origin.Host, ":") {
		origin.Host = "[" + origin.Host + "]"
	}
	if origin.Port == DefaultPort(origin.Scheme) {
		origin.Port = ""
	}
	return origin
}

// SameOrigin reports whether two absolute addresses have one scheme, host and port, however those are spelt.
func SameOrigin(a, b *url.URL) bool { return a != nil && b != nil && OriginOf(a) == OriginOf(b) }

// SameHost is SameOrigin for a site that links to itself under both schemes.
func SameHost(a, b *url.URL) bool { return OriginOf(a).Authority() == OriginOf(b).Authority() }

// DefaultPort is the port that a web scheme implies.
func DefaultPort(scheme string) string {
	if scheme == "https" || scheme == "wss" {
		return "443"
	}
	return "80"
}

// Authority is the origin as a Host header has it.
func (o Origin) Authority() string {
	if o.Port == "" {
		return o.Host
	}
	return o.Host + ":" + o.Port
}

func (o Origin) String() string { return o.Scheme + "://" + o.Authority() }

// SchemeLike returns the origin's scheme, or its WebSocket twin if scheme is a WebSocket one.
func (o Origin) SchemeLike(scheme string) string {
	if strings.HasPrefix(scheme, "ws") {
		return "ws" + strings.TrimPrefix(o.Scheme, "http")
	}
	return o.Scheme
}
