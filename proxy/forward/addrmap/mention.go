package addrmap

import (
	"cmp"
	"net/url"
	"strings"

	"webmcpd/policy/web"
)

// How URLs, JSON, JavaScript and HTML escape an address's punctuation, in lower case.
var (
	schemes     = []string{"https", "http", "wss", "ws"}
	colons      = []string{":", "%3a", "%253a", "&#x3a;", "&#58;", `\u003a`, `\x3a`}
	slashes     = []string{"/", `\/`, `\\\/`, `\\/`, "%2f", "%5c%2f", "%5c%5c%5c%2f", "%5c/", "%252f", "&#x2f;", "&#47;", `\u002f`, `\x2f`}
	quotes      = []string{"%22", "%27"}
	backslashes = []string{"%5c"}
	spaces      = []string{" ", "+", "%20"}
)

const (
	// longestPrefix is the most that can stand before the host: a scheme, a colon and two slashes.
	longestPrefix = len("https") + len("&#x3a;") + 2*len("%5c%5c%5c%2f")
	// lookBehind is the most that is read before the part of a stream that is still to be mapped.
	lookBehind = 32
	// longestPort leaves room for one digit too many.
	longestPort = 6
)

// A mention is an origin as a text wrote it, at [start, end). Scheme and colon are nil if it began with its slashes.
type mention struct {
	start, end                        int
	scheme, colon, slash, secondSlash []byte
	host, portColon, port             []byte
	// beforeColon is set if a colon without a port follows. That is punctuation, or a script is about to add a port.
	beforeColon bool
	fingerprint fingerprint
}

func (m mention) exists() bool { return m.host != nil }

func (m mention) isPercentEncoded() bool { return m.slash[0] == '%' }

// standsAlone is false for slashes that belong to another scheme or to a path.
func (m mention) standsAlone(before []byte) bool {
	if m.scheme != nil || len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	inWord := isAlphanumeric(last) || strings.IndexByte(`+/\`, last) >= 0
	return suffixLength(before, colons) == 0 && suffixLength(before, backslashes) == 0 && (m.isPercentEncoded() || !inWord)
}

// leadsSomewhere is false where a browser or script would not take the mention for an address to go to.
func (m mention) leadsSomewhere(before []byte) bool {
	if m.beforeColon {
		return false
	}
	// Percent-encoded, it is another address's parameter, unless it starts the text or a string in encoded JSON.
	return !m.isPercentEncoded() || len(before) == 0 || suffixLength(before, quotes) > 0
}

// isUsual reports whether the mention is spelt as browsers spell origin.
func (m mention) isUsual(origin web.Origin) bool {
	usualScheme := m.scheme == nil || string(m.scheme) == origin.SchemeLike(string(m.scheme))
	usualHost := string(m.host) == origin.Host || origin.Host[0] == '['
	return usualScheme && usualHost && string(m.port) == origin.Port
}

// spelling returns the mention's parts without their escaping.
func (m mention) spelling() web.Origin {
	host, _ := url.PathUnescape(string(m.host)) // it matched a well-formed host
	return web.Origin{Scheme: string(m.scheme), Host: host, Port: string(m.port)}
}

// usualSpelling returns origin with the kind of scheme that the mention has.
func (m mention) usualSpelling(origin web.Origin) web.Origin {
	origin.Scheme = origin.SchemeLike(strings.ToLower(string(m.scheme)))
	return origin
}

// escapeAlike writes another origin with the mention's escaping.
func (m mention) escapeAlike(origin web.Origin) string {
	if m.scheme == nil {
		origin.Scheme = ""
	}
	colon := ":"
	if m.isPercentEncoded() {
		origin.Host, colon = url.QueryEscape(origin.Host), "%3A"
	}
	if origin.Port != "" {
		origin.Port = cmp.Or(string(m.portColon), string(m.colon), colon) + origin.Port
	}
	return origin.Scheme + string(m.colon) + string(m.slash) + string(m.secondSlash) + origin.Host + origin.Port
}
