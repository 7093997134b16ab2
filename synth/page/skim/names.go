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

func isSpace(c byte) bool { return c <= ' ' && lowered[c] == 0 }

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

// nameOf returns the name of the tag that text starts with, and where it ends.
func nameOf(text []byte) (atom.Atom, int) {
	start := 1
	if text[1] == '/' {
		start = 2
	}
	end := start
	for end < len(text) && lowered[text[end]] != 0 {
		end++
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

// NameOf returns a tag's name in lower case, also where HTML does not define it.
func NameOf(tag []byte) string {
	_, end := nameOf(tag)
	return strings.ToLower(strings.TrimLeft(string(tag[:end]), "</"))
}
