package targets

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/synth/display/values"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// facts say what the site shows in an element or anywhere inside it.
type facts uint16

const (
	// shown counts what the visitor has hidden, so that it can be found and shown again.
	shown facts = 1 << iota
	hasText
	hasDigit
	hasPrice
	hasLink
	hasHeading
	hasImage
	hasButton
	hasEntry
	hasStruck

	hasContent = hasText | hasImage | hasButton | hasEntry
)

// longestPrice tells a price with its label from a sentence that mentions money.
const longestPrice = 48

func (p *Page) has(e *page.Element, any facts) bool { return p.facts[e.Index()]&any != 0 }

func (p *Page) gatherFacts() {
	elements := p.source.Elements
	p.facts, p.main = make([]facts, len(elements)), reading.Main(p.source)
	underMark := make([]bool, len(elements))
	for i, e := range elements {
		// What is in an editor is a value, and a frame is a page of its own.
		if e.Parent != nil && (!p.has(e.Parent, shown) || e.Parent.HoldsNoText() || e.Parent.Role == "frame") {
			continue
		}
		underMark[i] = isMarked(e) || e.Parent != nil && underMark[e.Parent.Index()]
		isHiddenByUs := underMark[i] && e.Visibility != page.Withheld && (isMarked(e) || !e.Is(page.DisplayNone|page.Offscreen))
		if e.Visibility == page.Visible || isHiddenByUs {
			p.facts[i] = shown
		}
	}
	for i, e := range slices.Backward(elements) {
		if p.has(e, shown) {
			p.facts[i] |= p.ownFacts(e)
			if e.Parent != nil {
				p.facts[e.Parent.Index()] |= p.facts[i]
			}
		}
	}
}

// ownFacts is called once the facts of e's children are in.
func (p *Page) ownFacts(e *page.Element) (own facts) {
	switch {
	case e.Tag == "img" || e.Tag == "svg" || e.Tag == "video":
		return hasImage
	case e.Role == "button" || e.IsSubmitter():
		own = hasButton
	case e.IsControl() && e.Type() != "hidden":
		return hasEntry
	case e.HoldsNoText():
		return 0
	}
	for text, child := range e.Content() {
		if child != nil || !strings.ContainsFunc(text, isSign) {
			continue
		}
		own |= hasText
		if strings.ContainsFunc(text, unicode.IsDigit) {
			own |= hasDigit
			if isPrice(page.Squeeze(text)) {
				own |= hasPrice
			}
		}
	}
	all := own | p.facts[e.Index()]
	// The currency sign may have an element of its own.
	isSmallGroup := e.Size() > 1 && e.Size() < 7 && e.Tag != "tr"
	if all&(hasDigit|hasPrice) == hasDigit && isSmallGroup && isPrice(p.text(e)) {
		own |= hasPrice
	}
	if all&hasText != 0 && e.IsLink() {
		own |= hasLink
	}
	if all&hasText != 0 && e.Role == "heading" {
		own |= hasHeading
	}
	if (own|all)&hasDigit != 0 && isStruck(e) {
		own |= hasStruck
	}
	return own
}

// isSign leaves out the bars and dots that only separate things.
func isSign(r rune) bool { return page.IsAlphanumeric(r) || unicode.In(r, unicode.So, unicode.Sc) }

func isPrice(text string) bool {
	return utf8.RuneCountInString(text) <= longestPrice && values.HasPrice(text)
}

func isStruck(e *page.Element) bool {
	return e.Is(page.Struck) || e.Tag == "s" || e.Tag == "strike" || e.Tag == "del"
}

// text returns the words that the site shows in e.
func (p *Page) text(e *page.Element) string {
	return e.TextWithout(func(d *page.Element) bool { return !p.has(d, shown) || d.Tag == "img" })
}

// looseText returns e's words that are in no child element.
func looseText(e *page.Element) string {
	var out strings.Builder
	for text := range e.Content() {
		out.WriteString(text + " ")
	}
	return page.Squeeze(out.String())
}

// find returns the first shown element inside e that passes the test, or nil.
func (p *Page) find(e *page.Element, test func(*page.Element) bool) *page.Element {
	return e.Find(func(d *page.Element) bool { return p.has(d, shown) && test(d) })
}

// outermost returns the shown elements inside root that pass the test and are inside no other that does.
func (p *Page) outermost(root *page.Element, test func(*page.Element) bool) (found []*page.Element) {
	for child := range root.Children() {
		if !p.has(child, shown) {
			continue
		}
		if test(child) {
			found = append(found, child)
		} else {
			found = append(found, p.outermost(child, test)...)
		}
	}
	return found
}

// isWrapped reports whether e's parent holds nothing else but, at most, a label of so many characters.
func (p *Page) isWrapped(e *page.Element, label int) bool {
	for sibling := range e.Parent.Children() {
		if sibling != e && p.has(sibling, hasContent) {
			return false
		}
	}
	text := looseText(e.Parent)
	return !strings.ContainsFunc(text, isSign) || utf8.RuneCountInString(text) <= label && !strings.ContainsFunc(text, unicode.IsDigit)
}

// withWrappers returns the outermost element below limit that holds only e and its label.
// It stops short of the parts of tables and lists, which their neighbours depend on.
func (p *Page) withWrappers(e, limit *page.Element, label int) *page.Element {
	isBoundary := func(d *page.Element) bool { return d == nil || d == limit || d == p.main || d.Tag == "body" }
	for !isBoundary(e.Parent) && !IsSlotted(e) && !IsSlotted(e.Parent) && p.isWrapped(e, label) {
		e = e.Parent
	}
	return e
}

// IsSlotted reports whether e can stand only in its own kind of parent, as a cell does in a row.
func IsSlotted(e *page.Element) bool {
	return slices.Contains([]string{"td", "th", "tr", "tbody", "thead", "tfoot", "li", "dt", "dd", "caption", "legend", "summary"}, e.Tag)
}

// Branches returns the siblings that hold a and b and nothing else, or nil if there are none.
func (p *Page) Branches(a, b *page.Element) (ofA, ofB *page.Element) {
	fork := CommonAncestor(a, b)
	climb := func(e *page.Element) *page.Element {
		for ; e.Parent != fork; e = e.Parent {
			if e == fork || !p.isWrapped(e, 0) {
				return nil
			}
		}
		return e
	}
	ofA, ofB = climb(a), climb(b)
	if ofA == nil || ofB == nil {
		return nil, nil
	}
	return ofA, ofB
}
