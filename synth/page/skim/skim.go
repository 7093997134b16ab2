// Package skim finds where the tags of HTML begin and end, by searching for their brackets.
// It decodes and copies nothing, which makes it several times quicker than a tokenizer.
// The splicer's property tests hold it to the same tags as golang.org/x/net/html finds.
package skim

import (
	"bytes"
	"iter"

	"golang.org/x/net/html/atom"
)

// Tag is the place of a tag, comment or doctype in a document.
type Tag struct {
	Start, End int
	// Name is 0 for an element that HTML does not define, and for what is no element.
	Name atom.Atom
	// Opens and Closes are both false for a comment or doctype.
	Opens, Closes bool
	// IsEmpty is set for a tag that closes itself, which only svg, math and XML can have.
	IsEmpty bool
	// StartsRaw is set if the text that follows holds no markup, as in a script.
	StartsRaw bool
}

// Scanner walks a document. Between calls, more may be appended to that.
type Scanner struct {
	Document []byte
	XML      bool
	// At is where the search goes on. When Next has failed, it is where the last text ends.
	At int
	// Raw is the open element if its text holds no markup, and otherwise 0.
	Raw atom.Atom
	// foreign counts the open svg and math elements.
	foreign int
	escape  escape
}

// escape is how far a script has gone into the comments in which old pages hide their code.
type escape uint8

const (
	unescaped escape = iota
	inComment
	// inQuotedScript follows a "<script" in such a comment. The next "</script" ends only that.
	inQuotedScript
)

// Tags yields the tags and comments of a whole document, each with its text.
func Tags(document []byte) iter.Seq2[Tag, []byte] {
	return func(yield func(Tag, []byte) bool) {
		var tag Tag
		for s := (Scanner{Document: document}); s.Next(&tag); {
			if !yield(tag, document[tag.Start:tag.End]) {
				return
			}
		}
	}
}

// Next finds the next tag, and reports false if the document ends before one does.
func (s *Scanner) Next(tag *Tag) bool {
	if s.Raw != 0 && !s.findCloser() {
		return false
	}
	for ; s.findBracket(); s.At++ {
		rest := s.Document[s.At:]
		var length int
		*tag = Tag{Start: s.At}
		switch {
		case len(rest) < len("<a>"):
			return false
		case isLetter(rest[1]), rest[1] == '/' && isLetter(rest[2]):
			tag.Opens, tag.Closes = rest[1] != '/', rest[1] == '/'
			tag.Name, length = nameOf(rest)
			length = tagLength(rest, length)
		case rest[1] == '!', rest[1] == '?', rest[1] == '/':
			length = s.commentLength(rest)
		default:
			continue
		}
		if length > 0 {
			s.pass(tag, rest[:length])
		}
		return length > 0
	}
	return false
}

func (s *Scanner) pass(tag *Tag, text []byte) {
	s.At += len(text)
	s.Raw, s.escape = 0, unescaped
	isForeign := tag.Name == atom.Svg || tag.Name == atom.Math
	tag.End = s.At
	tag.IsEmpty = (isForeign || s.isInXML()) && tag.Opens && closesItself(text)
	switch {
	case tag.IsEmpty:
	case isForeign && tag.Opens:
		s.foreign++
	case isForeign && s.foreign > 0:
		s.foreign--
	case tag.Opens && hasRawText(tag.Name):
		tag.StartsRaw = true
		s.Raw = tag.Name
	}
}

func (s *Scanner) isInXML() bool { return s.XML || s.foreign > 0 }

// findBracket moves to the next "<", or else to the end.
func (s *Scanner) findBracket() bool {
	if s.At < len(s.Document) && s.Document[s.At] == '<' {
		return true // most tags follow another at once
	}
	return s.advance(bytes.IndexByte(s.Document[s.At:], '<'))
}

// findMark moves to where raw text may end or change its escape.
func (s *Scanner) findMark() bool {
	if s.escape == unescaped {
		return s.findBracket()
	}
	return s.advance(bytes.IndexAny(s.Document[s.At:], "<-"))
}

// advance moves by the result of a search, or to the end if that found nothing.
func (s *Scanner) advance(ahead int) bool {
	s.At += ahead
	if ahead < 0 {
		s.At = len(s.Document)
	}
	return ahead >= 0
}

// findCloser moves through raw text, and reports whether it has come to the closing tag.
func (s *Scanner) findCloser() bool {
	closerLength := len("</>") + len(s.Raw.String())
	for ; s.findMark() && s.At+closerLength <= len(s.Document); s.At++ {
		rest := s.Document[s.At:][:closerLength]
		name, _ := nameOf(rest)
		namesElement := rest[0] == '<' && name == s.Raw && name != atom.Plaintext
		isCloser := namesElement && rest[1] == '/'
		switch {
		case isCloser && s.escape != inQuotedScript:
			return true
		case s.Raw != atom.Script:
		case isCloser, s.escape == unescaped && bytes.HasPrefix(rest, []byte("<!--")):
			s.escape = inComment
		case namesElement && s.escape == inComment:
			s.escape = inQuotedScript
		case bytes.HasPrefix(rest, []byte("-->")):
			s.escape = unescaped
		}
	}
	return false
}

// The lengths below are 0 for something that does not end.

// tagLength trusts the first ">" unless the last quote of either kind before it could open a value.
func tagLength(text []byte, nameEnd int) int {
	if nameEnd < len(text) && text[nameEnd] == '>' {
		return nameEnd + 1
	}
	tag := text[:bytes.IndexByte(text, '>')+1]
	if len(tag) == 0 || !opensValue(tag, '"') && !opensValue(tag, '\'') {
		return len(tag)
	}
	attributes := Attributes(text)
	for attributes.Next() {
	}
	if attributes.at == len(text) {
		return 0
	}
	return attributes.at + 1
}

func opensValue(tag []byte, quote byte) bool {
	if tag[len(tag)-2] != quote && bytes.IndexByte(tag, quote) < 0 { // much quicker than searching backwards
		return false
	}
	at := bytes.LastIndexByte(tag, quote) - 1
	for at >= 0 && tag[at] <= ' ' {
		at--
	}
	return at >= 0 && tag[at] == '='
}

func (s *Scanner) commentLength(text []byte) int {
	isComment := bytes.HasPrefix(text, []byte("<!--"))
	isData := s.isInXML() && bytes.HasPrefix(text, []byte("<![CDATA["))
	for end := 0; ; {
		ahead := bytes.IndexByte(text[end:], '>')
		if ahead < 0 {
			return 0
		}
		end += ahead + 1
		switch comment := text[:end]; {
		case isComment && (bytes.HasSuffix(comment, []byte("-->")) || bytes.HasSuffix(comment[len("<!--"):], []byte("--!>"))),
			isData && bytes.HasSuffix(comment, []byte("]]>")),
			!isComment && !isData:
			return end
		}
	}
}
