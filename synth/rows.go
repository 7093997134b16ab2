package synth

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/schema"
)

// row is one of the forms that share a tool, and the part of the page that tells it from the others.
type row struct {
	form   *forms.Form
	around *page.Element
	text   string
}

// pickRow returns the one form whose row the words, or a ref, describe.
func (d *document) pickRow(group []*forms.Form, wanted string) (*forms.Form, error) {
	if len(group) == 1 {
		return group[0], nil
	}
	var rows []row
	target := d.Page.ByRef(wanted)
	for _, form := range group {
		r := row{form, form.Element, form.Title() + " " + form.Element.Text()}
		if around := form.Element.Row(); around != nil {
			r = row{form, around, around.RowText()}
		}
		if target != nil && r.around.Contains(target) {
			return form, nil
		}
		r.text = d.Redactor.Text(r.text)
		rows = append(rows, r)
	}
	problem := "no row has those words"
	switch matches := closestRows(rows, spaced(wanted)); {
	case len(matches) == 1:
		return matches[0].form, nil
	case len(matches) > 1:
		problem, rows = "several rows have those words. Add more, or pass a ref", first(matches, 8)
	}
	var options []string
	for _, r := range rows {
		options = append(options, d.Label(r.text, 70)+" (ref "+r.form.Element.Ref()+")")
	}
	return nil, schema.Invalid(rowParam, problem).With("options", forms.Nearest(wanted, options))
}

// closestRows returns the rows that have all of a phrase's words. It prefers those that
// have them together, and then those that have them as the whole text of an element.
func closestRows(rows []row, phrase string) []row {
	terms := strings.Fields(phrase)
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(terms) == 0 || !hasTerms(spaced(r.text), terms) })
	isPhrase := func(e *page.Element) bool { return e.Visibility == page.Visible && spaced(e.Text()) == phrase }
	for _, isFurther := range []func(row) bool{
		func(r row) bool { return !strings.Contains(spaced(r.text), phrase) },
		func(r row) bool { return r.around.Find(isPhrase) == nil },
	} {
		if fewer := slices.DeleteFunc(slices.Clone(rows), isFurther); len(fewer) > 0 {
			rows = fewer
		}
	}
	return rows
}

func hasTerms(text string, terms []string) bool {
	for _, term := range terms {
		if !words.IsUnspaced([]rune(term)[0]) {
			term = " " + term + " "
		}
		if !strings.Contains(text, term) {
			return false
		}
	}
	return true
}

// spaced returns a text's folded words, each with a space on both sides.
func spaced(text string) string { return " " + strings.Join(words.Split(words.Fold(text)), " ") + " " }
