package splice

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// EndsInMarkup reports whether an element appended to a document would be
// read as one, and not as part of an unclosed comment, tag, script or the like.
func EndsInMarkup(document []byte) bool {
	// ISO-2022-JP reads ASCII bytes as other characters until it is shifted back.
	if shift := bytes.LastIndex(document, []byte("\x1b")); shift >= 0 && shift+1 < len(document) &&
		strings.IndexByte("$(", document[shift+1]) >= 0 && !bytes.HasPrefix(document[shift:], []byte("\x1b(B")) {
		return false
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
	if !bytes.HasSuffix(bytes.TrimRight(document, spaces), []byte(">")) || mayEndInValue(document, '"') || mayEndInValue(document, '\'') {
		return false
	}
	var open [len(enclosing)]bool
	// commentEnd is how much of the document is left at the end of the latest comment.
	commentEnd := len(document)
	for rest := document; ; {
		at := bytes.IndexByte(rest, '<')
		if at < 0 {
			return open == [len(enclosing)]bool{}
		}
		rest = rest[at+1:]
		name, closes := bytes.CutPrefix(rest, []byte("/"))
		if len(name) < 3 {
			continue
		}
		switch name[0] | 0x20 {
		case '!':
			if bytes.HasPrefix(rest, []byte("![CDATA[")) && !bytes.Contains(rest, []byte("]]>")) {
				return false
			}
			if bytes.HasPrefix(rest, []byte("!--")) && len(rest) <= commentEnd+len("!--") {
				length := bytes.Index(rest[len("!--"):], []byte("-->"))
				if length < 0 {
					return false
				}
				commentEnd = len(rest) - len("!--") - length
			}
		case 'p', 't', 's', 'x', 'i', 'n':
			if startsWithName(name, "plaintext") || startsWithName(name, "template") {
				return false
			}
			for i, element := range enclosing {
				if startsWithName(name, element) {
					// After "<!--<script>" inside a script, "</script>" does not end it.
					if !closes && open[i] && len(rest) > commentEnd {
						return false
					}
					open[i] = !closes
				}
			}
		}
	}
}

// mayEndInValue reports whether the last quote of a kind could be one that opens an attribute's value.
func mayEndInValue(document []byte, quote byte) bool {
	last := bytes.LastIndexByte(document, quote)
	return last >= 0 && bytes.HasSuffix(bytes.TrimRight(document[:last], spaces), []byte("="))
}

func startsWithName(text []byte, name string) bool {
	return len(text) > len(name) && text[1]|0x20 == name[1] && strings.IndexByte(spaces+"/>", text[len(name)]) >= 0 &&
		bytes.EqualFold(text[:len(name)], []byte(name))
}
