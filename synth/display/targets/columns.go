package targets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webmcpd/synth/display/values"
	"webmcpd/synth/page"
)

// sampledRows are enough to tell what a column holds.
const sampledRows = 20

func cellsOf(row *page.Element) []*page.Element {
	return slices.DeleteFunc(slices.Collect(row.Children()), func(e *page.Element) bool { return e.Span() == 0 })
}

// findHeads adds the rows that are not items but have a cell in every column.
func (p *Page) findHeads(list *List, columns int) {
	var table *page.Element
	for _, item := range list.Items {
		if around := cmp.Or(item.Element.Closest(page.Tagged("table")), item.Element.Parent); around != table {
			table = around
			for _, row := range p.outermost(table, page.Tagged("tr")) {
				if p.itemAt[row] == nil && cellCount(row) == columns {
					list.Heads = append(list.Heads, &Item{Element: row, Parts: map[string][]*page.Element{}})
				}
			}
		}
	}
}

// readColumns makes a field of each column of a table.
func (p *Page) readColumns(list *List) {
	headers := cellsOf(list.Items[0].Element.HeaderRow())
	p.findHeads(list, len(headers))
	rows := slices.Concat(list.Items, list.Heads)
	cells := make([][]*page.Element, len(rows))
	for i, row := range rows {
		cells[i] = cellsOf(row.Element)
	}
	for column, header := range headers {
		if !p.has(header, shown) {
			continue
		}
		var sample []*page.Element
		for _, row := range cells[:min(len(list.Items), sampledRows)] {
			sample = append(sample, row[column])
		}
		field := &Field{Label: cmp.Or(p.text(header), header.Name()), Role: p.columnRole(header, sample)}
		if field.Role == titleRole && list.Field(titleRole) != nil {
			field.Role = textRole
		}
		field.Name = fieldName(p.redact(field.Label))
		if field.Name == "" || slices.ContainsFunc(list.Fields, func(f *Field) bool { return f.Name == field.Name }) {
			field.Name = "column_" + strconv.Itoa(column+1)
		}
		list.Fields = append(list.Fields, field)
		for i, row := range rows {
			row.Parts[field.Name] = cells[i][column : column+1 : column+1]
		}
	}
	if !slices.ContainsFunc(list.Fields, func(f *Field) bool { return f.Role == previousRole }) {
		for _, item := range list.Items {
			if p.has(item.Element, hasPrice|hasStruck) {
				p.notePreviousPrices(list, item, item.Element)
			}
		}
	}
}

func (p *Page) columnRole(header *page.Element, cells []*page.Element) string {
	votes := map[string]int{}
	isRepeated := map[string]bool{}
	filled := 0
	for _, cell := range cells {
		text := p.text(cell)
		if p.has(cell, hasContent) {
			filled++
		}
		switch {
		case p.isRating(cell) || p.find(cell, p.isRating) != nil:
			votes[ratingRole]++
		case p.has(cell, hasPrice) && !isPrice(p.currentText(cell)) && p.find(cell, p.isPreviousPrice) != nil:
			votes[previousRole]++
		case isPrice(p.currentText(cell)) || p.has(cell, hasDigit) && vocabulary().Has(p.text(header), "price"):
			votes[priceRole]++
		case values.IsDate(text):
			votes[dateRole]++
		case p.facts[cell.Index()]&hasContent == hasImage:
			votes[imageRole]++
		case strings.IndexFunc(text, unicode.IsLetter) == 0 && p.text(header) != "" && !p.has(cell, hasButton) && !isRepeated[text]:
			votes[titleRole]++
		}
		isRepeated[text] = true
	}
	for role, count := range votes {
		if count*2 > filled {
			return role
		}
	}
	return textRole
}
