package forms

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"webmcpd/synth/page"
)

// maxNeighbour tells a label from a paragraph that happens to stand beside a control.
const maxNeighbour = 100

// labelOf names a control: by its accessible name, then table cells, neighbouring
// text, placeholder and title.
func labelOf(e *page.Element) string {
	if name := tidy(e.DeclaredName()); name != "" {
		return name
	}
	if e.StandIn != nil && tidy(e.StandIn.DeclaredName()) != "" && e.StandIn.Role != "application" && e.Tag != "textarea" {
		return tidy(e.StandIn.DeclaredName())
	}
	if e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch" {
		return cmp.Or(tidy(e.Text()), textBeside(e, true), cellLabel(e), textBeside(e, false), tidy(e.Attr("title")), nextCell(e))
	}
	hint := cmp.Or(tidy(e.Attrs("placeholder", "aria-placeholder")), tidy(e.Attr("title")))
	return cmp.Or(textInCell(e), cellLabel(e), textBeside(e, false), hint, rowAbove(e))
}

// groupLabel names a group of radios or boxes by what stands before its first control.
func groupLabel(first *page.Element) string {
	if group := first.Closest(page.WithRole("radiogroup", "group")); group != nil && holdsOnlyGroup(group, first) {
		if name := group.DeclaredName(); name != "" {
			return tidy(name)
		}
		if legend := group.Find(page.Tagged("legend")); legend != nil && legend.Name() != "" {
			return tidy(legend.Name())
		}
	}
	if cell := first.Closest(isCell); cell != nil && cell.ColumnHeader() != nil {
		return tidy(cell.ColumnHeader().Text())
	}
	start := cmp.Or(first.Closest(page.Tagged("label")), first)
	if before := start.Previous(); before != nil && before.Tag == "label" && before.Labelled() == first {
		start = before
	}
	return cmp.Or(textInCell(start), cellLabel(start), textBeside(start, false))
}

func holdsOnlyGroup(group, first *page.Element) bool {
	return group.Find(func(d *page.Element) bool {
		return d.IsControl() && d.Role == first.Role && d.Attr("name") != first.Attr("name")
	}) == nil && group.Find((*page.Element).IsControl) == first
}

func isCell(e *page.Element) bool { return e.Tag == "td" || e.Tag == "th" }

func textInCell(e *page.Element) string {
	if e.Closest(isCell) == nil {
		return ""
	}
	return textBeside(e, false)
}

// cellLabel names a control by its table: the column and row in a grid, or else the cell before.
func cellLabel(e *page.Element) string {
	cell := e.Closest(isCell)
	if cell == nil || cell.Size() > 60 {
		return ""
	}
	if header := cell.ColumnHeader(); header != nil {
		column, row := tidy(header.Text()), rowName(cell)
		if column != "" && row != "" {
			return column + " (" + row + ")"
		}
		return cmp.Or(column, row)
	}
	for before := cell.Previous(); before != nil; before = before.Previous() {
		text := tidy(before.Text())
		if text == "" {
			continue
		}
		// In a layout table the cell before may be a logo or a menu.
		isLabel := before.Size() < 20 && utf8.RuneCountInString(text) <= maxNeighbour &&
			before.Find(page.WithRole("heading")) == nil && (cell.Find(page.Tagged("form")) == nil || len(text) < 30)
		if isLabel {
			return text
		}
		break
	}
	return ""
}

// rowName returns the first words of the other cells in a row.
func rowName(cell *page.Element) string {
	name := ""
	for other := range cell.Parent.Children() {
		text := tidy(other.Text())
		if other == cell || text == "" {
			continue
		}
		name = strings.TrimSpace(name + " " + text)
		// A number or a short link, such as "edit", does not yet say which row this is.
		if strings.ContainsFunc(text, unicode.IsLetter) && (len(text) > 6 || other.Find((*page.Element).IsAction) == nil) {
			break
		}
	}
	return name
}

func nextCell(e *page.Element) string {
	if cell := e.Closest(isCell); cell != nil && cell.Next() != nil {
		return tidy(cell.Next().Text())
	}
	return ""
}

// rowAbove reads a label that has a table row to itself.
func rowAbove(e *page.Element) string {
	row := e.Closest(page.Tagged("tr"))
	if row == nil || row.Previous() == nil || row.Previous().Size() > 6 || row.Previous().Find((*page.Element).IsControl) != nil {
		return ""
	}
	return tidy(row.Previous().Text())
}

// textBeside returns the words just after or before a control, up to the next
// control or line. It climbs out of wrappers, but not out of a cell or a form.
func textBeside(e *page.Element, after bool) string {
	for levels := 0; levels < 3 && e.Parent != nil; e, levels = e.Parent, levels+1 {
		text, blocked := siblingText(e, after)
		if utf8.RuneCountInString(text) > maxNeighbour {
			return ""
		}
		if text = tidy(text); text != "" || blocked || isCell(e.Parent) || e.Parent.Tag == "form" || after && e.Parent.Is(page.Block) {
			return text
		}
	}
	return ""
}

func siblingText(e *page.Element, after bool) (text string, blocked bool) {
	stepNode, stepElement := func(n *html.Node) *html.Node { return n.PrevSibling }, (*page.Element).Previous
	if after {
		stepNode, stepElement = func(n *html.Node) *html.Node { return n.NextSibling }, (*page.Element).Next
	}
	sibling := e
	for node, steps := stepNode(e.Node), 0; node != nil && steps < 12; node, steps = stepNode(node), steps+1 {
		part, breaks := node.Data, false
		switch node.Type {
		case html.TextNode:
		case html.ElementNode:
			if sibling = stepElement(sibling); sibling.Sight > e.Parent.Sight || sibling.Type() == "hidden" {
				continue
			}
			if breaks = sibling.Tag == "br" || sibling.Is(page.Block); endsLabel(sibling) || breaks && (after || tidy(text) != "") {
				return text, true
			}
			part = sibling.Text()
		default:
			continue
		}
		if after {
			text += part
		} else {
			text = part + text
		}
		if breaks && tidy(text) != "" {
			break
		}
	}
	return text, false
}

// endsLabel reports whether e is, holds or labels another control, or heads a whole section.
func endsLabel(e *page.Element) bool {
	isOther := func(d *page.Element) bool {
		return d.IsControl() || d.Role == "button" || d.Role == "heading" || d.Tag == "label" && d.Labelled() != nil
	}
	return e.Size() > 20 || e.Tag == "legend" || isOther(e) || e.Find(isOther) != nil
}

// tidy drops the colons and stars around a label. Punctuation alone is no label.
func tidy(label string) string {
	label = strings.Trim(page.Squeeze(label), " :*：|")
	if !strings.ContainsFunc(label, page.IsAlphanumeric) {
		return ""
	}
	return label
}
