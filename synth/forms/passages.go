package forms

import (
	"strings"

	"golang.org/x/net/html"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

// passages is a page's text in reading order.
type passages struct {
	page    *page.Page
	words   []string
	sources []source
	// heading is the last one read, and isApart is set after whatever parts a caption from what follows.
	heading *page.Element
	isApart bool

	labels    map[*page.Element]string
	isSecret  map[string]bool
	linkedIDs map[string]bool
}

// source is where a passage stands.
type source struct {
	element, heading *page.Element
	// node is nil for a field's value, an attribute, and the words of a link or button.
	node *html.Node
	// isApart is set if the passage before cannot be this one's caption.
	isApart bool
}

func readPassages(p *page.Page) *passages {
	text := &passages{page: p, labels: map[*page.Element]string{}, isSecret: map[string]bool{}}
	text.words = make([]string, 0, len(p.Elements)/2)
	text.sources = make([]source, 0, len(p.Elements)/2)
	text.read(p.Elements[0], false)
	return text
}

func (t *passages) add(words string, e *page.Element, node *html.Node) {
	words = strings.TrimSpace(words)
	if words == "" || words == ":" || words == "：" {
		return
	}
	if last := len(t.words) - 1; node != nil && last >= 0 && t.continues(last, words, e) {
		if e.Is(page.Spaced) || node.Data[0] == ' ' {
			words = " " + words
		}
		t.words[last] += words
		t.sources[last].node = nil
		return
	}
	t.words = append(t.words, words)
	t.sources = append(t.sources, source{element: e, heading: t.heading, node: node, isApart: t.isApart})
	t.isApart = node == nil
}

// continues reports the next group of a key that is printed as a row of like elements.
func (t *passages) continues(last int, words string, e *page.Element) bool {
	const largestGroup, longestKey = 8, 200
	before := t.sources[last].element
	if len(words) > largestGroup || len(t.words[last]) > longestKey || e.Is(page.Block) {
		return false
	}
	isTwin := before != e && before.Parent == e.Parent && before.Tag == e.Tag
	if !isTwin || before.Node.FirstChild == nil || before.Attr("class") != e.Attr("class") {
		return false
	}
	group := strings.TrimSpace(before.Node.FirstChild.Data)
	return len(group) == len(words) && (t.sources[last].node == nil || secrets.ClassifyCaption(group) == "")
}

func (t *passages) read(e *page.Element, inAction bool) {
	if e.Visibility > page.VisuallyHidden {
		return
	}
	// A site's menus talk of passwords on every page.
	if e.Role == "link" && e.Closest(isNavigation) != nil {
		t.isApart = true
		return
	}
	if e.Role == "heading" || e.Tag == "legend" || e.Tag == "caption" {
		t.heading = e
	}
	isItem := e.Tag == "tr" || e.Tag == "li"
	t.isApart = t.isApart || isItem || e.Tag == "hr" || e.Role == "heading"
	t.readAttributes(e)
	if e.IsControl() || e.HoldsNoText() {
		t.readValue(e)
		return
	}
	inAction = inAction || e.Role != "" && e.IsAction()
	next := e.Index() + 1
	for node := e.Node.FirstChild; node != nil; node = node.NextSibling {
		switch {
		case node.Type == html.ElementNode:
			child := t.page.Elements[next]
			next += len(child.Subtree())
			t.read(child, inAction)
		case node.Type == html.TextNode && inAction:
			t.add(node.Data, e, nil)
		case node.Type == html.TextNode:
			t.add(node.Data, e, node)
		}
	}
	t.isApart = t.isApart || isItem || e.Tag == "td" && e.Node.FirstChild == nil
}

func isNavigation(e *page.Element) bool { return e.Role == "navigation" }

// readAttributes reads the words that stand for an element.
func (t *passages) readAttributes(e *page.Element) {
	for _, attr := range e.Node.Attr {
		switch attr.Key {
		case "alt", "title", "aria-label", "placeholder":
			if e.IsControl() || len(attr.Val) >= 16 {
				t.add(attr.Val, e, nil)
			}
		}
	}
}

func (t *passages) readValue(e *page.Element) {
	t.isApart = true
	switch {
	case e.Is(page.AgentSet): // the agent knows it, and the person must see it
	case e.Is(page.InWidget) && !e.IsControl():
		t.add(e.RawText(), e, nil)
	case e.Role == "textbox" && e.Type() != "password", e.Is(page.Editable):
		t.add(e.Value(), e, nil)
	}
}
