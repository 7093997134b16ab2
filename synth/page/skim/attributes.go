package skim

import (
	"bytes"
)

// AttributeScanner walks the attributes of a start tag. It decodes nothing.
type AttributeScanner struct {
	// ValueStart and ValueEnd say where the value lies in the tag, without its quotes.
	ValueStart, ValueEnd int

	tag                    []byte
	nameStart, nameEnd, at int
}

// Attributes returns a scanner for the tag that text starts with.
func Attributes(text []byte) *AttributeScanner {
	return &AttributeScanner{tag: text, at: skip(text, len("<a"), inTagName)}
}

// Next moves to the next attribute, and reports whether there is one.
func (s *AttributeScanner) Next() bool {
	tag := s.tag
	s.at = skip(tag, s.at, betweenAttributes)
	if s.at == len(tag) || tag[s.at] == '>' {
		return false
	}
	s.nameStart = s.at
	s.nameEnd = skip(tag, s.at+1, inAttributeName)
	s.ValueStart, s.ValueEnd = s.nameEnd, s.nameEnd
	s.at = skip(tag, s.nameEnd, space)
	if s.at < len(tag) && tag[s.at] == '=' {
		s.readValue(skip(tag, s.at+1, space))
	}
	return true
}

func (s *AttributeScanner) readValue(at int) {
	tag := s.tag
	if at == len(tag) || tag[at] != '"' && tag[at] != '\'' {
		s.at = skip(tag, at, inBareValue)
		s.ValueStart, s.ValueEnd = at, s.at
		return
	}
	s.ValueStart, s.ValueEnd = at+1, len(tag)
	if length := bytes.IndexByte(tag[at+1:], tag[at]); length >= 0 {
		s.ValueEnd = s.ValueStart + length
	}
	s.at = min(len(tag), s.ValueEnd+1)
}

// Name is the attribute's name as the page spells it.
func (s *AttributeScanner) Name() []byte { return s.tag[s.nameStart:s.nameEnd] }

// Value is empty, and not nil, for an attribute that has none.
func (s *AttributeScanner) Value() []byte { return s.tag[s.ValueStart:s.ValueEnd] }

// Is reports whether the attribute has this name, which is in lower case.
func (s *AttributeScanner) Is(name string) bool {
	return s.nameEnd-s.nameStart == len(name) && HasPrefixFold(s.Name(), name)
}

// Attribute returns the value of one of a tag's attributes, or nil if it has none of that name.
func Attribute(tag []byte, name string) []byte {
	for s := Attributes(tag); s.Next(); {
		if s.Is(name) {
			return s.Value()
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
	return last.ValueEnd != len(tag)-1
}

// CountAttributes returns how many attributes a tag has.
func CountAttributes(tag []byte) (count int) {
	for s := Attributes(tag); s.Next(); {
		count++
	}
	return count
}
