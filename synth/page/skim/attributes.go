package skim

import (
	"bytes"
	"strings"
)

// AttributeScanner walks the attributes of a start tag. It decodes nothing.
type AttributeScanner struct {
	// Name is as the page spells it. Value has no quotes, and lies in the tag from ValueStart.
	Name, Value []byte
	ValueStart  int

	tag []byte
	at  int
}

// Attributes returns a scanner for the tag that text starts with.
func Attributes(text []byte) AttributeScanner {
	s := AttributeScanner{tag: text, at: len("<a")}
	s.skip(func(c byte) bool { return lowered[c] != 0 })
	return s
}

// Next moves to the next attribute, and reports whether there is one.
func (s *AttributeScanner) Next() bool {
	s.skip(func(c byte) bool { return isSpace(c) || c == '/' })
	if s.at == len(s.tag) || s.tag[s.at] == '>' {
		return false
	}
	start := s.at
	s.at++
	s.skip(func(c byte) bool { return lowered[c] != 0 && c != '=' })
	s.Name, s.Value = s.tag[start:s.at], []byte{}
	s.ValueStart = s.at
	s.skip(isSpace)
	if s.at == len(s.tag) || s.tag[s.at] != '=' {
		return true
	}
	s.at++
	s.skip(isSpace)
	rest := s.tag[s.at:]
	if len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
		s.Value, _, _ = bytes.Cut(rest[1:], rest[:1])
		s.ValueStart = s.at + 1
		s.at = min(len(s.tag), s.at+len(s.Value)+len(`""`))
		return true
	}
	s.ValueStart = s.at
	s.skip(func(c byte) bool { return !isSpace(c) && c != '>' })
	s.Value = s.tag[s.ValueStart:s.at]
	return true
}

// Is reports whether the attribute has this name, in any letter case.
func (s *AttributeScanner) Is(name string) bool {
	return len(s.Name) == len(name) && strings.EqualFold(string(s.Name), name)
}

// ValueEnd is where the value ends in the tag.
func (s *AttributeScanner) ValueEnd() int { return s.ValueStart + len(s.Value) }

func (s *AttributeScanner) skip(while func(byte) bool) {
	at := s.at
	for at < len(s.tag) && while(s.tag[at]) {
		at++
	}
	s.at = at
}

// Attribute returns the value of one of a tag's attributes, or nil if it has none of that name.
func Attribute(tag []byte, name string) []byte {
	for s := Attributes(tag); s.Next(); {
		if s.Is(name) {
			return s.Value
		}
	}
	return nil
}

// closesItself is false for a slash that ends a value without quotes.
func closesItself(tag []byte) bool {
	if !bytes.HasSuffix(tag, []byte("/>")) {
		return false
	}
	last := Attributes(tag)
	for last.Next() {
	}
	return last.ValueEnd() != len(tag)-1
}

// CountAttributes returns how many attributes a tag has.
func CountAttributes(tag []byte) (count int) {
	for s := Attributes(tag); s.Next(); {
		count++
	}
	return count
}
