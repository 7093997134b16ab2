package splice

import (
	"bytes"
	"encoding/binary"
)

// Both words have eight letters, so wherever one stands, one of its first four quads starts at a multiple of four.
var watchedWords = [...][]byte{[]byte("toolname"), []byte("password")}

const lowerCase = 0x20202020

func quadAt(text []byte) (quad uint32, slot uint8) {
	quad = binary.LittleEndian.Uint32(text) | lowerCase
	return quad, uint8(quad * 0x9e3779b1 >> 24)
}

var watchedQuads = func() (table [256]uint32) {
	for _, word := range watchedWords {
		for at := range 4 {
			quad, slot := quadAt(word[at:])
			table[slot] = quad
		}
	}
	return table
}()

// NeedsWatching reports whether a page may have a declarative form or a password field. The browser
// would offer the one to agents, and a script could replace the other, before the page is parsed.
func NeedsWatching(page []byte) bool {
	for at := 0; at+4 <= len(page); at += 4 {
		if quad, slot := quadAt(page[at:]); watchedQuads[slot] != quad {
			continue
		}
		for start := max(0, at-3); start <= at; start++ {
			for _, word := range watchedWords {
				if bytes.EqualFold(page[start:min(start+len(word), len(page))], word) {
					return true
				}
			}
		}
	}
	return false
}
