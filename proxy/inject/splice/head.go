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
	"webmcpd/proxy/inject/skim"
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
	var head Head
	body, hasBOM := bytes.CutPrefix(start, []byte(utf8BOM))
	if addrmap.LooksLikeJSON(body) {
		return Head{Complete: true}
	}
	if !final && strings.HasPrefix(utf8BOM, string(start[:min(len(start), len(utf8BOM)+1)])) {
		return head
	}
	wantCharset := !declaresCharset && !hasBOM
	var sawBase, pastHead bool
	feed := &skim.Feed{Text: start, At: len(start) - len(body)}
	tokens := newTokens(feed, false)
	defer tokens.release()
	for offset := feed.At; !pastHead || wantCharset && offset < charsetWindow; {
		if head.Likeness != Data && !pastHead && tokens.maySkip() {
			feed.At = pastResources(start, offset, wantCharset)
			offset = feed.At
		}
		t := tokens.next()
		if t.kind == html.ErrorToken {
			head.Complete = final
			return head
		}
		offset += len(t.raw)
		if head.Likeness == Data {
			head.Likeness = t.likeness(head.Text)
			head.Text = head.Text || t.isContent() && !isBlank(bytes.TrimRight(t.raw, "</"))
		}
		switch {
		case t.opens(atom.Html):
			head.AMP = head.AMP || tokens.attributes().amp
		case t.opens(atom.Base):
			sawBase = true
		case t.opens(atom.Meta):
			attributes := tokens.attributes()
			if attributes.isPolicy() && !pastHead {
				head.Policies = append(head.Policies, attributes.content)
			}
			if wantCharset && attributes.isCharset() && offset <= charsetWindow {
				head.CharsetEnd, head.BaseBeforeCharset, wantCharset = offset, sawBase, false
			}
		}
		pastHead = pastHead || head.Likeness != Data && t.endsHead()
	}
	head.Complete = true
	return head
}

// pastResources skips the scripts, styles, links and descriptions that make up most of a head, and say nothing about it.
func pastResources(start []byte, at int, wantCharset bool) int {
	var tag skim.Tag
	for tags := skim.From(start, at); tags.Next(&tag) && isBlank(start[at:tag.Start]); at = tag.Past {
		isPlainMeta := tag.Name == atom.Meta && !wantCharset && !mayHaveEquiv(start[tag.Start:tag.End])
		if tag.Name != atom.Script && tag.Name != atom.Style && tag.Name != atom.Link && tag.Name != atom.Title && !isPlainMeta {
			break
		}
	}
	return at
}

func mayHaveEquiv(meta []byte) bool {
	const name = "-equiv"
	for at := range len(meta) - len(name) {
		if meta[at] == '-' && bytes.EqualFold(meta[at:at+len(name)], []byte(name)) {
			return true
		}
	}
	return false
}

func (t token) likeness(afterText bool) Likeness {
	if t.kind != html.DoctypeToken && !t.isStartTag() {
		return Data
	}
	if afterText {
		return Markup
	}
	if t.kind == html.DoctypeToken {
		return Document
	}
	switch t.name {
	case atom.Html, atom.Head, atom.Frameset:
		return Document
	case atom.Title, atom.Meta, atom.Base, atom.Body:
		return Headless
	case atom.Tr, atom.Td, atom.Th, atom.Tbody, atom.Thead, atom.Tfoot, atom.Li, atom.Option, atom.Optgroup, atom.Textarea:
		return Fragment
	}
	return Markup
}

// endsHead reports whether the token starts the body. A meta element after </head> still joins the head.
func (t token) endsHead() bool {
	if !t.isStartTag() {
		return t.isContent()
	}
	switch t.name {
	case atom.Html, atom.Head, atom.Title, atom.Meta, atom.Base, atom.Link, atom.Style, atom.Script,
		atom.Noscript, atom.Noframes, atom.Basefont, atom.Bgsound:
		return false
	}
	return true
}
