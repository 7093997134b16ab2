package forms

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/synth/page"
)

// labelOf names a control: by its accessible name, then table cells, neighbouring
// text, placeholder and title, and last by what it stands under.
func labelOf(e *page.Element) string {
	isBox := e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch"
	if name := tidy(e.DeclaredName()); name != "" {
		return inSentence(e, name, isBox)
	}
	if name := standInName(e); name != "" {
		return name
	}
	if isBox {
		if selectsAllRows(e) {
			return "All rows"
		}
		return cmp.Or(tidy(e.Text()), boxText(e), cellLabel(e), textBeside(e, false), tidy(e.Attr("title")), nextCell(e), wrapperName(e))
	}
	hint := cmp.Or(tidy(e.Attrs("placeholder", "aria-placeholder")), tidy(e.Attr("title")))
	return cmp.Or(datePart(e), wrapperName(e), strayLabel(e), textInCell(e), cellLabel(e), textBeside(e, false), hint, rowAbove(e), legendOf(e))
}

// inSentence completes a label that only ends a sentence, as in "Close after [ ] days".
func inSentence(e *page.Element, name string, isBox bool) string {
	first, _ := utf8.DecodeRuneInString(name)
	label, before := e.Next(), e.Previous()
	if e.Parent.Tag == "label" && before == nil && textBeside(e, true) == name {
		label, before = e.Parent, e.Parent.Previous()
	}
	if isBox || !unicode.IsLower(first) || label == nil || label.Labelled() != e || before == nil || before.Tag != "label" {
		return name
	}
	if start := tidy(before.Text()); start != "" && !strings.HasPrefix(name, start) && (before.Labelled() == nil || before.Labelled().Role == "checkbox") {
		return start + " _ " + name
	}
	return name
}

// standInName returns the name of a widget that has taken over its control's label.
func standInName(e *page.Element) string {
	if e.StandIn == nil || e.StandIn.Role == "application" || e.Tag == "textarea" {
		return ""
	}
	if inner := e.StandIn.Find(page.WithRole("combobox")); inner != nil && e.StandIn.DeclaredName() == "" {
		// Some widgets add the option that they show to their name.
		return tidy(strings.Replace(inner.DeclaredName(), inner.Text(), "", 1))
	}
	return tidy(e.StandIn.DeclaredName())
}

// wrapperName returns the name of a small element around the control, which widget kits label in its place.
func wrapperName(e *page.Element) string {
	for around, levels := e.Parent, 0; around != nil && levels < 4; around, levels = around.Parent, levels+1 {
		if around.Role != "" && around.Role != "combobox" && around.Role != "radiogroup" {
			break
		}
		if name := tidy(around.DeclaredName()); name != "" && around.Size() < 60 {
			return name
		}
	}
	return ""
}

// strayLabel returns a label element that names no control, if it is the only one in a small group around e.
func strayLabel(e *page.Element) string {
	const mostParts = 3 // of a date or a telephone number
	for around := e.Parent; around != nil && around.Size() < 40 && around.Tag != "form" && around.Role != "row"; around = around.Parent {
		var labels, controls []*page.Element
		for _, d := range around.Descendants() {
			if d.Tag == "label" && d.Visibility < page.NotRendered {
				labels = append(labels, d)
			} else if d.IsControl() && d.Visibility <= page.Collapsed {
				controls = append(controls, d)
			}
		}
		switch {
		case len(labels) > 1 || len(controls) > mostParts:
			return ""
		case len(labels) == 0:
		case labels[0].Labelled() == nil && (len(controls) == 1 || labels[0].Index() < e.Index()):
			return tidy(labels[0].Text())
		default:
			return ""
		}
	}
	return ""
}

// legendOf returns the legend of a small fieldset around the control.
func legendOf(e *page.Element) string {
	if group := e.Closest(page.Tagged("fieldset")); group != nil && group.Size() < 60 {
		if legend := group.Find(page.Tagged("legend")); legend != nil {
			return tidy(legend.Name())
		}
	}
	return ""
}

// groupLabel names a group of radios or boxes by what stands before its first control.
func groupLabel(first *page.Element) string {
	if group := first.Closest(page.WithRole("radiogroup", "group")); group != nil && holdsOnlyGroup(group, first) {
		if name := cmp.Or(tidy(group.DeclaredName()), wrapperName(group)); name != "" {
			return name
		}
		if legend := group.Find(page.Tagged("legend")); legend != nil && legend.Name() != "" {
			return tidy(legend.Name())
		}
	}
	if cell := first.Closest((*page.Element).IsCell); cell != nil && cell.ColumnHeader() != nil {
		if first.Role == "radio" && cell.Parent.Find(func(d *page.Element) bool { return d != first && d.Attr("name") == first.Attr("name") }) != nil {
			return gridLabel(cell, cell.Find(func(d *page.Element) bool { return d != first && d.Role == "radio" }) != nil)
		}
		return cmp.Or(columnName(cell), "Rows")
	}
	start := cmp.Or(first.Closest(page.Tagged("label")), first)
	if before := start.Previous(); before != nil && before.Tag == "label" && before.Labelled() == first {
		start = before
	}
	return cmp.Or(wrapperName(start), textInCell(start), cellLabel(start), textBeside(start, false), legendOf(first))
}

func holdsOnlyGroup(group, first *page.Element) bool {
	return cmp.Or(group.Find((*page.Element).IsControl), first).Contains(first) && group.Find(func(d *page.Element) bool {
		return d.Tag == first.Tag && d.Role == first.Role && d.Attr("name") != first.Attr("name")
	}) == nil
}

// tidy drops the colons and stars around a label. Punctuation alone is no label.
func tidy(label string) string {
	label = strings.Trim(page.Squeeze(label), " :*：|")
	if !strings.ContainsFunc(label, page.IsAlphanumeric) {
		return ""
	}
	return label
}
