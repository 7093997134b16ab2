// Package page is the one model of a web page. Upstream HTML and a snapshot of
// the live DOM both become a Page: a tree of html.Nodes, with what a person can
// see and what each field holds.
package page

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"webmcpd/policy/web"
)

// Page is one document, with its open shadow roots and same-origin frames if it
// came from a browser. It caches as it is read, so it serves one goroutine.
type Page struct {
	Root *html.Node
	// Elements holds every element in document order.
	Elements []*Element
	URL      *url.URL
	Title    string
	// Live is set for a snapshot. Otherwise visibility is a guess from the markup.
	Live bool
	// Modal is the dialog that keeps a person from the rest of the page, or nil.
	Modal *Element

	charset   string
	refPrefix string
	base      *url.URL
	withID    map[string][]*Element
	byNumber  map[int]*Element
	slab      []Element
}

// reserve makes room for that many more elements.
func (p *Page) reserve(count int) {
	p.slab = make([]Element, count)
	p.Elements = slices.Grow(p.Elements, count)
}

// add appends an element. Its caller sets end once the children are in.
func (p *Page) add(node *html.Node, parent *Element) *Element {
	if len(p.slab) == 0 {
		p.reserve(min(32+len(p.Elements), 1024))
	}
	e := &p.slab[0]
	p.slab = p.slab[1:]
	e.Node, e.Tag = node, node.Data
	e.Page, e.Parent = p, parent
	e.index = len(p.Elements)
	e.Role = roleOf(e)
	p.Elements = append(p.Elements, e)
	if id := e.Attr("id"); id != "" {
		if p.withID == nil {
			p.withID = map[string][]*Element{}
		}
		p.withID[id] = append(p.withID[id], e)
	}
	return e
}

// link works out what needs the whole tree.
func (p *Page) link() {
	for _, e := range slices.Backward(p.Elements) {
		if e.Tag != "option" {
			e.size++
		}
		if e.Parent != nil {
			e.Parent.size += e.size
		}
	}
	for _, e := range p.Elements {
		if e.Tag == "label" {
			if control := e.Labelled(); control != nil {
				control.labels = append(control.labels, e)
			}
		}
	}
	p.computeVisibility()
	p.hideLigatures()
	p.findClickables()
}

// Ref is the name by which agents know the element.
func (e *Element) Ref() string { return e.Page.refPrefix + strconv.Itoa(e.Number) }

// ByRef returns the element that a ref names, or nil.
func (p *Page) ByRef(ref string) *Element {
	digits, ok := strings.CutPrefix(ref, p.refPrefix)
	number, err := strconv.Atoi(digits)
	if !ok || err != nil {
		return nil
	}
	return p.ByNumber(number)
}

// ByNumber returns the element with this Number, or nil.
func (p *Page) ByNumber(number int) *Element {
	if p.byNumber == nil {
		p.byNumber = make(map[int]*Element, len(p.Elements))
		for _, e := range p.Elements {
			p.byNumber[e.Number] = e
		}
	}
	return p.byNumber[number]
}

// ByID returns the element with this id that is nearest to e, or nil. Ids repeat
// across frames and shadow roots, and in the rows of careless pages.
func (e *Element) ByID(id string) *Element {
	all := e.Page.withID[id]
	at, _ := slices.BinarySearchFunc(all, e, func(a, b *Element) int { return cmp.Compare(a.index, b.index) })
	for around := e; around != nil && len(all) > 0; around = around.Parent {
		if at < len(all) && around.Contains(all[at]) {
			return all[at]
		}
		if at > 0 && around.Contains(all[at-1]) {
			return all[at-1]
		}
	}
	return nil
}

// document returns what a snapshot says of the document or frame that e is in.
func (e *Element) document() State {
	if root := e.Closest(Tagged("html")); root != nil && root.State != nil {
		return *root.State
	}
	return State{}
}

// DocumentURL returns the address of the document or frame that e is in.
func (e *Element) DocumentURL() *url.URL { return ParseURL(e.Page.URL, e.document().URL) }

// Charset names the encoding of the document or frame that e is in.
func (e *Element) Charset() string { return cmp.Or(e.document().Charset, e.Page.charset) }

// Resolve returns an address written in e as an absolute URL, or nil if it is malformed.
func (e *Element) Resolve(address string) *url.URL {
	return ParseURL(cmp.Or(ParseURL(e.Page.base, e.document().Base), e.Page.base), address)
}

// urlRepairs reads an address as browsers do, where Go would read it otherwise.
var urlRepairs = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/")

// ParseURL resolves an address against base. It returns nil if it is malformed.
func ParseURL(base *url.URL, address string) *url.URL {
	address = urlRepairs.Replace(strings.TrimSpace(address))
	resolved, err := base.Parse(address)
	if err != nil {
		resolved, _ = base.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	return resolved
}

// Short returns u without its origin if that is the page's own.
func (p *Page) Short(u *url.URL) string {
	if !web.SameOrigin(u, p.URL) {
		return u.String()
	}
	local := *u
	local.Scheme, local.Host = "", ""
	local.User = nil
	return cmp.Or(local.String(), "/")
}
