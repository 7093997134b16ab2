package page

import (
	"strconv"
	"strings"
)

// IsCell reports whether e is a cell of a table or of an ARIA grid.
func (e *Element) IsCell() bool {
	switch e.Role {
	case "cell", "gridcell", "columnheader", "rowheader":
		return true
	}
	return e.Tag == "td" || e.Tag == "th"
}

func (e *Element) isTable() bool {
	return e.Tag == "table" || e.Role == "table" || e.Role == "grid" || e.Role == "treegrid"
}

func anyElement(*Element) bool { return true }

func (e *Element) countChildren(test func(*Element) bool) int {
	count := 0
	for child := range e.Children() {
		if test(child) {
			count++
		}
	}
	return count
}

// IsDataRow tells a row of data from one that lays out the page.
func (e *Element) IsDataRow() bool {
	cells := e.countChildren(anyElement)
	return e.Role == "row" && cells > 1 && e.size < 40*cells && e.Find(func(d *Element) bool {
		return d.isTable() || d.Role == "heading" || d.boundsRows()
	}) == nil
}

// HeaderRow returns the row of column headers above e, or nil if e's table has none.
func (e *Element) HeaderRow() *Element {
	table := e.Closest((*Element).isTable)
	if table == nil {
		return nil
	}
	if table.headerRow == nil {
		table.headerRow = new(table.findHeaderRow())
	}
	return *table.headerRow
}

func (e *Element) findHeaderRow() *Element {
	first := e.Find(WithRole("row"))
	if first != nil && first.countChildren(anyElement) == 1 && first.Next() != nil && first.size < 10 {
		first = first.Next() // below a title that spans the table
	}
	if first == nil {
		return nil
	}
	if first.Parent.Tag == "thead" || first.hasHeaderCells() || first.looksLikeHeader() {
		return first
	}
	return nil
}

// hasHeaderCells allows one cell that is no header, such as an empty corner.
func (e *Element) hasHeaderCells() bool {
	headers := e.countChildren(func(cell *Element) bool { return cell.Tag == "th" || cell.Role == "columnheader" })
	others := e.countChildren(anyElement) - headers
	return headers >= 2 && others <= 1
}

// looksLikeHeader reports a row that is marked with bold type, a colour or a class, as on old pages.
func (e *Element) looksLikeHeader() bool {
	cells, next := e.countChildren(anyElement), e.Next()
	if next != nil && next.countChildren(anyElement) == 1 {
		next = next.Next() // below the title of a group of rows
	}
	headsData := next != nil && next.countChildren(anyElement) == cells && e.IsDataRow() && next.IsDataRow()
	if !headsData || e.Text() == "" || e.holdsValues() {
		return false
	}
	return e.countChildren((*Element).looksLikeHeaderCell) == cells || e.hasHeaderHint() || e.hasOwnColour()
}

// holdsValues reports a row with fields. A checkbox among words without a date or a number selects all rows.
func (e *Element) holdsValues() bool {
	hasDigits := e.Text() != WithoutDigits(e.Text())
	return e.Find(func(d *Element) bool { return d.IsControl() && (hasDigits || d.Role != "checkbox") }) != nil
}

func (e *Element) hasOwnColour() bool {
	colour, second := e.Keyword("bgcolor"), e.Next()
	recurs := colour == second.Keyword("bgcolor") || second.Next() != nil && colour == second.Next().Keyword("bgcolor")
	return colour != "" && !recurs && e.Text() == WithoutDigits(e.Text())
}

func (e *Element) hasHeaderHint() bool { return e.HasHint("header", "head", "heading") }

func (e *Element) looksLikeHeaderCell() bool {
	isBoldOrEmpty := !strings.ContainsFunc(e.TextWithout(Tagged("b", "strong")), IsAlphanumeric)
	return e.Tag != "th" && (isBoldOrEmpty || e.hasHeaderHint())
}

// column counts the columns before a cell.
func (e *Element) column() int {
	column := 0
	for cell := range e.Parent.Children() {
		if cell == e {
			break
		}
		column += cell.Span()
	}
	return column
}

// ColumnHeader returns the header above a cell, or nil.
func (e *Element) ColumnHeader() *Element {
	headers := e.HeaderRow()
	if headers == nil || headers == e.Parent {
		return nil
	}
	return headers.CellOver(e)
}

// CellOver returns the row's cell that is in the same column as another row's, or nil.
func (e *Element) CellOver(cell *Element) *Element {
	column := cell.column()
	for own := range e.Children() {
		column -= own.Span()
		if column < 0 {
			return own
		}
	}
	return nil
}

// Span is the number of columns that a cell covers, and 0 for any other element.
func (e *Element) Span() int {
	if !e.IsCell() {
		return 0
	}
	span, given := e.Lookup("colspan")
	if !given {
		return 1
	}
	count, _ := strconv.Atoi(span)
	return min(max(count, 1), 100)
}
