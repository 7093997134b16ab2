package page

import (
	"strconv"
	"strings"
	"unicode"
)

// maxRowSize tells a record from a layout table's row that holds half the page.
const maxRowSize = 250

// Row returns the record that e belongs to, such as a table row, a list item or
// a card, or nil.
func (e *Element) Row() *Element {
	var lone *Element
	for row := e; row != nil && row.size <= maxRowSize && row.Tag != "body"; row = row.Parent {
		if row == e && e.Tag != "form" || !row.Is(Block) && row.Role != "listitem" {
			continue
		}
		repeats := row.repeats(e)
		if !repeats && (lone != nil || !row.isRecord()) || !row.saysMoreThan(e) {
			continue
		}
		if repeats {
			return row
		}
		lone = row
	}
	return lone
}

// saysMoreThan reports whether the row has words that could tell it from others,
// beyond those on e and on the buttons beside e.
func (e *Element) saysMoreThan(inner *Element) bool {
	if e.Role == "row" || e.Role == "article" {
		return e.RowText() != "" && (inner.Tag == "form" || e.RowText() != inner.Text())
	}
	return strings.ContainsFunc(e.TextWithout(func(d *Element) bool {
		return d == inner || d.Sight > e.Sight || d.Role == "button" || d.Tag == "label" && inner.Tag == "form" ||
			d.IsLink() && d.Parent == inner.Parent && inner.IsLink()
	}), IsAlphanumeric)
}

// IsAlphanumeric reports whether r can be part of a word.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isRecord reports whether e stands for one thing even if it has no like.
func (e *Element) isRecord() bool {
	if e.Tag == "tr" {
		return e.HeaderRow() != nil
	}
	return e.Role == "row" || e.Role == "listitem" || e.Role == "article"
}

// repeats reports whether a sibling nearby is built like e and holds the like of inner.
func (e *Element) repeats(inner *Element) bool {
	for _, step := range []func(*Element) *Element{(*Element).Next, (*Element).Previous} {
		for other, tries := step(e), 0; other != nil && tries < 3; other, tries = step(other), tries+1 {
			if e.IsLike(other) && (e == inner || other.Find(func(d *Element) bool {
				return d.Tag == inner.Tag && d.Role == inner.Role
			}) != nil) {
				return true
			}
		}
	}
	return false
}

// IsLike reports whether other could be the next record in the same list as e.
func (e *Element) IsLike(other *Element) bool {
	switch {
	case e.Tag != other.Tag || other.size > maxRowSize:
		return false
	case e.Role == "row" || e.Role == "listitem" || e.Role == "article":
		return true
	case e.Role == "cell":
		// Old shops lay their products out one to a cell.
		return e.size >= 4 && other.size >= 4 && e.Attr("class") == other.Attr("class") &&
			e.Descendants()[0].Tag == other.Descendants()[0].Tag && e.HeaderRow() == nil
	}
	first, _, _ := strings.Cut(e.Attr("class"), " ")
	otherFirst, _, _ := strings.Cut(other.Attr("class"), " ")
	return first == otherFirst
}

// RowText returns the words of a row, without those of a running clock.
func (e *Element) RowText() string {
	if e.rowText == nil {
		text := e.TextWithout(func(d *Element) bool { return d.Sight > e.Sight || d.Role == "timer" || d.Tag == "button" })
		e.rowText = &text
	}
	return *e.rowText
}

// HeaderRow returns the row of column headers above e, or nil if e's table has none.
func (e *Element) HeaderRow() *Element {
	table := e.Closest(Tagged("table"))
	if table == nil {
		return nil
	}
	first := table.Find(Tagged("tr"))
	if first == nil {
		return nil
	}
	headers, cells := 0, 0
	for cell := range first.Children() {
		if cells++; cell.Tag == "th" {
			headers++
		}
	}
	if first.Parent.Tag == "thead" || headers >= 2 && headers >= cells-1 && (cells > 2 || headers == cells) {
		return first
	}
	return nil
}

// ColumnHeader returns the header above a cell, or nil.
func (e *Element) ColumnHeader() *Element {
	headers := e.HeaderRow()
	if headers == nil || headers == e.Parent {
		return nil
	}
	column := 0
	for cell := e.Previous(); cell != nil; cell = cell.Previous() {
		column += cell.Span()
	}
	for header := range headers.Children() {
		if column -= header.Span(); column < 0 {
			return header
		}
	}
	return nil
}

// Span is the number of columns that a cell covers, and 0 for any other element.
func (e *Element) Span() int {
	if e.Tag != "td" && e.Tag != "th" {
		return 0
	}
	span, _ := strconv.Atoi(e.Attr("colspan"))
	return min(max(span, 1), 100)
}
