package page

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The limits of a snapshot, set far above real pages.
const (
	MaxElements = 500_000
	MaxDepth    = 600
)

// maxText bounds the text of a snapshot once its repeated strings are spelled out.
const maxText = 64 << 20

// ErrTooLarge marks a snapshot past a limit.
var ErrTooLarge = errors.New("the page is too large")

var errMalformed = errors.New("malformed snapshot")

// Snapshot is the live DOM as the shim sends it. The tree is flat because Go
// decodes a list of numbers several times faster than nested objects.
type Snapshot struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Prefix starts every ref of this document.
	Prefix string `json:"prefix"`
	// Tree lists the nodes in document order. An element is its number, tag, flags
	// and attribute count, then a name and a value for each attribute, then its
	// children, then 0. Text is -1-i. Every string is an index i into Strings.
	Tree    Numbers        `json:"tree"`
	Strings []string       `json:"strings"`
	States  map[int]*State `json:"states"`
	// Base names an earlier snapshot, if this one is only a patch to it.
	Base string `json:"base"`
	// Modal is the number of the open modal's box, or 0.
	Modal int `json:"modal"`
}

// Numbers is a JSON list of integers. It is most of a snapshot, and is read without reflection.
type Numbers []int32

// UnmarshalJSON reads a list that encoding/json has found well formed.
func (n *Numbers) UnmarshalJSON(data []byte) error {
	list, isList := bytes.CutPrefix(data, []byte("["))
	if !isList {
		return errMalformed
	}
	list = bytes.TrimSpace(bytes.TrimSuffix(list, []byte("]")))
	*n = make(Numbers, 0, bytes.Count(list, []byte(","))+1)
	if len(list) == 0 {
		return nil
	}
	for item := range strings.SplitSeq(string(list), ",") {
		number, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || number < math.MinInt32 || number > math.MaxInt32 {
			return errMalformed
		}
		*n = append(*n, int32(number))
	}
	return nil
}

// Page builds the page that the snapshot describes.
func (s *Snapshot) Page() (*Page, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		address = ParseURL(&url.URL{}, s.URL)
		if address == nil {
			return nil, fmt.Errorf("%w: %w", errMalformed, err)
		}
	}
	p := &Page{
		Root: &html.Node{Type: html.DocumentNode}, URL: address, Title: Squeeze(s.Title),
		Live: true, refPrefix: s.Prefix, base: address,
	}
	p.Elements = make([]*Element, 0, min(len(s.Tree)/6, MaxElements))
	reader := treeReader{Snapshot: s, rest: s.Tree}
	if err := reader.element(p, nil, 1); err != nil {
		return nil, err
	}
	for _, e := range p.Elements {
		if e.IsNative() || e.Tag == "html" || e.IsControl() {
			e.State = s.States[e.Number]
			if e.State != nil && e.State.Form+e.State.StandIn != 0 {
				e.Form, e.StandIn = p.ByNumber(e.State.Form), p.ByNumber(e.State.StandIn)
			}
		}
	}
	if s.Modal != 0 {
		p.Modal = p.ByNumber(s.Modal)
	}
	if p.Modal != nil && p.Modal.Role == "" {
		p.Modal.Role = "dialog"
	}
	p.link()
	return p, nil
}

type treeReader struct {
	*Snapshot
	rest      []int32
	textSize  int
	malformed bool
	nodes     []html.Node
}

func (r *treeReader) next() int {
	if len(r.rest) == 0 {
		r.malformed = true
		return 0
	}
	n := r.rest[0]
	r.rest = r.rest[1:]
	return int(n)
}

func (r *treeReader) text(index int) string {
	if index < 0 || index >= len(r.Strings) {
		r.malformed = true
		return ""
	}
	r.textSize += len(r.Strings[index])
	return r.Strings[index]
}

func (r *treeReader) node(kind html.NodeType, data string) *html.Node {
	if len(r.nodes) == 0 {
		r.nodes = make([]html.Node, 256)
	}
	node := &r.nodes[0]
	r.nodes = r.nodes[1:]
	node.Type, node.Data = kind, data
	return node
}

func (r *treeReader) element(p *Page, parent *Element, depth int) error {
	switch {
	case depth > MaxDepth:
		return fmt.Errorf("%w: nested more than %d deep", ErrTooLarge, MaxDepth)
	case len(p.Elements) == MaxElements:
		return fmt.Errorf("%w: more than %d elements", ErrTooLarge, MaxElements)
	}
	number := r.next()
	node := r.node(html.ElementNode, r.text(r.next()))
	node.DataAtom = atom.Lookup([]byte(node.Data))
	flags := Flags(r.next()) //nolint:gosec // unknown bits mean nothing
	count := r.next()
	node.Attr = make([]html.Attribute, 0, min(max(count, 0), 16))
	for ; count > 0 && !r.malformed; count-- {
		node.Attr = append(node.Attr, html.Attribute{Key: r.text(r.next()), Val: r.text(r.next())})
	}
	if parent == nil {
		r.malformed = r.malformed || node.Data != "html"
		p.Root.AppendChild(node)
	} else {
		parent.Node.AppendChild(node)
	}
	e := p.add(node, parent)
	e.Number, e.Flags = number, flags&^(InWidget|clickable)
	for !r.malformed && r.textSize <= maxText && len(r.rest) > 0 && r.rest[0] != 0 {
		if r.rest[0] < 0 {
			node.AppendChild(r.node(html.TextNode, r.text(-1-r.next())))
		} else if err := r.element(p, e, depth+1); err != nil {
			return err
		}
	}
	r.next()
	e.end = len(p.Elements)
	switch {
	case r.textSize > maxText:
		return fmt.Errorf("%w: more than %d MB of text", ErrTooLarge, maxText>>20)
	case r.malformed:
		return errMalformed
	}
	return nil
}
