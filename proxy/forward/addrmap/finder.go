package addrmap

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/synth/page/skim"
)

// An outcome is the result of looking for something in a text of which more may come.
type outcome int

const (
	absent outcome = iota
	undecided
	found
)

// strictness says which ways to write an origin a finder accepts. Both allow any escaping.
type strictness int

const (
	// anySpelling is with either scheme, in any letter case, and with or without the default port.
	anySpelling strictness = iota
	// ourSpelling is only as we and browsers write it. Anything else was typed, and must stay as typed.
	ourSpelling
)

// A finder finds one origin in bytes of any ASCII-compatible charset, however it is escaped.
type finder struct {
	web.Origin
	strictness strictness
	// hosts are the host as it is and percent-encoded.
	hosts []string
	// anchor is the part of the host that is searched for. No escaping changes it.
	anchor string
	// anchorOffsets say where it stands in each of the hosts.
	anchorOffsets []int
	// holdsScheme leaves even a bare "http" undecided, for a replacement that may be in capitals.
	holdsScheme bool
}

func newFinder(origin web.Origin, strictness strictness) *finder {
	hosts := slices.Compact([]string{origin.Host, strings.ToLower(url.QueryEscape(origin.Host))})
	parts := strings.FieldsFunc(origin.Host, func(r rune) bool { return url.QueryEscape(string(r)) != string(r) })
	anchor := slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) })
	f := &finder{Origin: origin, strictness: strictness, hosts: hosts, anchor: cmp.Or(anchor, origin.Host)}
	for _, host := range hosts {
		f.anchorOffsets = append(f.anchorOffsets, strings.Index(host, f.anchor))
	}
	return f
}

// next returns the first mention in text[from:until]. Unless final, more text may follow,
// and a tail that could be the start of a mention is undecided.
//
// A mention may start just before from, since a bare "http" or "ws" need not be held back:
// it is the same after mapping, and progress messages end in such letters.
func (f *finder) next(text []byte, from, until int, final bool) (mention, outcome) {
	for at := from; at < until; at++ {
		distance := skim.IndexFold(text[at:until], f.anchor)
		if distance < 0 {
			break
		}
		at += distance
		hostAt := f.hostAround(text, from, at)
		if hostAt < 0 {
			continue
		}
		for start := earliestStart(text, from, hostAt-longestPrefix); start < hostAt; start++ {
			if !mayStart(text[start:]) {
				continue
			}
			if m, result := f.read(text, start, final); result != absent {
				return m, result
			}
		}
	}
	if final || until < len(text) {
		return mention{}, absent
	}
	longestStart := longestPrefix + len(f.hosts[len(f.hosts)-1])
	for start := earliestStart(text, from, len(text)-longestStart); start < len(text); start++ {
		if !mayStart(text[start:]) || !f.holdsScheme && isSchemeStart(text[start:]) {
			continue
		}
		if m, result := f.read(text, start, false); result == undecided {
			return m, result
		}
	}
	return mention{}, absent
}

// earliestStart is from, or the start of a scheme that from cuts, but not before limit.
func earliestStart(text []byte, from, limit int) int {
	for start := max(0, limit, from-len("http")); start < from; start++ {
		if isSchemeStart(text[start:from]) {
			return start
		}
	}
	return max(from, limit)
}

func isSchemeStart(text []byte) bool {
	switch string(text) {
	case "h", "ht", "htt", "http", "w", "ws":
		return true
	}
	return false
}

// hostAround returns where the host starts that has its anchor at the given place, or -1.
func (f *finder) hostAround(text []byte, from, anchorAt int) int {
	for i, host := range f.hosts {
		hostAt := anchorAt - f.anchorOffsets[i]
		if hostAt >= from && skim.HasPrefixFold(text[hostAt:], host) {
			return hostAt
		}
	}
	return -1
}

// read says whether a mention starts exactly at start.
func (f *finder) read(text []byte, start int, final bool) (mention, outcome) {
	c := cursor{text: text, at: start}
	m := mention{start: start}
	isOrigin := f.readHost(&c, &m) && f.readPort(&c, &m)
	m.end = c.at
	if isOrigin {
		m.fingerprint = readFingerprint(&c, m)
	}
	switch {
	case c.ranOut && !final:
		return m, undecided
	case !isOrigin, !m.standsAlone(text[:start]):
		return m, absent
	case f.strictness == ourSpelling && !m.isUsual(f.Origin):
		return m, absent
	}
	return m, found
}

func (f *finder) readHost(c *cursor, m *mention) bool {
	m.scheme = c.take(schemes)
	if m.scheme != nil {
		m.colon = c.take(colons)
		if m.colon == nil {
			return false
		}
	}
	m.slash = c.take(slashes)
	if m.slash == nil {
		return false
	}
	m.secondSlash = c.take(slashes)
	if m.secondSlash == nil {
		return false
	}
	m.host = c.take(f.hosts)
	return m.host != nil
}

// readPort reports whether what follows the host makes it this origin.
func (f *finder) readPort(c *cursor, m *mention) bool {
	hostEnd := c.at
	colon := c.take(colons)
	if colon == nil {
		return !continuesName(c) && f.Port == ""
	}
	port := c.takeDigits(longestPort)
	if len(port) == 0 {
		c.at = hostEnd
		m.beforeColon = true
		return f.Port == ""
	}
	m.portColon, m.port = colon, port
	scheme := cmp.Or(strings.ToLower(string(m.scheme)), f.Scheme)
	return string(port) == cmp.Or(f.Port, web.DefaultPort(scheme)) && c.peek(0) != '@' && !isAlphanumeric(c.peek(0))
}

func continuesName(c *cursor) bool {
	switch next := c.peek(0); next {
	case '-', '_', '@':
		return true
	case '.':
		return isAlphanumeric(c.peek(1))
	default:
		return isAlphanumeric(next)
	}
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
