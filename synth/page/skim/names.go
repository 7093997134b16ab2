package skim

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// hasRawText reports whether an element's text holds no markup.
func hasRawText(name atom.Atom) bool {
	switch name {
	case atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp, atom.Plaintext, atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript:
		return true
	}
	return false
}

// Spaces are the bytes that HTML counts as white space.
const Spaces = " \t\r\n\f"

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// The places in a tag at which a byte may stand.
const (
	space = 1 << iota
	betweenAttributes
	inTagName
	inAttributeName
	inBareValue
)

var places = func() (table [256]uint8) {
	for c := range table {
		table[c] = inTagName | inAttributeName | inBareValue
	}
	for _, c := range Spaces {
		table[c] = space | betweenAttributes
	}
	table['/'] = betweenAttributes | inBareValue
	table['='] = inTagName | inBareValue
	table['>'] = 0
	return table
}()

// skip passes the bytes that may stand at a place.
func skip(text []byte, at int, place uint8) int {
	for at < len(text) && places[text[at]]&place != 0 {
		at++
	}
	return at
}

// nameOf returns the name of the tag that text starts with, and where it ends.
func nameOf(text []byte) (atom.Atom, int) {
	start := 1
	if text[1] == '/' {
		start = 2
	}
	end := skip(text, start, inTagName)
	if name := atom.Lookup(text[start:end]); name != 0 {
		return name, end
	}
	var lower [len("blockquote")]byte
	if end-start > len(lower) {
		return 0, end
	}
	for i, c := range text[start:end] {
		if isLetter(c) {
			c |= 0x20
		}
		lower[i] = c
	}
	return atom.Lookup(lower[:end-start]), end
}

// NameOf returns a tag's name in lower case, also where HTML does not define it.
func NameOf(tag []byte) string {
	_, end := nameOf(tag)
	return strings.ToLower(strings.TrimLeft(string(tag[:end]), "</"))
}
