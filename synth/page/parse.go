package page

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

const maxHead = 64 << 10

var metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset[^>]*>`)

// Parse reads a document in any charset that browsers do. It runs no script and loads no stylesheet.
func Parse(body []byte, contentType string, address *url.URL) (*Page, error) {
	return ParseWithStyles(body, contentType, address, nil)
}

// ParseWithStyles is Parse with a source of the stylesheets that the page links to, which may be nil.
func ParseWithStyles(body []byte, contentType string, address *url.URL, load StyleLoader) (*Page, error) {
	// Browsers heed a declaration anywhere in the head, and the library reads only the first kilobyte.
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	if !certain {
		if at := metaCharset.FindIndex(body[:min(len(body), maxHead)]); at != nil && at[1] > 1024 {
			encoding, name, _ = charset.DetermineEncoding(body[at[0]:], contentType)
		}
	}
	text, err := encoding.NewDecoder().Bytes(body)
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", name, err)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	root, err := ParseTree(text)
	if err != nil {
		return nil, err
	}
	p := &Page{Root: root, URL: address, charset: name, base: address, refPrefix: refPrefixFor(address)}
	p.reserve(countElements(root))
	p.addChildren(root, nil)
	if title := p.Elements[0].Find(Tagged("title")); title != nil {
		p.Title = Squeeze(title.RawText())
	}
	if base := p.Elements[0].Find(func(e *Element) bool { return e.Tag == "base" && e.Has("href") }); base != nil {
		p.base = cmp.Or(ParseURL(address, base.Attr("href")), address)
	}
	p.applyStyles(load)
	p.assignForms(text)
	p.link()
	return p, nil
}

func countElements(root *html.Node) (count int) {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			count++
		}
	}
	return count
}

// refPrefixFor makes a ref from one address mean nothing at another.
func refPrefixFor(address *url.URL) string {
	sum := crc32.ChecksumIEEE([]byte(address.RequestURI()))
	return string([]rune{'a' + rune(sum%26), 'a' + rune(sum/26%26), 'a' + rune(sum/676%26)})
}

func (p *Page) addChildren(node *html.Node, parent *Element) {
	for child := range node.ChildNodes() {
		if child.Type == html.ElementNode {
			e := p.add(child, parent)
			e.Number = e.index + 1
			p.addChildren(child, e)
			e.end = len(p.Elements)
			e.Flags = guessFlags(e)
		}
	}
}

// assignForms finds each control's form. Markup such as <table><form><tr> leaves
// controls outside their form in the tree, so then the order of tags decides.
func (p *Page) assignForms(text []byte) {
	var forms, controls []*Element
	strays := false
	for _, e := range p.Elements {
		switch {
		case e.Tag == "form":
			forms = append(forms, e)
		case e.IsNative() && e.Has("form"):
			if form := e.ByID(e.Attr("form")); form != nil && form.Tag == "form" {
				e.Form = form
			}
		case e.IsNative():
			e.Form = e.Closest(Tagged("form"))
			controls = append(controls, e)
			strays = strays || e.Form == nil && len(forms) > 0
		}
	}
	if !strays {
		return
	}
	owners := formsByTagOrder(text)
	for _, e := range controls {
		key := e.Tag + " " + e.Attr("name")
		if queue := owners[key]; len(queue) > 0 {
			if e.Form == nil && queue[0] >= 0 && queue[0] < len(forms) {
				e.Form = forms[queue[0]]
			}
			owners[key] = queue[1:]
		}
	}
}

// formsByTagOrder lists, for each tag and name, the number of the form that was
// open at each such control, or -1.
func formsByTagOrder(text []byte) map[string][]int {
	owners := map[string][]int{}
	open, count := -1, 0
	for tag, raw := range skim.Tags(text) {
		switch {
		case tag.Name == atom.Form && tag.Closes:
			open = -1
		case tag.Name == atom.Form && open < 0:
			open, count = count, count+1
		case tag.Opens && isNativeTag(tag.Name.String()) && skim.Attribute(raw, "form") == nil:
			key := tag.Name.String() + " " + html.UnescapeString(string(skim.Attribute(raw, "name")))
			owners[key] = append(owners[key], open)
		}
	}
	return owners
}

// Value returns the text that a control holds now.
func (e *Element) Value() string {
	switch {
	case e.Tag == "option":
		if value, given := e.Lookup("value"); given {
			return value
		}
		return Squeeze(e.RawText())
	case e.Role == "checkbox" || e.Role == "radio":
		if value, given := e.Lookup("value"); given {
			return value
		}
		return "on"
	case e.State != nil:
		return e.State.Value
	case e.Tag == "input" || e.Tag == "button":
		return e.Attr("value")
	case e.Tag == "textarea":
		return e.RawText()
	}
	return strings.TrimSpace(e.RawText())
}

// IsChosen reports whether a box, radio, switch or option is on, natively or by ARIA.
func (e *Element) IsChosen() bool {
	return e.Is(Checked) || e.Tag != "input" && (e.Attr("aria-checked") == "true" || e.Attr("aria-selected") == "true")
}
