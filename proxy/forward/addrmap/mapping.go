// Package addrmap maps a site's own address to the public one in responses,
// and back again in requests from the site's pages. Visitors stay on the proxy,
// and the site gets back what it wrote.
package addrmap

import (
	"cmp"
	"net/url"
	"regexp"

	"webmcpd/policy/web"
)

// Mapping maps between a site's own origin and one public origin. It is safe for concurrent use.
type Mapping struct {
	Own, Public web.Origin
	// Out makes the site's address public, and Back undoes that.
	Out, Back *Replacer
	// backInBody is Back for bodies, which is where people's typing arrives.
	backInBody *Replacer
	memory     *memory
}

// New returns the mapping between two origins.
func New(own, public web.Origin) *Mapping {
	m := &Mapping{Own: own, Public: public, memory: newMemory()}
	anyOwn := newFinder(own, anySpelling)
	ourPublic := newFinder(public, ourSpelling)

	m.Out = &Replacer{from: anyOwn, to: ourPublic, memory: m.memory, place: inLinks}
	m.Out.inText = &Replacer{from: anyOwn, to: ourPublic, memory: m.memory, place: inText}
	returning := newFinder(public, ourSpelling)
	returning.holdsScheme = true
	m.Back = &Replacer{from: returning, to: anyOwn, memory: m.memory, place: inQuery}
	m.backInBody = &Replacer{from: returning, to: anyOwn, memory: m.memory, place: inBody}
	return m
}

// mayGrow reports whether mapping back can make a text longer.
func (m *Mapping) mayGrow() bool {
	growth := len(m.Own.Authority()) - len(m.Public.Authority())
	growth += max(0, len(m.Own.Scheme)-len(m.Public.Scheme))
	if m.Own.Port != "" && m.Public.Port == "" {
		growth += len("&#x3a;") - len(":") // the port's colon may be escaped
	}
	return growth > 0 || m.memory.spellings.Len() > 0
}

// IsThirdParty reports whether an address leads to neither of the two origins.
func (r *Replacer) IsThirdParty(address *url.URL) bool {
	if r == nil || address.Host == "" {
		return false
	}
	origin := cmp.Or(address.Scheme, r.from.Scheme) + "://" + address.Host
	return !IsNamedIn(r.from.Origin, origin) && !IsNamedIn(r.to.Origin, origin)
}

// samlRequest is the parameter in which a site asks for a SAML login. It holds the return address, compressed.
var samlRequest = regexp.MustCompile(`(?:^|&)SAMLRequest=`)

// HandsOverAddress reports whether target is a third party's address that tells it to send
// the visitor to the site's own, as a login or a payment does. That cannot be mapped: it may
// be signed or registered, and the site repeats it to the third party behind our back.
func HandsOverAddress(own web.Origin, target *url.URL) bool {
	if target.Host == "" || web.OriginOf(target) == own {
		return false
	}
	return samlRequest.MatchString(target.RawQuery) || IsNamedIn(own, target.RawQuery)
}

// IsNamedIn reports whether text holds an address at origin, in any spelling.
func IsNamedIn(origin web.Origin, text string) bool {
	_, result := newFinder(origin, anySpelling).next([]byte(text), 0, len(text), true)
	return result == found
}
