package manifests

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page"
	"webmcpd/synth/page/skim"
)

const (
	// rowTags is the size, in tags, up to which an element around a control may be its row or hold its label.
	rowTags = 60
	// labelTags is the same for the words beside a field.
	labelTags = 16
	// headingReach is how many elements before a form its heading may stand.
	headingReach = 40
)

// keepSought keeps the tags of each element whose start tag holds an anchor.
func (o *outline) keepSought(anchors [][]byte) {
	for _, anchor := range anchors {
		for i := 0; i < len(o.tags); i++ {
			ahead := bytes.Index(o.page[o.tags[i].Start:], anchor)
			if ahead < 0 {
				break
			}
			at := o.tags[i].Start + ahead
			i = o.tagAt(at)
			if found := o.tags[i]; found.Opens && at < found.End {
				o.keepAncestors(i)
				for ; i <= found.last; i++ {
					o.tags[i].keep, o.tags[i].isSought = max(o.tags[i].keep, tagOnly), true
				}
				i--
			}
		}
	}
}

// keepForms keeps the forms and named fields with their labels, headings and ancestors, and what may hide or show them.
func (o *outline) keepForms() {
	formEnd := -1
	for i := range o.tags {
		t := &o.tags[i]
		if t.Closes {
			continue
		}
		raw := o.raw(i)
		if !t.Opens {
			if !bytes.HasPrefix(raw, []byte("<!--")) {
				t.keep = max(t.keep, tagOnly) // the doctype changes how tables are parsed
			}
			continue
		}
		switch t.Name {
		case atom.Style, atom.Base, atom.Main:
			o.keepTag(i)
		case atom.Link:
			if skim.ContainsFold(raw, "style") {
				o.keepTag(i)
			}
		case atom.Meta:
			if skim.ContainsFold(raw, "charset") {
				o.keepTag(i)
			}
		case atom.Label:
			o.keepElement(i)
		case atom.Input, atom.Select, atom.Textarea, atom.Button:
			if i > formEnd {
				o.keepLooseControl(i, raw)
			}
		case atom.Form:
			o.keepForm(i)
			if i > formEnd {
				formEnd = o.keepToCloser(i)
			}
		case atom.Search:
			o.keepForm(i)
		case atom.Div, atom.Section, atom.Span, atom.Nav, atom.Ul, atom.Table, 0:
			if t.keep != withText {
				o.keepByRole(i)
			}
		}
	}
	o.keepReferences()
}

// keepForm keeps a form with its heading. In a table or list, the words beside it may label its fields.
func (o *outline) keepForm(form int) {
	o.keepElement(form)
	o.keepHeading(form)
	o.keepPredecessors(form)
	if !o.hasSubmitButton(form) {
		o.keepPanel(form)
	}
	row := o.around(form, rowTags)
	for i := form; i != row; {
		i = o.tags[i].parent
		if name := o.tags[i].Name; name == atom.Tr || name == atom.Li {
			o.keepElement(i)
		}
	}
}

// hasSubmitButton looks from the form's end, where that mostly is.
func (o *outline) hasSubmitButton(form int) bool {
	for i := o.tags[form].last; i > form; i-- {
		if name := o.tags[i].Name; o.tags[i].Opens && (name == atom.Input || name == atom.Button) {
			if string(o.raw(i)) == "<button>" || skim.HasPrefixFold(skim.Attribute(o.raw(i), "type"), "submit") {
				return true
			}
		}
	}
	return false
}

// keepPredecessors keeps the element just before a form and each of its ancestors, as in the CSS rule ":checked + .panel".
func (o *outline) keepPredecessors(i int) {
	for ; i > 0 && !o.tags[i].hasPredecessor; i = o.tags[i].parent {
		o.tags[i].hasPredecessor = true
		parent, before := o.tags[i].parent, i-1
		for before > parent && !o.tags[before].Opens && !o.tags[before].Closes {
			before--
		}
		for before > parent && o.tags[before].parent != parent {
			before = o.tags[before].parent
		}
		if before > parent && o.tags[before].Opens {
			o.keepEnds(before)
		}
	}
}

// keepHeading keeps the one shortly before a form, unless it heads some large part of its own.
func (o *outline) keepHeading(form int) {
	kind := nearestHeading
	for i, reach := form-1, headingReach; i >= 0 && reach > 0; i-- {
		if !o.tags[i].Opens {
			continue
		}
		reach--
		switch o.tags[i].Name {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend:
			around := o.tags[o.around(i, rowTags)].parent
			if around >= 0 && o.tags[around].last < form {
				return
			}
			o.keepElement(i)
			for inside := i; inside < o.tags[i].last; inside++ {
				o.tags[inside].heading = max(o.tags[inside].heading, kind)
			}
			kind = fartherHeading
		}
	}
}

// keepReferences keeps what the excerpt is labelled by, and the links and buttons that open its closed parts.
func (o *outline) keepReferences() {
	var labels, containers [][]byte
	for i := range o.tags {
		t := &o.tags[i]
		if t.keep == dropped || !t.Opens {
			continue
		}
		raw := o.raw(i)
		if len(raw) > len("<b aria-labelledby=x>") && bytes.Contains(raw, []byte("belledby")) {
			labels = append(labels, bytes.Fields(skim.Attribute(raw, "aria-labelledby"))...)
		}
		if t.keep == tagOnly || t.Name == atom.Form {
			containers = append(containers, skim.Attribute(raw, "id"))
		}
	}
	containers = slices.DeleteFunc(containers, func(id []byte) bool { return len(id) == 0 })
	const mostReferences = 100
	labels, containers = labels[:min(len(labels), mostReferences)], containers[:min(len(containers), mostReferences)]
	for i := range o.tags {
		t := &o.tags[i]
		if t.keep == withText || !t.Opens {
			continue
		}
		raw := o.raw(i)
		if len(labels) > 0 && t.last-i <= rowTags && indexOf(labels, skim.Attribute(raw, "id")) >= 0 {
			o.keepElement(i)
		}
		mayOpen := t.Name == atom.Button || t.Name == atom.A && (bytes.IndexByte(raw, '#') >= 0 || bytes.Contains(raw, []byte("-controls")))
		if mayOpen && len(containers) > 0 && opensAny(raw, containers) {
			o.keepTag(i)
		}
	}
}

func opensAny(raw []byte, ids [][]byte) bool {
	for attributes := skim.Attributes(raw); attributes.Next(); {
		switch string(attributes.Name()) {
		case "href", "data-target", "data-bs-target", "aria-controls", "popovertarget", "data-tab":
			if indexOf(ids, bytes.TrimPrefix(attributes.Value(), []byte("#"))) >= 0 {
				return true
			}
		}
	}
	return false
}

// keepByRole keeps an element that says it is a form or a field.
func (o *outline) keepByRole(i int) {
	raw := o.raw(i)
	if len(raw) < len("<b role=form>") || !bytes.Contains(raw, []byte("role=")) {
		return
	}
	switch role := strings.ToLower(string(skim.Attribute(raw, "role"))); {
	case role == "form", role == "search":
		o.keepForm(i)
	case page.IsControlRole(role):
		o.keepPanel(i)
	}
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

// around returns the largest element around a tag that has no more than size tags.
func (o *outline) around(i, size int) int {
	for parent := o.tags[i].parent; parent >= 0 && o.tags[parent].last-parent <= size; parent = o.tags[i].parent {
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
		t.keep = max(t.keep, tagOnly)
		if i < last || last == len(o.tags)-1 {
			t.keep = withText
		}
		if t.Opens && t.last > last {
			o.keepEnds(i)
		}
	}
	o.keepAncestors(first)
}

// keepTag keeps an element without its content.
func (o *outline) keepTag(i int) {
	o.keepEnds(i)
	o.keepAncestors(i)
}

func (o *outline) keepAncestors(i int) {
	for i = o.tags[i].parent; i >= 0 && o.tags[i].keep == dropped; i = o.tags[i].parent {
		o.keepEnds(i)
	}
}

func (o *outline) keepEnds(opener int) {
	o.tags[opener].keep = max(o.tags[opener].keep, tagOnly)
	if last := &o.tags[o.tags[opener].last]; last.Closes && last.parent == opener {
		last.keep = max(last.keep, tagOnly)
	}
}
