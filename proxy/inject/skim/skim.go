// Package skim finds where the tags of ordinary HTML begin and end, by searching
// for their brackets. It reads no attribute and no text: callers use it to choose
// the few parts of a page that the tokenizer must see. Wherever a bracket could
// mislead, the tokenizer does the measuring too.
package skim

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Spaces are the bytes that HTML counts as white space.
const Spaces = " \t\r\n\f"

// Tag is the place of a tag, comment or doctype in a document.
type Tag struct {
	Start, End int
	// Past is End or, for an element whose text holds no markup, the end of its closing tag.
	Past int
	// Name is 0 for an element that HTML does not define, and for what is no element.
	Name atom.Atom
	// Opens and Closes are both false for a comment or doctype.
	Opens, Closes bool
}

// Scanner walks a document from a place between tags.
type Scanner struct {
	document []byte
	// At is where the search goes on. When Next has failed, it is where the document's last text ends.
	At int
	// Foreign counts the open svg and math elements.
	Foreign int
	// apostrophe is the place of the next one, or 0 before it is known. Few tags have any.
	apostrophe int
	// tokens is made when first needed, and reads from feed.
	tokens *html.Tokenizer
	feed   *Feed
}

// From returns a Scanner that starts at the given offset.
func From(document []byte, at int) Scanner { return Scanner{document: document, At: at} }

// Next finds the next tag, and reports false if the document ends before one is Past.
// It also gives up at the markup that svg and math read differently: CDATA, and the like of <svg/> and <style/>.
func (s *Scanner) Next(tag *Tag) bool {
	for ; ; s.At++ {
		if !s.findBracket() {
			return false
		}
		var length int
		rest := s.document[s.At:]
		switch *tag = (Tag{Start: s.At}); {
		case len(rest) < len("<a>"):
			return false
		case isLetter(rest[1]), rest[1] == '/' && isLetter(rest[2]):
			tag.Opens, tag.Closes = rest[1] != '/', rest[1] == '/'
			if tag.Name, length = nameOf(rest); length == len(rest) || rest[length] != '>' {
				length = s.tagLength(rest)
			} else {
				length++
			}
		case s.Foreign > 0 && rest[1] == '!' && rest[2] == '[':
			return false
		case rest[1] == '!' || rest[1] == '?' || rest[1] == '/':
			length = s.commentLength(rest)
		default:
			continue
		}
		return length > 0 && s.pass(tag, rest, length)
	}
}

func (s *Scanner) pass(tag *Tag, rest []byte, length int) bool {
	tag.End = s.At + length
	switch isEmpty := rest[length-2] == '/'; {
	case tag.Name == atom.Svg || tag.Name == atom.Math:
		if isEmpty {
			return false // the slash may end a value instead
		}
		if tag.Opens {
			s.Foreign++
		} else if s.Foreign > 0 {
			s.Foreign--
		}
	case tag.Opens && HasRawText(tag.Name):
		if isEmpty && s.Foreign > 0 {
			return false
		}
		length = s.rawLength(rest, length, tag.Name)
	}
	s.At += length
	tag.Past = s.At
	return length > 0
}

func (s *Scanner) findBracket() bool {
	if s.At < len(s.document) && s.document[s.At] == '<' {
		return true
	}
	ahead := bytes.IndexByte(s.document[s.At:], '<')
	if s.At += ahead; ahead < 0 {
		s.At = len(s.document)
	}
	return ahead >= 0
}

// The lengths below are 0 for something that does not end.

// tagLength trusts the first ">" unless the last quote of either kind before it could open a value.
func (s *Scanner) tagLength(text []byte) int {
	tag := text[:bytes.IndexByte(text, '>')+1]
	if s.apostrophe <= s.At {
		if s.apostrophe = s.At + bytes.IndexByte(text, '\''); s.apostrophe < s.At {
			s.apostrophe = len(s.document)
		}
	}
	if opensValue(tag, '"') || s.apostrophe < s.At+len(tag) && opensValue(tag, '\'') {
		return s.measure(text, false)
	}
	return len(tag)
}

func opensValue(tag []byte, quote byte) bool {
	if len(tag) < 2 || tag[len(tag)-2] != quote && bytes.IndexByte(tag, quote) < 0 { // much quicker than searching backwards
		return false
	}
	at := bytes.LastIndexByte(tag, quote) - 1
	for at >= 0 && tag[at] <= ' ' {
		at--
	}
	return at >= 0 && tag[at] == '='
}

func (s *Scanner) commentLength(text []byte) int {
	end := bytes.IndexByte(text, '>') + 1
	if !bytes.HasPrefix(text, []byte("<!--")) || bytes.HasSuffix(text[:end], []byte("-->")) {
		return end
	}
	if end = bytes.Index(text, []byte("-->")); end >= 0 && !bytes.Contains(text[:end], []byte("--!>")) {
		return end + len("-->")
	}
	return s.measure(text, false)
}

func (s *Scanner) rawLength(text []byte, textStart int, element atom.Atom) int {
	name := element.String()
	for at := textStart; element != atom.Plaintext; at++ {
		ahead := bytes.IndexByte(text[at:], '<')
		if ahead < 0 {
			break
		}
		at += ahead
		closer := text[at:min(len(text), at+len("</>")+len(name))]
		switch {
		case element == atom.Script && bytes.HasPrefix(closer, []byte("<!--")):
			return s.measure(text, true)
		case len(closer) < len("</>")+len(name) || closer[1] != '/' || !strings.EqualFold(string(closer[2:len(closer)-1]), name):
		case closer[len(closer)-1] == '>':
			return at + len(closer)
		default:
			return s.measure(text, true)
		}
	}
	return 0
}

// measure has the tokenizer read the first token, or all up to the first closing tag.
func (s *Scanner) measure(text []byte, toCloser bool) int {
	if s.tokens == nil {
		s.feed = new(Feed)
		s.tokens = html.NewTokenizer(s.feed)
	}
	tokens := s.tokens
	*s.feed = Feed{Text: text}
	tokens.NextIsNotRawText()
	for length := 0; ; {
		kind := tokens.Next()
		if length += len(tokens.Raw()); tokens.Err() != nil || kind == html.CommentToken && length == len(text) {
			return 0 // a comment that ends with the text may only have been cut off
		}
		if !toCloser || kind == html.EndTagToken {
			return length
		}
	}
}

// Feed gives a tokenizer its text one bracket at a time, so that after a tag it has read nothing ahead.
type Feed struct {
	Text []byte
	// At is the next byte to give. It may be moved whenever the tokenizer has nothing buffered.
	At int
}

func (f *Feed) Read(p []byte) (int, error) {
	if f.At == len(f.Text) {
		return 0, io.EOF
	}
	n := CopyTag(p, f.Text[f.At:])
	f.At += n
	return n, nil
}

// CopyTag copies src to dst as far as the first ">", and returns the length copied.
func CopyTag(dst, src []byte) int {
	src = src[:min(len(src), len(dst))]
	if end := bytes.IndexByte(src, '>'); end >= 0 {
		src = src[:end+1]
	}
	return copy(dst, src)
}
