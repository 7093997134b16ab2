package reading

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Use is what a tool does with the thing that it is given. It decides which kinds of thing words can mean.
type Use int

// The uses of a ref.
const (
	ForClick Use = iota
	ForValue
	ForForm
	ForReading
)

// Kind returns the kind to find when words mean nothing.
func (u Use) Kind() string {
	switch u {
	case ForValue:
		return FieldKind
	case ForClick, ForForm:
		return ActionKind
	case ForReading:
	}
	return AnyKind
}

// unsuited is the rank of a thing that a use has no need of.
const unsuited = 9

// rank is lower for the things that a use is more likely to mean.
func (u Use) rank(x *forms.Index, c *candidate) int {
	isField, isAction := c.field != nil, c.kind == ActionKind
	var order []bool
	switch u {
	case ForClick:
		order = []bool{isAction, isField, c.kind == ContentKind && c.role != "heading"}
	case ForValue:
		order = []bool{isField}
	case ForForm:
		isButton := isAction && c.role == "button"
		order = []bool{isButton && x.FormOf(c.element) != nil, isButton, c.role == "form", isField, isAction}
	case ForReading:
		// Loose fields take their title from a heading above them, whose section holds more.
		isWholeForm := c.role == "form" && (c.element.Tag == "form" || c.element.Find(isVisibleHeading) != nil)
		order = []bool{isWholeForm, c.kind == ContentKind, isField || c.role == "form", isAction}
	}
	if at := slices.Index(order, true); at >= 0 {
		return at
	}
	return unsuited
}

// Meaning is one thing that some words name.
type Meaning struct {
	Element *page.Element
	// Item describes it as find_on_page would.
	Item result.Item
}

// Named returns the things that the words name exactly: by their name, or their name and words of their row.
// More than one means that the words are ambiguous. prefers may single out some of them, or be nil.
func Named(x *forms.Index, text string, use Use, prefers func(*page.Element) bool) []Meaning {
	return NamedAmong(x, text, use, func(*page.Element) bool { return true }, prefers)
}

// NamedAmong is Named on a page that has only the things that pass accepts.
func NamedAmong(x *forms.Index, text string, use Use, accepts, prefers func(*page.Element) bool) []Meaning {
	n := newNaming(x, text, use)
	var all []*candidate
	scores := map[*candidate]int{}
	candidates(x, AnyKind, func(c candidate) {
		rank := use.rank(x, &c)
		if rank == unsuited || c.isBlocked() {
			return
		}
		closeness := n.closeness(&c)
		if closeness == notNamed || !accepts(c.element) {
			return
		}
		// A closed menu's "Issues" is no closer than the "Issues 3" in sight.
		if c.element.Visibility != page.Visible && !isInRecord(c.element) {
			closeness = max(closeness, byShortName)
		}
		kept := c
		all = append(all, &kept)
		scores[&kept] = rank*notNamed + closeness
	})
	if all == nil {
		return nil
	}
	closest := slices.MinFunc(all, func(a, b *candidate) int { return scores[a] - scores[b] })
	best := slices.DeleteFunc(all, func(c *candidate) bool {
		// The same control in another row is as good, even if that row shows it only on hover.
		isTwin := c.name == closest.name && c.role == closest.role && areInRows([]*candidate{c, closest})
		return scores[c] > scores[closest] && !isTwin
	})
	q := newQuery(text)
	var meanings []Meaning
	for _, c := range distinct(narrow(x, best, text, prefers)) {
		meanings = append(meanings, Meaning{c.element, c.item(x, q)})
	}
	return meanings
}

// narrow keeps those of equally named things that a person would have in mind.
func narrow(x *forms.Index, found []*candidate, text string, prefers func(*page.Element) bool) []*candidate {
	keep := func(test func(*candidate) bool) {
		if slices.ContainsFunc(found, test) {
			found = slices.DeleteFunc(found, func(c *candidate) bool { return !test(c) })
		}
	}
	if len(found) < 2 {
		return found
	}
	if dialog := openDialog(x.Page); dialog != nil {
		keep(func(c *candidate) bool { return dialog.Contains(c.element) })
	}
	if prefers != nil {
		keep(func(c *candidate) bool { return prefers(c.element) })
	}
	if own := ownRowOfTag(found, text); own != nil {
		return []*candidate{own}
	}
	if areInRows(found) {
		return found
	}
	// "Delete Heron" also fits the link Heron in the row with Delete. The control that each row has is meant, or else the first named.
	if isOneRow(found) {
		keep(isInNextRowToo)
		keep(func(c *candidate) bool { return strings.HasPrefix(strings.ToLower(text), strings.ToLower(c.name)) })
	}
	keep(func(c *candidate) bool { return c.element.Visibility == page.Visible })
	keep(func(c *candidate) bool { return !c.element.IsDisabled() })
	// "C++" is not "C#", though their words are the same.
	keep(func(c *candidate) bool { return strings.EqualFold(c.name, text) })
	return found
}

// ownRowOfTag returns the control in the row that says only the words and perhaps a count, if the others are
// in several rows of other lists. Words that so many rows share are a tag on them, and not their name.
func ownRowOfTag(found []*candidate, text string) *candidate {
	const fewestTagged = 2
	said := split(text)
	var own []*candidate
	rowsOfList := map[*page.Element]int{}
	for _, c := range found {
		if !c.inRow {
			return nil
		}
		rowsOfList[c.element.Row().Parent]++
		row := slices.DeleteFunc(split(c.context), isNumber)
		if len(row) > 0 && holdsAll(said, row) {
			own = append(own, c)
		}
	}
	if len(own) != 1 || rowsOfList[own[0].element.Row().Parent] > 1 || len(found) <= fewestTagged {
		return nil
	}
	return own[0]
}

func isOneRow(found []*candidate) bool {
	row := found[0].element.Row()
	return row != nil && !slices.ContainsFunc(found, func(c *candidate) bool { return c.element.Row() != row })
}

func isInNextRowToo(c *candidate) bool {
	return c.element.Row().IsBeside(func(other *page.Element) bool {
		return other.Find(func(e *page.Element) bool { return e.IsAction() && e.ShownName() == c.name }) != nil
	})
}

// areInRows reports whether any two of the things are in rows of one list. Nothing but words may choose between those.
func areInRows(found []*candidate) bool {
	rows := map[*page.Element]*page.Element{}
	for _, c := range found {
		row := c.element.Row()
		if row == nil {
			continue
		}
		if other := rows[row.Parent]; other != nil && other != row {
			return true
		}
		rows[row.Parent] = row
	}
	return false
}

// distinct keeps one of the things that do the same, such as a link in a header and a footer.
func distinct(found []*candidate) []*candidate {
	var kept []*candidate
	effects := map[any]bool{}
	for _, c := range found {
		effect := EffectOf(c.element)
		switch last := len(kept) - 1; {
		case effects[effect]:
		case last >= 0 && kept[last].element.Contains(c.element):
			kept[last] = c
		default:
			kept = append(kept, c)
		}
		effects[effect] = true
	}
	return kept
}

// EffectOf returns a value that is equal for two links to one address, and for two buttons that send one form in the same way.
func EffectOf(e *page.Element) any {
	type effect struct {
		form, row *page.Element
		markup    string
	}
	href := e.Keyword("href")
	to := e.Resolve(e.Attr("href"))
	isPlaceholder := strings.Trim(href, "?.") == "" || href[0] == '#' || strings.HasPrefix(href, "javascript:")
	switch {
	case e.IsLink() && to != nil && !isPlaceholder:
		link := effect{markup: to.String() + " " + e.Attrs("data-method", "data-turbo-method", "onclick")}
		if e.Is(page.HasHandler) {
			link.row = cmp.Or(e.Row(), recordAround(e)) // a handler may read which record it is in
		}
		return link
	case e.IsSubmitter():
		return effect{e.Form, e.Row(), e.Attrs("name", "value", "formaction", "formmethod", "onclick")}
	}
	return e
}
