package page

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Flags are facts about one element. The shim's snapshot uses the same bits.
type Flags uint32

// The facts that a snapshot reports and that Parse guesses.
const (
	DisplayNone  Flags = 1 << iota // display: none or visibility: hidden
	Offscreen                      // rendered, but off screen, clipped, tiny or transparent
	HasHandler                     // an onclick, as attribute or property
	Pointer                        // shows the hand cursor where its parent does not
	Block                          // starts a new line
	Preformatted                   // keeps its line breaks
	Struck                         // crossed out
	Checked                        // ticked, or a chosen option
	Prefilled                      // had text in it as served
	AgentSet                       // holds a value that an agent set and nobody approved
	Changed                        // appeared or changed during the last action
	Editable                       // the root of a contenteditable
	Spaced                         // inline, but set apart from the words around it
	InWidget                       // part of a widget that stands in for a native control
	Listens                        // has a listener for the pointer's buttons, or can be dragged
	Blocked                        // inert, or behind a modal
	Bold                           // in bold type where its parent is not
	Highlighted                    // has a background that most of its siblings lack
	Drawing                        // an svg whose parts are in the snapshot
	clickable                      // takes clicks, although no tag or role says so
)

// State is what a snapshot says of a control or a document.
type State struct {
	Widget
	// Value is empty for a withheld field.
	Value string `json:"value"`
	// Withheld is set when the shim kept the value back, and Filled when there was one.
	Withheld    bool `json:"withheld"`
	Filled      bool `json:"filled"`
	WasPassword bool `json:"wasPassword"`
	// Invalid is the browser's validation message.
	Invalid string `json:"invalid"`
	// Form and StandIn are element numbers.
	Form    int `json:"form"`
	StandIn int `json:"standIn"`
	// URL, Base and Charset are given for the root of a document.
	URL     string `json:"url"`
	Base    string `json:"base"`
	Charset string `json:"charset"`
}

// Element is an element of a Page.
type Element struct {
	Node   *html.Node
	Page   *Page
	Parent *Element
	Tag    string
	// Role is the ARIA role, explicit or implied, or "".
	Role string
	// Number identifies the element within its document for as long as it lives.
	Number     int
	Flags      Flags
	Visibility Visibility
	// State is nil unless a snapshot gave one.
	State *State
	// Form owns the control, which need not be inside it.
	Form *Element
	// StandIn is the widget that a person uses in place of this hidden control.
	StandIn *Element

	index, end int // Page.Elements[index:end] is the subtree
	size       int // elements in the subtree, options aside
	labels     []*Element
	rowText    *string
	headerRow  **Element // of a table, once it has been looked for
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Has reports whether the attribute is present.
func (e *Element) Has(name string) bool {
	_, ok := e.Lookup(name)
	return ok
}

// Lookup returns an attribute's value and whether it is present.
func (e *Element) Lookup(name string) (string, bool) {
	for i := range e.Node.Attr {
		if e.Node.Attr[i].Key == name {
			return e.Node.Attr[i].Val, true
		}
	}
	return "", false
}

// Keyword returns an attribute whose value is a keyword, trimmed and in lower case.
func (e *Element) Keyword(name string) string {
	return strings.ToLower(strings.TrimSpace(e.Attr(name)))
}

// Attrs returns the values of these attributes, separated by spaces.
func (e *Element) Attrs(names ...string) string {
	var values []string
	for _, name := range names {
		if value := e.Attr(name); value != "" {
			values = append(values, value)
		}
	}
	return strings.Join(values, " ")
}

// Is reports whether any of the flags is set.
func (e *Element) Is(flags Flags) bool { return e.Flags&flags != 0 }

// IsBlocked reports whether e is inert or behind a modal. What it holds need not be: a modal may lie inside a form.
func (e *Element) IsBlocked() bool { return e.Is(Blocked) }

// Index is the element's place in Page.Elements.
func (e *Element) Index() int { return e.index }

// Size counts the elements in e's subtree, options aside.
func (e *Element) Size() int { return e.size }

// Descendants returns everything inside e, in document order.
func (e *Element) Descendants() []*Element { return e.Page.Elements[e.index+1 : e.end] }

// Subtree returns e and its descendants.
func (e *Element) Subtree() []*Element { return e.Page.Elements[e.index:e.end] }

// Contains reports whether other is e or inside it.
func (e *Element) Contains(other *Element) bool { return e.index <= other.index && other.index < e.end }

// Find returns the first descendant that passes the test, or nil.
func (e *Element) Find(test func(*Element) bool) *Element {
	if i := slices.IndexFunc(e.Descendants(), test); i >= 0 {
		return e.Descendants()[i]
	}
	return nil
}

// Closest returns the nearest of e and its ancestors that passes the test, or nil.
func (e *Element) Closest(test func(*Element) bool) *Element {
	for ; e != nil && !test(e); e = e.Parent {
	}
	return e
}

// Tagged returns a test for these tags.
func Tagged(tags ...string) func(*Element) bool {
	return func(e *Element) bool { return slices.Contains(tags, e.Tag) }
}

// WithRole returns a test for these roles.
func WithRole(roles ...string) func(*Element) bool {
	return func(e *Element) bool { return slices.Contains(roles, e.Role) }
}

// Children yields the child elements.
func (e *Element) Children() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := e.index + 1; i < e.end && yield(e.Page.Elements[i]); i = e.Page.Elements[i].end {
		}
	}
}

// Content yields each child: text with a nil element, or an element with no text.
func (e *Element) Content() iter.Seq2[string, *Element] {
	return func(yield func(string, *Element) bool) {
		next := e.index + 1
		for node := e.Node.FirstChild; node != nil; node = node.NextSibling {
			if node.Type == html.ElementNode {
				child := e.Page.Elements[next]
				next = child.end
				if !yield("", child) {
					return
				}
			} else if node.Type == html.TextNode && !e.foldsText() && !yield(node.Data, nil) {
				return
			}
		}
	}
}

// Next returns the following sibling element, or nil.
func (e *Element) Next() *Element {
	if e.Parent == nil || e.end == e.Parent.end {
		return nil
	}
	return e.Page.Elements[e.end]
}

// Previous returns the preceding sibling element, or nil.
func (e *Element) Previous() *Element {
	if e.Parent == nil || e.index == e.Parent.index+1 {
		return nil
	}
	return e.Page.Elements[e.index-1].Closest(func(a *Element) bool { return a.Parent == e.Parent })
}
