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

// read reports false for a page that may end inside something, or that nests without end.
func (o *outline) read(page []byte) bool {
	// After an escape of ISO-2022-JP, a bracket may be half of a character.
	if bytes.IndexByte(page, '\x1b') >= 0 {
		return false
	}
	*o = outline{page: page, tags: o.tags[:0], open: append(o.open[:0], -1)}
	var found skim.Tag
	scanner := skim.Scanner{Document: page}
	for len(o.open) < maxDepth && scanner.Next(&found) {
		o.add(&found)
	}
	inTemplate := slices.ContainsFunc(o.open[1:], func(opener int) bool { return o.tags[opener].Name == atom.Template })
	o.closeFrom(1, len(o.tags)-1)
	return scanner.At == len(page) && scanner.Raw == 0 && !inTemplate
}

func (o *outline) add(found *skim.Tag) {
	index := len(o.tags)
	for top := len(o.open) - 1; found.Opens && top > 0 && ends(found.Name, o.tags[o.open[top]].Name); top-- {
		o.closeFrom(top, index-1)
	}
	o.tags = append(o.tags, tag{Tag: *found, parent: o.open[len(o.open)-1], last: index})
	if found.Closes {
		o.close(found.Name, index)
	} else if found.Opens && !found.IsEmpty && !isVoid(found.Name) {
		o.open = append(o.open, index)
	}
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
