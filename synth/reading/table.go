package reading

import (
	"strings"

	"webmcpd/synth/page"
)

// isFieldRow reports whether a row's first cell only labels the fields in its others.
func (w *writer) isFieldRow(row *page.Element) bool {
	control := w.firstControl(row)
	return control != nil && row.HeaderRow() == nil && !row.Descendants()[0].Contains(control)
}

func (w *writer) firstControl(row *page.Element) *page.Element {
	return row.Find(func(e *page.Element) bool { return e.Tag != "label" && w.index.FieldOf(e) != nil })
}

func (w *writer) fieldRow(row *page.Element) {
	w.space("\n")
	first := row.Descendants()[0]
	field := w.index.FieldOf(w.firstControl(row))
	repeatsLabel := len(field.Controls) == 1 && first.Find((*page.Element).IsAction) == nil &&
		strings.HasPrefix(field.Label(), strings.TrimRight(first.Text(), " :*"))
	w.inline++
	for cell := range row.Children() {
		if cell != first || !repeatsLabel || w.plain {
			w.child("", cell)
		}
	}
	w.inline--
	w.space("\n")
}

func (w *writer) row(row *page.Element) {
	w.space("\n")
	w.write("|")
	columns := 0
	for cell := range row.Children() {
		if cell.Visibility <= w.visibility && !cell.HoldsNoText() {
			w.gap = " "
			w.inline++
			w.element(cell)
			w.inline--
			w.gap = " "
			w.write(strings.Repeat("|", max(cell.Span(), 1)))
			columns += max(cell.Span(), 1)
		}
	}
	w.rowReference(row)
	if w.inline == 0 && row.HeaderRow() == row {
		w.out.WriteString("\n|" + strings.Repeat("-|", columns))
	}
	w.space("\n")
}
