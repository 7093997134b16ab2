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
