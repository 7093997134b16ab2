package shapes

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"webmcpd/proxy/inject/skim"
)

const (
	// maxDepth is the deepest nesting that is followed. The parser refuses more.
	maxDepth = 512
	// rowTags is the size, in tags, up to which an element around a control may be its row or hold its label.
	rowTags = 60
	// headingReach is how many elements before a form its heading may stand.
	headingReach = 40
)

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
}

// keep says what of a tag goes into the shape.
type keep uint8

const (
	dropped keep = iota
	tagOnly
	withText // that follows the tag
)

// read reports false for a page that skimming may get wrong, that ends inside something, or that nests without end.
func (o *outline) read(page []byte) bool {
	// After an escape of ISO-2022-JP, a bracket may be half of a character.
	if bytes.IndexByte(page, '\x1b') >= 0 {
		return false
	}
	o.page, o.tags, o.open = page, o.tags[:0], append(o.open[:0], -1)
	var found skim.Tag
	scanner, templates := skim.From(page, 0), 0
	for len(o.open) < maxDepth && scanner.Next(&found) {
		if found.Name == atom.Template && found.Opens {
			templates++
		} else if found.Name == atom.Template && templates > 0 {
			templates--
		}
		o.add(&found)
	}
	o.closeFrom(1, len(o.tags)-1)
	return scanner.At == len(page) && templates == 0
}

func (o *outline) add(found *skim.Tag) {
	index := len(o.tags)
	for top := len(o.open) - 1; found.Opens && top > 0 && ends(found.Name, o.tags[o.open[top]].Name); top-- {
		o.closeFrom(top, index-1)
	}
	o.tags = append(o.tags, tag{Tag: *found, parent: o.open[len(o.open)-1], last: index})
	if found.Closes {
		o.close(found.Name, index)
	} else if found.Opens && found.Past == found.End && !isVoid(found.Name) && (found.Name != 0 || o.page[found.End-2] != '/') {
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

func (o *outline) keepAll() { o.keepRange(0, len(o.tags)-1) }

// keepForms keeps the forms and controls with their rows, labels, headings and ancestors, and what may hide them.
func (o *outline) keepForms() {
	formEnd := -1
	for i := range o.tags {
		t := &o.tags[i]
		if !t.Opens {
			if !t.Closes && !bytes.HasPrefix(o.page[t.Start:], []byte("<!--")) {
				t.keep = max(t.keep, tagOnly) // the doctype changes how tables are parsed
			}
			continue
		}
		switch t.Name {
		case atom.Label, atom.Style, atom.Base:
			o.keepElement(i)
		case atom.Input, atom.Select, atom.Textarea, atom.Button, atom.Search:
			if i > formEnd {
				o.keepElement(o.rowOf(i))
			}
		case atom.Form:
			o.keepHeadings(i)
			if o.keepElement(o.rowOf(i)); i > formEnd {
				formEnd = o.keepToCloser(i)
			}
		case atom.Div, atom.Span, atom.Section, atom.Ul, 0:
			if t.keep != withText && actsAsControl(o.page[t.Start:t.End]) {
				o.keepElement(o.rowOf(i))
			}
		}
	}
}

// keepHeadings keeps those shortly before a form, back to one that heads some large part of its own.
func (o *outline) keepHeadings(form int) {
	for i, reach := form-1, headingReach; i >= 0 && reach > 0 && (o.tags[i].Name != atom.Form || !o.tags[i].Opens); i-- {
		if !o.tags[i].Opens {
			continue
		}
		switch reach--; o.tags[i].Name {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend:
			if around := o.tags[o.rowOf(i)].parent; around >= 0 && o.tags[around].last < form {
				return
			}
			o.keepElement(i)
		}
	}
}

// actsAsControl spots the markup that makes a form or field of any element.
func actsAsControl(tag []byte) bool {
	const shortest = len("<b role=form>")
	if len(tag) < shortest {
		return false
	}
	_, role, found := bytes.Cut(tag, []byte("role="))
	return found && namesControl(role[:min(len(role), len(`"spinbutton`))]) || bytes.Contains(tag, []byte("contenteditable"))
}

func namesControl(role []byte) bool {
	for _, part := range [...]string{"form", "search", "box", "radio", "switch", "slider", "spin"} {
		if bytes.Contains(role, []byte(part)) {
			return true
		}
	}
	return false
}

// keepToCloser keeps all up to the next </form>, since a form owns those controls however they nest.
func (o *outline) keepToCloser(form int) int {
	end := form
	for end < len(o.tags)-1 && (o.tags[end].Name != atom.Form || !o.tags[end].Closes) {
		end++
	}
	o.keepRange(form, end)
	return end
}

func (o *outline) rowOf(i int) int {
	for parent := o.tags[i].parent; parent >= 0 && o.tags[parent].last-parent <= rowTags; parent = o.tags[i].parent {
		i = parent
	}
	return i
}

func (o *outline) keepElement(i int) {
	if last := o.tags[i].last; o.tags[i].keep != withText || o.tags[last].keep == dropped {
		o.keepRange(i, last)
	}
}

func (o *outline) keepRange(first, last int) {
	for i := first; i <= last; i++ {
		t := &o.tags[i]
		if t.keep = max(t.keep, tagOnly); i < last || last == len(o.tags)-1 {
			t.keep = withText
		}
		if t.Opens && t.last > last {
			o.keepEnds(i)
		}
	}
	for first <= last && first >= 0 {
		if first = o.tags[first].parent; first < 0 || o.tags[first].keep != dropped {
			break
		}
		o.keepEnds(first)
	}
}

func (o *outline) keepEnds(opener int) {
	o.tags[opener].keep = max(o.tags[opener].keep, tagOnly)
	if last := &o.tags[o.tags[opener].last]; last.Closes && last.parent == opener {
		last.keep = max(last.keep, tagOnly)
	}
}
