package records

import (
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"webmcpd/policy"
	"webmcpd/synth/page"
)

// pageItems makes an item of each element that `each` matches, or else one of the whole page.
func pageItems(read *policy.Read, root *html.Node) []item {
	elements := []*html.Node{root}
	if read.Records.IsSet() {
		elements = cascadia.QueryAll(root, read.Records)
	}
	items := make([]item, len(elements))
	for i, element := range elements {
		items[i] = func(field *policy.Field) []any { return locate(element, field.Locator) }
	}
	return items
}

// locate looks inside the element and, failing that, at the element itself.
func locate(element *html.Node, locator policy.Locator) []any {
	var found []*html.Node
	if locator.Selector.IsSet() {
		found = cascadia.QueryAll(element, locator.Selector)
	}
	if len(found) == 0 && (!locator.Selector.IsSet() || locator.Selector.Match(element)) {
		found = []*html.Node{element}
	}
	var values []any
	for _, node := range found {
		if locator.Attribute == "" {
			values = append(values, textOf(node))
		} else if value, has := goquery.NewDocumentFromNode(node).Attr(locator.Attribute); has {
			values = append(values, value)
		}
	}
	return values
}

// baseOf returns the address that a page's links are relative to.
func baseOf(address *url.URL, root *html.Node) *url.URL {
	if root == nil {
		return address
	}
	return withBase(address, goquery.NewDocumentFromNode(root).FindMatcher(baseElement).AttrOr("href", ""))
}

var baseElement = goquery.Single("base[href]")

// textOf returns an element's text on one line, with a space wherever a block begins or ends.
func textOf(element *html.Node) string {
	var text strings.Builder
	writeText(&text, element)
	return page.Squeeze(text.String())
}

func writeText(text *strings.Builder, node *html.Node) {
	if node.Type == html.TextNode {
		text.WriteString(node.Data)
		return
	}
	gap := " "
	switch atom.Lookup([]byte(node.Data)) {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe:
		return
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Big, atom.Cite, atom.Code, atom.Data, atom.Em, atom.Font, atom.I,
		atom.Mark, atom.Q, atom.S, atom.Small, atom.Span, atom.Strong, atom.Time, atom.Tt, atom.U, atom.Wbr:
		gap = ""
	}
	text.WriteString(gap)
	for child := range node.ChildNodes() {
		writeText(text, child)
	}
	text.WriteString(gap)
}

// markupText returns the text of a piece of HTML, or nothing if it is too large to parse.
func markupText(markup string) string {
	if !strings.ContainsAny(markup, "<&") {
		return page.Squeeze(markup)
	}
	root, err := page.ParseTree([]byte(markup))
	if err != nil {
		return ""
	}
	return textOf(root)
}
