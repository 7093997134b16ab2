package splice

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const escape = 0x1b

// EndsInMarkup reports whether an element appended to a document would be
// read as one, and not as part of an unclosed comment, tag, script or the like.
func EndsInMarkup(document []byte) bool {
	// ISO-2022-JP reads ASCII bytes as other characters until it is shifted back.
	if bytes.IndexByte(document, escape) >= 0 {
		shift := string(document[bytes.LastIndexByte(document, escape)+1:])
		if strings.HasPrefix(shift, "$") || strings.HasPrefix(shift, "(I") || strings.HasPrefix(shift, "(J") {
			return false
		}
	}
	return plainlyClosed(document) || tokenizesAsClosed(document)
}

func tokenizesAsClosed(document []byte) bool {
	tokens := newTokens(io.MultiReader(bytes.NewReader(document), strings.NewReader(manifestStart)), false)
	templates := 0
	for offset := 0; ; {
		t := tokens.next()
		if t.kind == html.ErrorToken || offset >= len(document) {
			return offset == len(document) && t.opens(atom.Script) && templates == 0
		}
		offset += len(t.raw)
		if t.opens(atom.Template) {
			templates++
		} else if t.name == atom.Template && templates > 0 {
			templates--
		}
	}
}

// enclosing are the elements that would swallow what follows them if left open.
var enclosing = [...]string{"script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes", "noscript"}

// plainlyClosed spares most documents the tokenizer. Whatever a document ends
// inside has an opener that no closer follows, so it is enough that every byte
// sequence that looks like an opener has one, wherever it stands. False means only doubt.
func plainlyClosed(document []byte) bool {
	if !bytes.HasSuffix(bytes.TrimRight(document, spaces), []byte(">")) || mayEndInValue(document) {
		return false
	}
	var s openers
	for at := 0; ; {
		next := bytes.IndexByte(document[at:], '<')
		if next < 0 {
			return s.open == [len(enclosing)]bool{}
		}
		if at += next + 1; at < len(document) && !s.see(document, at) {
			return false
		}
	}
}

type openers struct {
	open [len(enclosing)]bool
	// commentEnd and dataEnd are where the closers of the latest comment and CDATA section stand.
	commentEnd, dataEnd int
}

// see takes in what follows a "<", and reports false if that raises a doubt.
func (s *openers) see(document []byte, at int) bool {
	name, closes := bytes.CutPrefix(document[at:], []byte("/"))
	if bytes.HasPrefix(name, []byte("!")) {
		return isClosed(document, at, "!--", "-->", &s.commentEnd) && isClosed(document, at, "![CDATA[", "]]>", &s.dataEnd)
	}
	if len(name) < 3 || strings.IndexByte("stxinp", name[0]|0x20) < 0 {
		return true
	}
	for i, element := range enclosing {
		if !startsWithName(name, element) {
			continue
		}
		// A closer inside the tag itself closes nothing, and nor does one after "<!--<script>" in a script.
		tag, _, _ := bytes.Cut(name, []byte(">"))
		doubtful := bytes.IndexByte(tag, '<') >= 0 || mayEndInValue(tag) || !closes && s.open[i] && at < s.commentEnd
		s.open[i] = !closes
		return !doubtful
	}
	return !startsWithName(name, "plaintext") && !startsWithName(name, "template")
}

// isClosed is false if opener stands at the given place with no closer after it. It searches only past the latest closer.
func isClosed(document []byte, at int, opener, closer string, closerAt *int) bool {
	if inside := at + len(opener); bytes.HasPrefix(document[at:], []byte(opener)) && inside > *closerAt {
		length := bytes.Index(document[inside:], []byte(closer))
		*closerAt = inside + length
		return length >= 0
	}
	return true
}

// mayEndInValue reports whether the last quote of either kind could be one that opens an attribute's value.
func mayEndInValue(text []byte) bool {
	for _, quote := range []byte(`"'`) {
		if last := bytes.LastIndexByte(text, quote); last >= 0 && bytes.HasSuffix(bytes.TrimRight(text[:last], spaces), []byte("=")) {
			return true
		}
	}
	return false
}

func startsWithName(text []byte, name string) bool {
	return len(text) > len(name) && text[1]|0x20 == name[1] && strings.IndexByte(spaces+"/>", text[len(name)]) >= 0 &&
		bytes.EqualFold(text[:len(name)], []byte(name))
}
