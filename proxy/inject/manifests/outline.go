package manifests

import (
	"bytes"
	"slices"
	"sort"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"
)

// maxDepth is the deepest nesting that is followed. The parser refuses more.
const maxDepth = 512

// outline is a page's tags, and how they would nest if every closing tag closed all
// back to its opener. An element that is never closed then seems to hold its
// later siblings: that only keeps more, and the parser puts it right.
type outline struct {
	page []byte
	tags []tag
	open []int
	// isComplete is false for a page that may end inside something, or that nests without end.
	isComplete bool
}

type tag struct {
	skim.Tag
	// parent is the opener around this tag, and last the final tag of the element that it opens. Both may be -1.
	parent, last int
	keep         keep
	// heading is set if the text that follows may be quoted as a form's title.
	heading heading
	// isSought is set if the policy may take an address from it.
	isSought bool
	// hasPredecessor is set once the element before it has been kept.
	hasPredecessor bool
	// isDialog is known once isDialogKnown is set.
	isDialog, isDialogKnown bool
}

type heading uint8

const (
	// fartherHeading is a title only if the nearer ones are hidden.
	fartherHeading heading = iota + 1
	nearestHeading
)

// keep says what of a tag goes into the excerpt.
type keep uint8

const (
	dropped keep = iota
	tagOnly
	withText // that follows the tag
)

// Cost estimates the memory that outlining a page and cutting its excerpt take.
func Cost(page []byte) int {
	const perTag = 3 * 64 // as a slice grows
	return perTag*bytes.Count(page, []byte("<")) + 2*len(page)
}

func (o *outline) read(page []byte) {
	*o = outline{page: page, tags: o.tags[:0], open: append(o.open[:0], -1)}
	scanner := skim.Scanner{Document: page}
	for len(o.open) < maxDepth {
		index := len(o.tags)
		o.tags = append(o.tags, tag{})
		if !scanner.Next(&o.tags[index].Tag) {
			o.tags = o.tags[:index]
			break
		}
		o.nest(index)
	}
	inTemplate := slices.ContainsFunc(o.open[1:], func(opener int) bool { return o.tags[opener].Name == atom.Template })
	// After an escape of ISO-2022-JP, a bracket may be half of a character.
	hasEscape := bytes.IndexByte(page, '\x1b') >= 0
	o.closeFrom(1, len(o.tags)-1)
	o.isComplete = scanner.At == len(page) && scanner.Raw == 0 && !inTemplate && !hasEscape
}

// nest finds the place of the newest tag.
func (o *outline) nest(index int) {
	t := &o.tags[index]
	for top := len(o.open) - 1; t.Opens && top > 0 && ends(t.Name, o.tags[o.open[top]].Name); top-- {
		o.closeFrom(top, index-1)
	}
	t.parent, t.last = o.open[len(o.open)-1], index
	if t.Closes {
		o.close(t.Name, index)
	} else if t.Opens && !t.IsEmpty && !isVoid(t.Name) {
		o.open = append(o.open, index)
	}
}

func (o *outline) raw(i int) []byte { return o.page[o.tags[i].Start:o.tags[i].End] }

func (o *outline) textAfter(i int) []byte {
	if i+1 == len(o.tags) {
		return o.page[o.tags[i].End:]
	}
	return o.page[o.tags[i].End:o.tags[i+1].Start]
}

func (o *outline) close(name atom.Atom, index int) {
	for depth := len(o.open) - 1; depth > 0; depth-- {
		if opener := o.open[depth]; o.tags[opener].Name == name {
			o.closeFrom(depth+1, index-1)
			o.closeFrom(depth, index)
			o.tags[index].parent = opener
			return
		} else if o.tags[opener].Name == atom.Template {
			return // only its own closing tag ends it
		}
	}
}

func (o *outline) closeFrom(depth, last int) {
	for _, opener := range o.open[depth:] {
		o.tags[opener].last = last
	}
	o.open = o.open[:depth]
}

// ends reports whether an element closes an open one, as in the long lists that leave out their closing tags.
func ends(next, open atom.Atom) bool {
	switch open {
	case atom.Td, atom.Th:
		return next == atom.Td || next == atom.Th || next == atom.Tr
	case atom.Dd, atom.Dt:
		return next == atom.Dd || next == atom.Dt
	case atom.Option, atom.Li, atom.P, atom.Tr:
		return next == open
	}
	return false
}

func isVoid(name atom.Atom) bool {
	switch name {
	case atom.Input, atom.Img, atom.Br, atom.Hr, atom.Meta, atom.Link, atom.Base, atom.Area, atom.Col, atom.Embed,
		atom.Param, atom.Source, atom.Track, atom.Wbr, atom.Frame:
		return true
	}
	return false
}

// tagAt returns the last tag that starts at or before an offset.
func (o *outline) tagAt(offset int) int {
	return sort.Search(len(o.tags), func(i int) bool { return o.tags[i].Start > offset }) - 1
}
