// Package splice adds our script elements to an HTML stream and maps the
// addresses in it. Every other byte is passed on as it came, in any
// ASCII-compatible charset, and the result does not depend on how the input was cut.
package splice

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/synth/page/skim"
)

const (
	utf8BOM = "\xef\xbb\xbf"
	// charsetWindow is how far browsers look for a charset declaration before they parse.
	charsetWindow = 1024
	// charsetMargin leaves more than the boot tag's length of that window.
	charsetMargin = charsetWindow - 256
)

// Likeness says how much the start of a body looks like a document.
type Likeness int

// The degrees, least like a document first.
const (
	// Data has no markup, or is JSON.
	Data Likeness = iota
	// Fragment starts with an element that only makes sense inside another, or that wraps a script's data.
	Fragment
	// Markup starts with any other element or with text: a careless page, or a part of one.
	Markup
	// Headless starts with title, meta, base or body.
	Headless
	// Document starts with a doctype, html, head or frameset.
	Document
)

// Head is what the start of a body says about the page.
type Head struct {
	Likeness Likeness
	// Text is set if the body starts with text rather than a tag.
	Text bool
	// Complete is set if no later byte can change the other fields.
	Complete bool
	// AMP is set for a page that any script of ours would make invalid.
	AMP bool
	// Policies are the contents of the Content-Security-Policy meta elements.
	Policies []string
	// CharsetEnd is where the charset declaration ends if browsers would find it there, or else 0.
	CharsetEnd int
	// BaseBeforeCharset is set if a base element comes before CharsetEnd.
	BaseBeforeCharset bool

	wantsCharset, hasEnded bool
}

// BootNotBefore is the offset that the boot script must follow, lest it push the charset declaration out of sight.
func (h Head) BootNotBefore() int {
	if h.CharsetEnd > charsetMargin {
		return h.CharsetEnd
	}
	return 0
}

// Inspect reads the start of a body, which is all of it if final. It looks for
// a charset declaration only if the response's header has none.
func Inspect(start []byte, final, declaresCharset bool) Head {
	body, hasBOM := bytes.CutPrefix(start, []byte(utf8BOM))
	if addrmap.LooksLikeJSON(body) {
		return Head{Complete: true}
	}
	if !final && len(start) <= len(utf8BOM) && strings.HasPrefix(utf8BOM, string(start)) {
		return Head{}
	}
	head := Head{wantsCharset: !declaresCharset && !hasBOM}
	tags := skim.Scanner{Document: start, At: len(start) - len(body)}
	for !head.hasEnded || head.wantsCharset && tags.At < charsetWindow {
		var tag skim.Tag
		textStart, isRaw := tags.At, tags.Raw != 0
		found := tags.Next(&tag)
		if !found {
			tag.Start = tags.At
		}
		if !isRaw && !isBlank(start[textStart:tag.Start]) {
			head.Text = head.Text || head.Likeness == Data
			head.hasEnded = head.Likeness != Data
		}
		if !found {
			head.Complete = final || head.hasEnded && !head.wantsCharset
			return head
		}
		head.readTag(tag, start[tag.Start:tag.End])
	}
	head.Complete = true
	return head
}

func (h *Head) readTag(tag skim.Tag, raw []byte) {
	if h.Likeness == Data {
		h.Likeness = likenessOf(tag, raw, h.Text)
	}
	switch {
	case !tag.Opens:
	case tag.Name == atom.Html:
		h.AMP = h.AMP || skim.Attribute(raw, "amp") != nil || skim.Attribute(raw, "\u26a1") != nil
	case tag.Name == atom.Base:
		h.BaseBeforeCharset = h.BaseBeforeCharset || h.wantsCharset
	case isPolicy(tag, raw) && !h.hasEnded:
		h.Policies = append(h.Policies, attribute(raw, "content"))
	case tag.Name == atom.Meta && h.wantsCharset && tag.End <= charsetWindow && isCharset(raw):
		h.CharsetEnd, h.wantsCharset = tag.End, false
	}
	h.hasEnded = h.hasEnded || startsBody(tag)
}

func likenessOf(tag skim.Tag, raw []byte, afterText bool) Likeness {
	isDoctype := bytes.EqualFold(raw[:min(len(raw), len("<!doctype"))], []byte("<!doctype"))
	switch {
	case !isDoctype && !tag.Opens:
		return Data
	case afterText:
		return Markup
	case isDoctype:
		return Document
	}
	switch tag.Name {
	case atom.Html, atom.Head, atom.Frameset:
		return Document
	case atom.Title, atom.Meta, atom.Base, atom.Body:
		return Headless
	case atom.Tr, atom.Td, atom.Th, atom.Tbody, atom.Thead, atom.Tfoot, atom.Li, atom.Option, atom.Optgroup, atom.Textarea:
		return Fragment
	}
	return Markup
}

// startsBody is false for a meta element after </head>, which still joins the head.
func startsBody(tag skim.Tag) bool {
	switch tag.Name {
	case atom.Html, atom.Head, atom.Title, atom.Meta, atom.Base, atom.Link, atom.Style, atom.Script,
		atom.Noscript, atom.Noframes, atom.Basefont, atom.Bgsound:
		return false
	}
	return tag.Opens
}

func isPolicy(tag skim.Tag, raw []byte) bool {
	return tag.Opens && tag.Name == atom.Meta && strings.EqualFold(attribute(raw, "http-equiv"), "content-security-policy")
}

func isCharset(meta []byte) bool {
	return attribute(meta, "charset") != "" || strings.EqualFold(attribute(meta, "http-equiv"), "content-type")
}

// attribute returns the decoded value of a tag's attribute.
func attribute(tag []byte, name string) string {
	return html.UnescapeString(string(skim.Attribute(tag, name)))
}

func isBlank(text []byte) bool { return len(bytes.TrimLeft(text, skim.Spaces)) == 0 }
