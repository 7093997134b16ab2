package addrmap

import (
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/policy/web"
)

const (
	// maxRemembered bounds each of a mapping's two lists of addresses.
	maxRemembered = 4096
	// longestPath is how much of a path tells one address from another.
	longestPath = 48
)

// A fingerprint tells mentions apart by what stays the same in every escaping, on the way out and back.
type fingerprint struct {
	// kind is the scheme's first letter, or 0.
	kind byte
	// wordEnd is the end of the word before it, if it stands in running text.
	wordEnd [2]byte
	// path is a hash of the start of its path.
	path uint64
}

func (c fingerprint) inRunningText() bool { return c.wordEnd != [2]byte{} }

// readFingerprint reads on from the end of a mention.
func readFingerprint(c *cursor, m mention) fingerprint {
	var result fingerprint
	if m.scheme != nil {
		result.kind = m.scheme[0] | 0x20
	}
	before := c.text[:m.start]
	wordEnd := len(before) - suffixLength(before, spaces)
	followsSpace := wordEnd < len(before) && wordEnd >= 2
	if followsSpace && isLetter(before[wordEnd-1]) && isLetter(before[wordEnd-2]) {
		result.wordEnd = [2]byte(before[wordEnd-2:])
	}
	for range longestPath {
		next := c.peek(0)
		switch {
		case isAlphanumeric(next), next == '-', next == '_', next == '.':
			c.at++
		case c.take(slashes) != nil:
			next = '/'
		default:
			return result
		}
		result.path = result.path*131 + uint64(next)
	}
	return result
}

// memory holds what mapping would otherwise lose. Visitors see one spelling of the public origin,
// while a site may write its own with either scheme, in capitals, or as the public one.
// And a person may type either origin, while the site is given only its own.
//
// Most sites write one spelling, and leave it empty. Where it has forgotten, an address still leads to the same page.
type memory struct {
	// spellings are how the site last wrote an address, if not as usual.
	spellings *lru.Cache[fingerprint, web.Origin]
	// onlySpelling stands in for unknown addresses, until the site writes the usual one.
	onlySpelling atomic.Pointer[web.Origin]
	wroteUsual   atomic.Bool

	// typed are the addresses that a person last typed with the site's own origin.
	typed *lru.Cache[fingerprint, struct{}]
}

func newMemory() *memory {
	// These fail only for a size below one.
	spellings, _ := lru.New[fingerprint, web.Origin](maxRemembered)
	typed, _ := lru.New[fingerprint, struct{}](maxRemembered)
	return &memory{spellings: spellings, typed: typed}
}

// siteWroteOwn notes a mention of the site's own origin in a response.
func (mem *memory) siteWroteOwn(m mention, own web.Origin) {
	isWeb := m.fingerprint.kind == 'h'
	if !m.isUsual(own) {
		spelling := mem.siteWrote(m)
		if isWeb {
			mem.onlySpelling.Store(&spelling)
		}
		return
	}
	if isWeb && !mem.wroteUsual.Load() {
		mem.wroteUsual.Store(true)
	}
	if mem.spellings.Len() > 0 { // which takes only a shared lock
		mem.spellings.Remove(m.fingerprint)
	}
}

// siteWrote notes a mention in a response that must come back as it is.
func (mem *memory) siteWrote(m mention) web.Origin {
	spelling := m.spelling()
	mem.spellings.Add(m.fingerprint, spelling)
	return spelling
}

// original returns what the site wrote where a request mentions the public origin.
func (mem *memory) original(m mention, own web.Origin) web.Origin {
	if spelling, known := mem.spellings.Get(m.fingerprint); known {
		return spelling
	}
	only := mem.onlySpelling.Load()
	if only != nil && m.fingerprint.kind == 'h' && !mem.wroteUsual.Load() {
		return *only
	}
	return m.usualSpelling(own)
}
