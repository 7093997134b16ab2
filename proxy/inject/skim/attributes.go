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

// Attributes returns a scanner for a whole tag, brackets included.
func Attributes(tag []byte) AttributeScanner {
	s := AttributeScanner{tag: tag[:len(tag)-1]}
	s.skip(func(c byte) bool { return c > ' ' && c != '/' })
	return s
}

// Next moves to the next attribute, and reports whether there is one.
func (s *AttributeScanner) Next() bool {
	s.skip(func(c byte) bool { return c <= ' ' || c == '/' })
	if s.at == len(s.tag) {
		return false
	}
	start := s.at
	s.at++
	s.skip(func(c byte) bool { return c > ' ' && c != '=' && c != '/' })
	s.Name, s.Value = s.tag[start:s.at], nil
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
	s.skip(func(c byte) bool { return c > ' ' })
	s.Value = s.tag[s.ValueStart:s.at]
	return true
}

func isSpace(c byte) bool { return c <= ' ' }

func (s *AttributeScanner) skip(while func(byte) bool) {
	at := s.at
	for at < len(s.tag) && while(s.tag[at]) {
		at++
	}
	s.at = at
}

// Attribute returns the value of one of a tag's attributes, or nil.
func Attribute(tag []byte, name string) []byte {
	for s := Attributes(tag); s.Next(); {
		if len(s.Name) == len(name) && strings.EqualFold(string(s.Name), name) {
			return s.Value
		}
	}
	return nil
}
