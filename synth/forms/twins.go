package forms

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// tellApart gives a qualifier to the fields of a form that share a label: what their
// names do not share if they stand together, or else their row or section.
func tellApart(fields []*Field) {
	counts := make(map[string]int, len(fields))
	for _, field := range fields {
		counts[field.rawLabel]++
	}
	for start := 0; start < len(fields); {
		label, end := fields[start].rawLabel, start+1
		for end < len(fields) && fields[end].rawLabel == label && standTogether(fields[start], fields[end]) {
			end++
		}
		switch {
		case label == "" || counts[label] == 1:
		case end-start > 1 && counts[label] == end-start && strings.Count(label, "/") == end-start-1 && !strings.ContainsAny(label, "(（"):
			// "Postcode / Town" names each of its boxes.
			for i, part := range strings.Split(label, "/") {
				fields[start+i].rawLabel = cmp.Or(tidy(part), label)
			}
		case end-start > 1:
			tellByName(fields[start:end])
			if counts[label] > end-start {
				for _, field := range fields[start:end] {
					field.qualifier = strings.Trim(field.qualifier+", "+field.place(), ", ")
				}
			}
		default:
			fields[start].qualifier = fields[start].place()
		}
		start = end
	}
	numberLikeRows(fields)
}

// numberLikeRows falls back on numbers where rows have the same name, as a copy has its original's.
func numberLikeRows(fields []*Field) {
	alike := map[[2]string][]*Field{}
	for _, field := range fields {
		if field.qualifier != "" && field.gridRow() != nil {
			key := [2]string{field.rawLabel, field.qualifier}
			alike[key] = append(alike[key], field)
		}
	}
	for _, twins := range alike {
		first, last := twins[0].gridRow(), twins[len(twins)-1].gridRow()
		if first == last || first.Parent != last.Parent {
			continue
		}
		for _, field := range twins {
			field.qualifier += ", " + field.index.rowLabel(field.gridRow())
		}
	}
}

// gridRow returns the field's row in a table with headers, or nil.
func (f *Field) gridRow() *page.Element {
	row := f.Element.Closest(page.WithRole("row"))
	if row == nil || row.HeaderRow() == nil {
		return nil
	}
	return row
}

func standTogether(a, b *Field) bool {
	around := a.Element.Closest(func(e *page.Element) bool {
		return e.Role == "row" || e.Tag == "fieldset" || e.Contains(b.Element)
	})
	return around != nil && around.Contains(b.Element) && around.Size() < 60 && around.Tag != "form"
}

// tellByName leaves the plain label to the one that it means, such as the text box beside a select of units.
func tellByName(twins []*Field) {
	typed := slices.DeleteFunc(slices.Clone(twins), func(f *Field) bool { return f.Kind > Number })
	var principal *Field
	if twins[0].Name() != "" && strings.HasPrefix(twins[1].Name(), twins[0].Name()) {
		principal = twins[0]
	} else if len(typed) == 1 {
		principal = typed[0]
	}
	for i, field := range twins {
		if field == principal {
			continue
		}
		field.qualifier = placeholder(field.Element)
		if field.qualifier == "" || len(field.qualifier) > 16 {
			shared := words.Split(twins[(i+1)%len(twins)].Name() + " " + field.rawLabel)
			own := slices.DeleteFunc(words.Split(field.Name()), func(word string) bool { return slices.Contains(shared, word) })
			field.qualifier = strings.Join(own, " ")
		}
	}
}

// place returns the words of the field's row, the text that its row came with, or its legend.
func (f *Field) place() string {
	if row := f.gridRow(); row != nil {
		if cell := cellOf(f.Element); cell != nil && rowName(cell) != "" && !strings.Contains(f.rawLabel, rowName(cell)) {
			return rowName(cell)
		}
		number := f.index.rowLabel(row)
		for _, e := range row.Descendants() {
			if first := f.index.fieldOf[e]; first != nil && first.Kind == Text && first.Secret == "" && first != f {
				return cmp.Or(servedText(e), number)
			} else if first == f {
				break
			}
		}
		return number
	}
	if group := f.Element.Closest(page.Tagged("fieldset")); group != nil && legendIn(group) != f.rawLabel {
		return legendIn(group)
	}
	return ""
}

// servedText returns the text that a box came with, while it still holds it. A cloned
// row keeps its original's value attribute, even after the script has emptied the box.
func servedText(box *page.Element) string {
	if box.Value() != box.Attr("value") {
		return ""
	}
	return box.Value()
}

// rowLabel counts a table's rows below its headers, from 1. Hidden templates and removed rows do not count.
func (x *Index) rowLabel(row *page.Element) string {
	if x.rowNumbers[row] == 0 {
		number := 0
		for other := range row.Parent.Children() {
			x.rowNumbers[other] = number + 1
			isShown := other.Visibility <= max(row.Parent.Visibility, page.Collapsed)
			if isShown && other != row.HeaderRow() {
				number++
			}
		}
	}
	return "row " + strconv.Itoa(x.rowNumbers[row])
}
