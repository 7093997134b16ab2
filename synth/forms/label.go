package forms

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/synth/page"
)

// firstText returns the first text that one of the readers finds. The later ones do not run.
func firstText(e *page.Element, readers ...func(*page.Element) string) string {
	for _, read := range readers {
		if text := read(e); text != "" {
			return text
		}
	}
	return ""
}

// ancestors yields the elements around e, nearest first, up to a number of levels.
func ancestors(e *page.Element, levels int) iter.Seq[*page.Element] {
	return func(yield func(*page.Element) bool) {
		for around := e.Parent; around != nil && levels > 0 && yield(around); around = around.Parent {
			levels--
		}
	}
}

func labelOfField(first *page.Element) string {
	if first.Role == "radio" {
		return groupLabel(first)
	}
	return labelOf(first)
}

// labelOf names a control: by its accessible name, then table cells, neighbouring
// text, placeholder and title, and last by what it stands under.
func labelOf(e *page.Element) string {
	if e.IsTickable() {
		return firstText(e, declaredLabel, widgetLabel, standInName, settingName, boxText, cellLabel, textBefore, tooltip, nextCell, wrapperName, wordsAround)
	}
	label := firstText(e, inSentence, widgetLabel, standInName, datePart, wrapperName, strayLabel, captionLabel,
		textInCell, cellLabel, settingName, textBefore, placeholder, tooltip, rowAbove, legendOf)
	// A price or a count beside a field does not say what it is.
	if !hasLetter(label) && declaredLabel(e) == "" && !continuesField(e) {
		return cmp.Or(wordsAround(e), label)
	}
	return label
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// continuesField reports the second box of "Phone [ ]-[ ]".
func continuesField(e *page.Element) bool {
	before := e.Previous()
	return before != nil && before.IsControl()
}

// wordsAround returns the start of the words in the smallest part of the page that holds e and no other field.
func wordsAround(e *page.Element) string {
	const mostWords = 8
	isOther := func(d *page.Element) bool { return d != e && d.IsControl() && isReachable(d) && !e.Contains(d) }
	for around := range ancestors(e, 5) {
		holdsForm := around.Tag == "body" || e.Form != nil && around.Contains(e.Form)
		if holdsForm || around.Size() > 40 || around.Find(isOther) != nil {
			break
		}
		text := around.TextWithout(func(d *page.Element) bool { return d.Visibility > around.Visibility || d.Role == "button" || d == e })
		if split := strings.Fields(text); hasLetter(text) {
			return tidy(strings.Join(split[:min(len(split), mostWords)], " "))
		}
	}
	return ""
}

func declaredLabel(e *page.Element) string { return tidy(e.DeclaredName()) }

func placeholder(e *page.Element) string { return tidy(e.Attrs("placeholder", "aria-placeholder")) }

func tooltip(e *page.Element) string { return tidy(e.Attr("title")) }

// inSentence returns the declared label, completed if it only ends a sentence, as in "Close after [ ] days".
func inSentence(e *page.Element) string {
	name := declaredLabel(e)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLower(first) {
		return name
	}
	label, before := e.Next(), e.Previous()
	if e.Parent.Tag == "label" && before == nil && textAfter(e) == name {
		label, before = e.Parent, e.Parent.Previous()
	}
	if label == nil || label.Labelled() != e || before == nil || before.Tag != "label" {
		return name
	}
	start, other := tidy(before.Text()), before.Labelled()
	if start == "" || strings.HasPrefix(name, start) || other != nil && other.Role != "checkbox" {
		return name
	}
	return start + " _ " + name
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
	return declaredLabel(e.StandIn)
}

// wrapperName returns the name of a small element around the control, which widget kits label in its place.
func wrapperName(e *page.Element) string {
	for around := range ancestors(e, 4) {
		if around.Role != "" && around.Role != "combobox" && around.Role != "radiogroup" {
			break
		}
		if name := declaredLabel(around); name != "" && around.Size() < 60 {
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
			} else if d.IsControl() && isReachable(d) {
				controls = append(controls, d)
			}
		}
		switch {
		case len(labels) > 1 || len(controls) > mostParts:
			return ""
		case len(labels) == 0:
		case !namesOther(labels[0]) && (len(controls) == 1 || labels[0].Index() < e.Index()):
			return tidy(labels[0].Text())
		default:
			return ""
		}
	}
	return ""
}

// namesOther reports a label of a control that is in use. One whose control a script has replaced is free again.
func namesOther(label *page.Element) bool {
	control := label.Labelled()
	return control != nil && isReachable(control)
}

// legendOf returns the legend of a small fieldset around the control.
func legendOf(e *page.Element) string {
	if group := e.Closest(page.Tagged("fieldset")); group != nil && group.Size() < 60 {
		return legendIn(group)
	}
	return ""
}

func legendIn(group *page.Element) string {
	if legend := group.Find(page.Tagged("legend")); legend != nil {
		return tidy(legend.Name())
	}
	return ""
}

// groupLabel names a group of radios or boxes by what stands before its first control.
func groupLabel(first *page.Element) string {
	if group := first.Closest(page.WithRole("radiogroup", "group")); group != nil && holdsOnlyGroup(group, first) {
		if name := firstText(group, declaredLabel, wrapperName, legendIn); name != "" {
			return name
		}
	}
	if cell := cellOf(first); cell != nil && cell.ColumnHeader() != nil {
		if first.Role == "radio" && cell.Parent.Find(func(d *page.Element) bool { return d != first && d.Attr("name") == first.Attr("name") }) != nil {
			return gridLabel(cell, cell.Find(func(d *page.Element) bool { return d != first && d.Role == "radio" }) != nil)
		}
		return cmp.Or(columnName(cell), "Rows")
	}
	start := cmp.Or(first.Closest(page.Tagged("label")), first)
	if before := start.Previous(); before != nil && before.Tag == "label" && before.Labelled() == first {
		start = before
	}
	return firstText(start, wrapperName, textInCell, cellLabel, textBefore, legendOf)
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
