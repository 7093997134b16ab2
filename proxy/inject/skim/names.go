package skim

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// HasRawText reports whether an element's text holds no markup.
func HasRawText(name atom.Atom) bool {
	switch name {
	case atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp, atom.Plaintext, atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript:
		return true
	}
	return false
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// lowered maps each byte of a name to lower case, and those that end a name to 0.
var lowered = func() (table [256]byte) {
	for c := range table {
		switch {
		case isLetter(byte(c)):
			table[c] = byte(c) | 0x20
		case !strings.ContainsRune(Spaces+"/>", rune(c)):
			table[c] = max(byte(c), 1)
		}
	}
	return table
}()

// A packed name holds its letters in a number. For the commonest, a table of those stands in for
// atom.Lookup, which would take as long as all the rest of skimming.
type packed struct {
	letters uint64
	name    atom.Atom
}

func slotOf(letters uint64) uint64 { return letters * 0x9e3779b97f4a7c15 >> 55 }

var names = func() (table [512]packed) {
	for name := range strings.FieldsSeq(`a b br button code dd div dt em form h1 h2 h3 h4 i img input label li link meta nav option p path
		script select span strong style svg table td th tr ul`) {
		var letters uint64
		for _, c := range []byte(name) {
			letters = letters<<8 | uint64(c)
		}
		table[slotOf(letters)] = packed{letters, atom.Lookup([]byte(name))}
	}
	return table
}()

// nameOf returns the name of the tag that text starts with, and where it ends.
func nameOf(text []byte) (atom.Atom, int) {
	start := 1
	if text[1] == '/' {
		start = 2
	}
	end, letters := start, uint64(0)
	for ; end < len(text) && lowered[text[end]] != 0; end++ {
		letters = letters<<8 | uint64(lowered[text[end]])
	}
	if known := names[slotOf(letters)]; known.letters == letters {
		return known.name, end
	}
	var buffer [len("blockquote")]byte
	if end-start > len(buffer) {
		return 0, end
	}
	for i, c := range text[start:end] {
		buffer[i] = lowered[c]
	}
	return atom.Lookup(buffer[:end-start]), end
}
