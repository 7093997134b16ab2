package subject

import (
	"strings"

	"webmcpd/synth/page"
)

// Row is a selected row of a list.
type Row struct {
	Text
	// Box is the checkbox that selects it, or nil.
	Box *page.Element
}

// selectedRows returns the rows that e's form would send or, if it has none, all that are selected.
func selectedRows(e, form *page.Element) []Row {
	var rows []Row
	for _, row := range e.Page.Elements {
		if !isListRow(row) || row.Visibility != page.Visible {
			continue
		}
		box := selectingBox(row)
		isTicked := box != nil && box.IsChosen()
		isHighlighted := row.Attr("aria-selected") == "true" || row.HasHint("selected")
		isSent := form == nil || form.Contains(row) || box != nil && box.Form == form
		if isSent && (isTicked || isHighlighted) {
			rows = append(rows, Row{Text{dataOf(row), row}, box})
		}
	}
	return rows
}

// isListRow leaves out header rows, and the items of menus, which are highlighted too.
func isListRow(e *page.Element) bool {
	if e.Role == "row" {
		return e.IsDataRow() && e.Closest(page.Tagged("thead", "tfoot")) == nil
	}
	return e.Role == "listitem" && selectingBox(e) != nil && selectingBox(e).Row() == e
}

// selectingBox returns the checkbox that comes before a row's words, or nil. One with a visible label is a setting.
func selectingBox(row *page.Element) *page.Element {
	box := row.Find(page.WithRole("checkbox"))
	if box == nil || box.Closest(page.Tagged("label")) != nil {
		return nil
	}
	for child := range row.Children() {
		if child.Contains(box) {
			return box
		}
		if child.Text() != "" {
			return nil
		}
	}
	return nil
}

// dataOf returns a row's cells, without its buttons.
func dataOf(row *page.Element) string {
	var cells []string
	for cell := range row.Children() {
		if cell.IsCell() && cell.Visibility == page.Visible && cell.RowText() != "" {
			cells = append(cells, cell.RowText())
		}
	}
	if len(cells) == 0 {
		return row.RowText()
	}
	return strings.Join(cells, " · ")
}
