package forms

import (
	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

// shortestEcho is the length from which a printed secret is also looked for elsewhere on the page.
const shortestEcho = 6

// maskPrintedSecrets takes out the secrets that only their place gives away: a
// value under the column "Password", or beside the term "API key".
func (x *Index) maskPrintedSecrets() {
	kinds := map[*page.Element]secrets.Secret{}
	for _, e := range x.Page.Elements {
		if e.Tag != "td" && e.Tag != "dd" && e.Tag != "li" || e.Size() > 4 {
			continue
		}
		value := e.TextWithout(func(d *page.Element) bool { return d.IsAction() || d.Visibility > e.Visibility })
		if !secrets.CouldBeSecret(value) {
			continue
		}
		for _, label := range labelsOfValue(e) {
			if label == nil || label.Size() > 6 {
				continue
			}
			kind, known := kinds[label]
			if !known {
				kind = secrets.ClassifyPrinted(label.Text())
				kinds[label] = kind
			}
			if kind != "" {
				e.ReplaceText(secrets.Mask)
				x.learnPrinted(value)
			}
		}
	}
}

func (x *Index) learnPrinted(value string) {
	if len(value) >= shortestEcho {
		x.Redactor.Learn(value)
	}
}

// labelsOfValue returns what may name the value in a cell, a definition or a list item.
func labelsOfValue(e *page.Element) [2]*page.Element {
	switch e.Tag {
	case "dd":
		return [2]*page.Element{e.Previous()}
	case "li":
		if above := e.Parent.Previous(); above != nil {
			return [2]*page.Element{above, above.Previous()}
		}
	case "td":
		// In a row of data, the cell before is another value.
		if before := e.Previous(); before != nil && before.Previous() == nil {
			return [2]*page.Element{e.ColumnHeader(), before}
		}
		return [2]*page.Element{e.ColumnHeader()}
	}
	return [2]*page.Element{}
}
