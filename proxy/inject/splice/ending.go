package splice

import (
	"regexp"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"
)

// shiftedOut finds the escape after which ISO-2022-JP reads ASCII bytes as other characters, if none shifts back.
var shiftedOut = regexp.MustCompile(`\x1b(?:\$|\([IJ])[^\x1b]*$`)

// EndsInMarkup reports whether an element appended to a document would be
// read as one, and not as part of an unclosed comment, tag, script or the like.
func EndsInMarkup(document []byte) bool {
	var tag skim.Tag
	tags, templates := skim.Scanner{Document: document}, 0
	for tags.Next(&tag) {
		if tag.Name == atom.Template && tag.Opens {
			templates++
		} else if tag.Name == atom.Template && templates > 0 {
			templates--
		}
	}
	return tags.At == len(document) && tags.Raw == 0 && templates == 0 && !shiftedOut.Match(document)
}
