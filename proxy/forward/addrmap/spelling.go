package addrmap

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// How URLs, JSON, JavaScript and HTML escape an address's punctuation, in lower case.
var (
	schemes = []string{"https", "http", "wss", "ws"}
	colons  = []string{":", "%3a", "%253a", "&#x3a;", "&#58;", `\u003a`, `\x3a`}
	slashes = []string{"/", `\/`, `\\\/`, `\\/`, "%2f", "%5c%2f", "%5c%5c%5c%2f", "%5c/", "%252f", "&#x2f;", "&#47;", `\u002f`, `\x2f`}
	quotes  = []string{"%22", "%27"}
)

const (
	// longestPrefix is the most that can stand before the host: a scheme, a colon and two slashes.
	longestPrefix = len("https") + len("&#x3a;") + 2*len("%5c%5c%5c%2f")
	// lookBehind is the most that is read before an address.
	lookBehind = len("&#x3a;")
	// longestPort leaves room for one digit too many.
	longestPort = 6
)

type verdict int

const (
	other verdict = iota
	undecided
	address
)

// cursor reads an address part by part, and notes if it needed bytes that are not there.
type cursor struct {
	text   []byte
	at     int
	ranOut bool
}

// take consumes the first of the choices that comes next, and returns it as the text spells it.
func (c *cursor) take(choices []string) []byte {
	rest := c.text[c.at:]
	for _, choice := range choices {
		if hasPrefixFold(rest, choice) {
			c.at += len(choice)
			return rest[:len(choice)]
		}
		if len(rest) < len(choice) && hasPrefixFold(rest, choice[:len(rest)]) {
			c.ranOut = true
		}
	}
	return nil
}

func (c *cursor) peek(ahead int) byte {
	if c.at+ahead >= len(c.text) {
		c.ranOut = true
		return 0
	}
	return c.text[c.at+ahead]
}

// spelling is how a text wrote an address. Scheme and colon are empty if it began with its slashes.
type spelling struct {
	scheme, colon, slash, portColon, port []byte
}

// mayStart spares most places the reading: a scheme or a slash starts with few pairs of bytes.
func mayStart(text []byte) bool {
	switch second := text[min(1, len(text)-1)]; text[0] | 0x20 {
	case 'h':
		return len(text) == 1 || second|0x20 == 't'
	case 'w':
		return len(text) == 1 || second|0x20 == 's'
	case '/':
		return second == '/' || second == '\\' || second == '%' || second == '&'
	}
	return text[0] == '\\' || text[0] == '%' || text[0] == '&'
}

// read says whether the origin starts exactly at start.
func (r *Replacer) read(text []byte, start int, final bool) (Match, verdict) {
	c := cursor{text: text, at: start}
	spelt, ok := r.parse(&c)
	if c.ranOut && !final {
		return Match{Start: start}, undecided
	}
	if !ok || !r.mayFollow(text[:start], spelt) {
		return Match{}, other
	}
	with := r.respell(spelt)
	if with == string(text[start:c.at]) {
		return Match{}, other
	}
	return Match{Start: start, End: c.at, With: with}, address
}

func (r *Replacer) parse(c *cursor) (s spelling, ok bool) {
	if s.scheme = c.take(schemes); s.scheme != nil {
		if s.colon = c.take(colons); s.colon == nil {
			return s, false
		}
	}
	if s.slash = c.take(slashes); s.slash == nil || c.take(slashes) == nil || c.take(r.hosts) == nil {
		return s, false
	}
	hostEnd := c.at
	if s.portColon = c.take(colons); s.portColon == nil {
		next := c.peek(0)
		longerName := isAlphanumeric(next) || next == '-' || next == '_' || next == '@' || next == '.' && isAlphanumeric(c.peek(1))
		return s, !longerName && r.from.Port == ""
	}
	portAt := c.at
	for c.at-portAt < longestPort && isDigit(c.peek(0)) {
		c.at++
	}
	if s.port = c.text[portAt:c.at]; len(s.port) == 0 {
		// A script is about to add a port of its own; in a person's text, the colon is punctuation.
		c.at, s.portColon = hostEnd, nil
		return s, r.inbound && r.from.Port == ""
	}
	wanted := cmp.Or(r.from.Port, DefaultPort(cmp.Or(strings.ToLower(string(s.scheme)), r.from.Scheme)))
	return s, string(s.port) == wanted && c.peek(0) != '@' && (r.inbound || !isAlphanumeric(c.peek(0)))
}

// mayFollow reports whether an address so spelt is one to map, given what stands before it.
func (r *Replacer) mayFollow(before []byte, s spelling) bool {
	percent := s.slash[0] == '%'
	if percent && !r.inbound {
		// It is another address's parameter, for the site to read, unless it starts a string in encoded JSON.
		return endsWith(before, quotes)
	}
	if s.scheme != nil || len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	inWord := isAlphanumeric(last) || last == '+' || last == '/' || last == '\\'
	return !endsWith(before, colons) && (percent || !inWord)
}

func (r *Replacer) respell(s spelling) string {
	scheme, host, port := "", r.to.Host, ""
	if s.scheme != nil {
		scheme = r.to.SchemeLike(strings.ToLower(string(s.scheme)))
	}
	colon := ":"
	if s.slash[0] == '%' {
		host, colon = url.QueryEscape(host), "%3A"
	}
	if r.to.Port != "" {
		port = cmp.Or(string(s.portColon), string(s.colon), colon) + r.to.Port
	}
	return scheme + string(s.colon) + string(s.slash) + string(s.slash) + host + port
}

func endsWith(text []byte, choices []string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool {
		return len(text) >= len(choice) && hasPrefixFold(text[len(text)-len(choice):], choice)
	})
}

// hasPrefixFold ignores the case of ASCII letters only. The prefix is in lower case.
func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := text[i]; c != prefix[i] && (c < 'A' || c > 'Z' || c+('a'-'A') != prefix[i]) {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
