package page

import (
	"strings"

	"golang.org/x/net/html"
)

// Visibility says how far a person can see an element. Greater is more hidden, and a
// child is at least as hidden as its parent.
type Visibility uint8

// The degrees of visibility.
const (
	// Visible is on the page.
	Visible Visibility = iota
	// Collapsed is one click away, in a closed tab, disclosure or menu.
	Collapsed
	// VisuallyHidden is rendered where no eye finds it: text for screen readers, links
	// that appear on hover, and decoy fields.
	VisuallyHidden
	// NotRendered is not rendered.
	NotRendered
	// Withheld is never shown to agents.
	Withheld
)

func (p *Page) computeVisibility() {
	var opened map[string]bool
	for _, e := range p.Elements {
		if e.Parent != nil {
			e.Visibility = e.Parent.Visibility
		}
		switch {
		case e.Has("data-agent-hide"):
			e.Visibility = Withheld
		case e.Visibility >= NotRendered, e.isEmptiedForm():
		case e.Parent != nil && e.Parent.foldsText() && e.Tag != "summary":
			e.Visibility = max(e.Visibility, Collapsed)
			if e.Is(DisplayNone) {
				e.Visibility = NotRendered
			}
		case e.Is(DisplayNone | Offscreen):
			if opened == nil {
				opened = p.openableIDs()
			}
			e.Visibility = max(e.Visibility, e.ownVisibility(opened))
		}
	}
	for _, e := range p.Elements {
		if label := e.drawnBy(); label != nil {
			e.StandIn = label
		}
		if e.StandIn != nil && e.Visibility != Withheld {
			e.Visibility = e.StandIn.Visibility
			for _, part := range e.StandIn.Subtree() {
				if part.StandIn == nil && e.StandIn.Tag != "label" {
					part.Flags |= InWidget
				}
			}
		}
	}
}

// drawnBy returns the label that is drawn in place of a hidden box or radio, or nil.
// The shim finds only those that are on screen, and not those in a closed tab.
func (e *Element) drawnBy() *Element {
	isBox := e.Tag == "input" && (e.Role == "checkbox" || e.Role == "radio")
	if !isBox || e.StandIn != nil || !e.Is(DisplayNone|Offscreen) {
		return nil
	}
	// A transparent box may lie over the picture of one in the label beside it.
	isReachable := !e.Is(DisplayNone) && e.Attr("tabindex") != "-1" && e.Parent.Visibility == Visible
	next := e.Next()
	hasLooseLabel := next != nil && next.Tag == "label" && next.Visibility == Visible && next.Labelled() == nil
	if len(e.labels) == 0 && isReachable && hasLooseLabel {
		return next
	}
	for _, label := range e.labels {
		if (label.Visibility == Collapsed || label.Visibility == Visible && !e.Page.Live) && e.Parent.Visibility <= Collapsed {
			return label
		}
	}
	return nil
}

// isEmptiedForm reports whether e is a form between a table's rows. The parser leaves it
// empty and browsers do not render it, yet the controls that follow are its own.
func (e *Element) isEmptiedForm() bool {
	return e.Tag == "form" && e.Parent != nil && Tagged("table", "tbody", "tr")(e.Parent)
}

func (e *Element) ownVisibility(opened map[string]bool) Visibility {
	switch {
	case e.canBeOpened(opened):
		return Collapsed
	case e.Is(DisplayNone):
		return NotRendered
	}
	return VisuallyHidden
}

func (e *Element) foldsText() bool { return e.Tag == "details" && !e.Has("open") }

// canBeOpened tells a closed tab or menu from a template, a decoy or a dialog
// that only scripts use.
func (e *Element) canBeOpened(opened map[string]bool) bool {
	if e.IsNative() || e.Role == "dialog" || e.Role == "listbox" || e.HasHint("modal", "dialog", "template", "prototype") {
		return false
	}
	isDeclared := e.Role == "tabpanel" || e.Role == "menu" || opened[e.Attr("id")] || e.Keyword("hidden") == "until-found"
	if isDeclared || e.HasHint("tab", "tabs", "tabpanel", "tabcontent", "pane", "collapse", "accordion", "submenu", "dropdown") {
		return true
	}
	return e.size > 1 && (e.holdsMenu() || e.wrapsOpenable(opened))
}

// wrapsOpenable reports whether e is the drawer around a panel that some button opens.
func (e *Element) wrapsOpenable(opened map[string]bool) bool {
	for child := range e.Children() {
		if child.Is(DisplayNone) && opened[child.Attr("id")] && child.canBeOpened(opened) {
			return true
		}
	}
	return false
}

func (e *Element) holdsMenu() bool {
	return (e.Role == "list" || e.Descendants()[0].Role == "list") &&
		e.Closest(func(a *Element) bool { return a.Role == "navigation" || a.HasHint("menu", "nav") }) != nil
}

// openableIDs returns the ids at which some link, tab or button points.
func (p *Page) openableIDs() map[string]bool {
	ids := map[string]bool{}
	for _, e := range p.Elements {
		for _, attr := range e.Node.Attr {
			switch attr.Key {
			case "aria-controls", "popovertarget", "data-tab":
				for id := range strings.FieldsSeq(attr.Val) {
					ids[id] = true
				}
			case "href", "data-target", "data-bs-target":
				if id, ok := strings.CutPrefix(attr.Val, "#"); ok && id != "" {
					ids[id] = true
				}
			}
		}
	}
	return ids
}

// Withhold keeps the elements that pass the test, and all inside them, from agents.
func (p *Page) Withhold(test func(*html.Node) bool) {
	for _, e := range p.Elements {
		if e.Visibility != Withheld && (e.Parent != nil && e.Parent.Visibility == Withheld || test(e.Node)) {
			e.Visibility = Withheld
		}
	}
}

// VisibleTree returns a copy of the page without what a person cannot see or an
// agent may not, and without the values of fields. The head and JSON-LD stay.
func (p *Page) VisibleTree() *html.Node {
	root := &html.Node{Type: html.DocumentNode}
	var copyInto func(parent *html.Node, e *Element)
	copyInto = func(parent *html.Node, e *Element) {
		metadata := e.Tag == "head" || e.Parent != nil && e.Parent.Tag == "head" || e.Keyword("type") == "application/ld+json"
		isHidden := e.Visibility == Withheld || e.Visibility > Collapsed && !metadata
		if isHidden || e.Tag == "input" || e.Tag == "textarea" {
			return
		}
		node := &html.Node{Type: html.ElementNode, Data: e.Tag, DataAtom: e.Node.DataAtom, Attr: e.Node.Attr}
		parent.AppendChild(node)
		for text, child := range e.Content() {
			if child == nil {
				node.AppendChild(&html.Node{Type: html.TextNode, Data: text})
			} else {
				copyInto(node, child)
			}
		}
	}
	copyInto(root, p.Elements[0])
	return root
}
