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

func cellOf(e *page.Element) *page.Element { return e.Closest((*page.Element).IsCell) }

// selectsAllRows reports whether e is the box in a table's head or foot that ticks every row.
func selectsAllRows(e *page.Element) bool {
	if e.Role != "checkbox" || e.Has("value") {
		return false
	}
	row, cell := e.Closest(page.WithRole("row")), cellOf(e)
	if row == nil || row.HeaderRow() == nil || cell == nil {
		return false
	}
	return cell.Previous() == nil && (row.HeaderRow() == row || row.Parent.Tag == "tfoot")
}

// boxText returns the words in or after a box, unless they are only the links of its row.
func boxText(e *page.Element) string {
	if selectsAllRows(e) {
		return "All rows"
	}
	text := textAfter(e)
	next := e.Next()
	isOneLink := next != nil && next.IsAction() && text == tidy(next.Text())
	if e.HeaderRow() != nil && (isOneLink || cellOf(e) != nil && holdsRowCommands(cellOf(e))) {
		text = ""
	}
	return cmp.Or(tidy(e.Text()), text)
}

// columnName returns a cell's header. One that holds a box is no name for the boxes below it.
func columnName(cell *page.Element) string {
	header := cell.ColumnHeader()
	if header.Find(selectsAllRows) != nil {
		return ""
	}
	return tidy(header.Text())
}

// gridLabel names a control in a table with headers by its row and, if wanted, its column.
func gridLabel(cell *page.Element, withColumn bool) string {
	column, row := columnName(cell), rowName(cell)
	if withColumn && column != "" && row != "" {
		return column + " (" + row + ")"
	}
	return cmp.Or(row, column)
}

func textInCell(e *page.Element) string {
	if cellOf(e) == nil {
		return ""
	}
	return textBefore(e)
}

// cellLabel names a control by its table: the column and row in a grid, or else the cell before.
func cellLabel(e *page.Element) string {
	cell := cellOf(e)
	if cell == nil || cell.Size() > 60 {
		return ""
	}
	if cell.ColumnHeader() != nil {
		return gridLabel(cell, true)
	}
	for before := cell.Previous(); before != nil; before = before.Previous() {
		text := tidy(before.Text())
		if text == "" {
			continue
		}
		// In a layout table the cell before may be a logo or a menu.
		isShort := before.Size() < 20 && utf8.RuneCountInString(text) <= maxNeighbour
		fitsForm := len(text) < 30 || cell.Find(page.Tagged("form")) == nil
		if isShort && fitsForm && before.Find(page.WithRole("heading")) == nil && !isMenu(before) {
			return text
		}
		break
	}
	return ""
}

func isMenu(cell *page.Element) bool {
	first := cell.Find((*page.Element).IsLink)
	return first != nil && cell.Find(func(d *page.Element) bool { return d != first && d.IsLink() }) != nil &&
		tidy(cell.TextWithout((*page.Element).IsLink)) == ""
}

// datePart names a control by the unit after it, as dates are written in Chinese, Japanese and Korean.
func datePart(e *page.Element) string {
	unit := textAfter(e)
	if utf8.RuneCountInString(unit) != 1 || !strings.ContainsAny(unit, "年月日時时分秒년월일시분초") {
		return ""
	}
	if whole := cellLabel(e); whole != "" {
		return whole + " (" + unit + ")"
	}
	return unit
}

// rowName returns the first words of the other cells in a row.
func rowName(cell *page.Element) string {
	name := ""
	for other := range cell.Parent.Children() {
		text := tidy(other.Text())
		isField := other.Find((*page.Element).IsControl) != nil && other.Find((*page.Element).IsLink) == nil
		if other == cell || text == "" || isField || holdsRowCommands(other) {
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

// nameOfRow returns the words that tell the record around e from the others.
func nameOfRow(e *page.Element) string {
	if cell := cellOf(e); cell != nil && cell.Parent == e.Row() {
		return rowName(cell)
	}
	return e.Row().RowText()
}

// holdsRowCommands reports a cell of links or buttons, such as Edit, that the next row has too.
func holdsRowCommands(cell *page.Element) bool {
	if cell.Find((*page.Element).IsAction) == nil {
		return false
	}
	for _, row := range []*page.Element{cell.Parent.Next(), cell.Parent.Previous()} {
		if row == nil || row.Role != "row" {
			continue
		}
		if twin := row.CellOver(cell); twin != nil && twin.Text() == cell.Text() {
			return true
		}
	}
	return false
}

func nextCell(e *page.Element) string {
	if cell := cellOf(e); cell != nil && cell.Next() != nil {
		return tidy(cell.Next().Text())
	}
	return ""
}

// rowAbove reads a label that has a table row to itself, or stands over the control's column.
func rowAbove(e *page.Element) string {
	cell := cellOf(e)
	if cell == nil || cell.Parent == nil || cell.Parent.Previous() == nil {
		return ""
	}
	above := cell.Parent.Previous()
	if above.Size() > 20 || above.Find((*page.Element).IsControl) != nil {
		return ""
	}
	if over := above.CellOver(cell); over != nil && over.Text() != "" || above.Size() > 6 {
		return tidy(cmp.Or(over, cell).Text())
	}
	return tidy(above.Text())
}

// labelsBefore returns the labels of a group whose words stand before each control, as in "Yes ( ) No ( )", or nil.
func labelsBefore(controls []*page.Element) []string {
	if last := controls[len(controls)-1]; len(controls) < 2 || last.DeclaredName() != "" || textAfter(last) != "" {
		return nil
	}
	var labels []string
	for _, control := range controls {
		words, _ := siblingText(control, false)
		if tidy(words) == "" {
			return nil
		}
		labels = append(labels, tidy(words))
	}
	// The first one follows the name of the whole group.
	labels[0] = labels[0][strings.LastIndexAny(labels[0], " :")+1:]
	return labels
}

func textBefore(e *page.Element) string { return textBeside(e, false) }

func textAfter(e *page.Element) string { return textBeside(e, true) }

// textBeside returns the words just after or before a control, up to the next
// control or line. It climbs out of wrappers, but not out of a cell or a form.
func textBeside(e *page.Element, after bool) string {
	for levels := 0; levels < 4 && e.Parent != nil; e, levels = e.Parent, levels+1 {
		text, blocked := siblingText(e, after)
		if utf8.RuneCountInString(text) > maxNeighbour {
			return ""
		}
		isBoundary := e.Parent.IsCell() || e.Parent.Tag == "form" || e.Parent.Tag == "fieldset"
		endsLine := after && e.Parent.Is(page.Block)
		if tidy(text) != "" || blocked || isBoundary || endsLine {
			return tidy(text)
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
			sibling = stepElement(sibling)
			if sibling.Visibility > e.Parent.Visibility || sibling.Type() == "hidden" {
				continue
			}
			breaks = sibling.Tag == "br" || sibling.Is(page.Block)
			if endsLabel(sibling) || breaks && (after || tidy(text) != "") {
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
		labelsOther := d.Tag == "label" && namesOther(d)
		return labelsOther || d.IsControl() || d.Role == "button" || d.Role == "heading"
	}
	return e.Size() > 20 || e.Tag == "legend" || isOther(e) || e.Find(isOther) != nil
}
