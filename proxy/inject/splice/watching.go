package splice

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"
)

// NeedsWatching reports whether a page may have a declarative form or a filled password field. The browser
// would offer the one to agents, and a script could replace the other, before the page is parsed.
func NeedsWatching(page []byte) bool {
	found := watchedIn(page)
	return found.toolname || found.password && mayHoldPassword(page)
}

func mayHoldPassword(page []byte) bool {
	var tag skim.Tag
	tags := skim.Scanner{Document: page}
	for tags.Next(&tag) {
		if text := page[tag.Start:tag.End]; tag.Name == atom.Input && watchedIn(text).password && len(skim.Attribute(text, "value")) > 0 {
			return true
		}
	}
	return tags.At < len(page) || tags.Raw != 0
}

// watched says which of two words a text holds, in any letter case.
type watched struct{ toolname, password bool }

// Both have eight letters, so wherever one stands, four of them that start at a multiple of four are in watchedQuads.
// Looking those up is several times quicker than searching for common letters.
var toolname, password = []byte("toolname"), []byte("password")

func quadAt(text []byte) (quad uint32, slot uint8) {
	const lowerCase, goldenRatio = 0x20202020, 0x9e3779b1
	quad = binary.LittleEndian.Uint32(text) | lowerCase
	return quad, uint8(quad * goldenRatio >> 24)
}

var watchedQuads = func() (table [256]uint32) {
	for _, word := range [...][]byte{toolname, password} {
		for at := range 4 {
			quad, slot := quadAt(word[at:])
			table[slot] = quad
		}
	}
	return table
}()

func watchedIn(text []byte) (found watched) {
	for at := 0; at+4 <= len(text); at += 4 {
		if quad, slot := quadAt(text[at:]); watchedQuads[slot] != quad {
			continue
		}
		for start := max(0, at-3); start <= at; start++ {
			word := text[start:min(start+len(password), len(text))]
			found = watched{found.toolname || bytes.EqualFold(word, toolname), found.password || bytes.EqualFold(word, password)}
		}
	}
	return found
}
