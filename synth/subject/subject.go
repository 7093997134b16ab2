// Package subject finds what an action is about, in the page's own words: the record, the
// selected rows, the page's question and the amount. The approval panel shows these.
package subject

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/page"
)

const (
	// reach is how many elements before a control its heading and question may stand.
	reach = 400
	// longestQuestion tells what a page asks from an article that happens to stand above a button.
	longestQuestion = 600
	// mostFieldsInRecord is how many fields a row may have beside its data, such as a quantity.
	mostFieldsInRecord = 3
)

// Text is something that the page says, and where.
type Text struct {
	Words   string
	Element *page.Element
}

// Subject is what an action is about. Any part may be missing.
type Subject struct {
	// Record is the row or card that holds the control.
	Record Text
	// Heading names the dialog or section that holds it.
	Heading Text
	// Question is what the page says between that heading and the control, a block each.
	Question []Text
	// Selected are the rows that are ticked or highlighted, for a control that is in no row itself.
	Selected []Row
	Amount   Text
	InDialog bool
}

// Of describes the action that e starts. form is the form that it sends, or nil.
func Of(e, form *page.Element) Subject {
	dialog := e.Closest((*page.Element).IsDialog)
	s := Subject{Heading: Heading(e), InDialog: dialog != nil}
	if row := e.Row(); row != nil && !laysOutForm(row, form) {
		s.Record = Text{row.RowText(), row}
		s.Amount = totalIn(row.Subtree())
		return s
	}
	s.Question = question(e, s.Heading.Element, dialog)
	s.Selected = selectedRows(e, form)
	if dialog != nil {
		s.Amount = totalIn(dialog.Subtree())
	} else {
		s.Amount = totalIn(e.Page.Elements)
	}
	return s
}

// laysOutForm reports whether a row or card is only a part of a form's layout, and so no record.
func laysOutForm(row, form *page.Element) bool {
	if form == nil {
		return false
	}
	if form.Contains(row) && !row.HasRecordRole() {
		return true
	}
	fields := row.FindAll(func(e *page.Element) bool { return e.IsVisible() && isTypedField(e) })
	words := row.TextWithout(func(d *page.Element) bool {
		return d.Tag == "label" || d.Role == "button" || d.Visibility > row.Visibility
	})
	return len(fields) > mostFieldsInRecord || !strings.ContainsFunc(words, page.IsAlphanumeric)
}

// Heading returns the title of the dialog that e is in, or else the heading that it stands under.
func Heading(e *page.Element) Text {
	if dialog := e.Closest((*page.Element).IsDialog); dialog != nil {
		if title := dialog.Find(isTitle); title != nil && title.Index() < e.Index() {
			return Text{title.Text(), title}
		}
		return Text{dialog.DeclaredName(), dialog}
	}
	for _, earlier := range slices.Backward(before(e, nil)) {
		if isTitle(earlier) && !isInOtherPart(earlier, e) {
			return Text{earlier.Text(), earlier}
		}
	}
	return Text{}
}

func isTitle(e *page.Element) bool {
	isMarked := e.Role == "heading" || e.Size() <= 5 && e.HasHint("titlebar")
	return isMarked && e.Visibility == page.Visible && e.Text() != ""
}

// before returns the elements that stand before e, back to start if that is near enough.
func before(e, start *page.Element) []*page.Element {
	from := max(e.Index()-reach, 0)
	if start != nil {
		from = max(from, start.Index())
	}
	return e.Page.Elements[from:e.Index()]
}

// isInOtherPart reports whether other is in a menu, a frame, a form or a card that e is not in.
func isInOtherPart(other, e *page.Element) bool {
	isPart := page.WithRole("navigation", "banner", "contentinfo", "complementary", "dialog", "frame", "article", "form")
	return other.Closest(func(a *page.Element) bool { return isPart(a) && !a.Contains(e) }) != nil
}

// question returns nothing if the text is long, or if fields stand in it: then it only explains them.
func question(e, heading, dialog *page.Element) []Text {
	var blocks []Text
	length := 0
	for _, block := range before(e, cmp.Or(heading, dialog)) {
		if block.Visibility != page.Visible || isInOtherPart(block, e) {
			continue
		}
		if isTypedField(block) {
			return nil
		}
		words := ownWords(block, heading)
		length += len(words)
		if length > longestQuestion && dialog == nil {
			return nil
		}
		if words != "" {
			blocks = append(blocks, Text{words, block})
		}
	}
	return blocks
}

func isTypedField(e *page.Element) bool {
	return e.IsControl() && e.Role != "checkbox" && e.Role != "radio" && e.Type() != "hidden"
}

// ownWords returns a block's prose. A block of nothing but links and buttons has none.
func ownWords(block, heading *page.Element) string {
	isHeading := heading != nil && isTitle(heading) && heading.Contains(block)
	if isHeading || !block.Is(page.Block) || block.Closest(isControlText) != nil {
		return ""
	}
	isElsewhere := func(d *page.Element) bool {
		return d.Is(page.Block) || d.Visibility != page.Visible || isControlText(d)
	}
	withoutLinks := block.TextWithout(func(d *page.Element) bool { return isElsewhere(d) || d.IsAction() })
	if !strings.ContainsFunc(withoutLinks, page.IsAlphanumeric) {
		return ""
	}
	return block.TextWithout(isElsewhere)
}

func isControlText(e *page.Element) bool { return e.Role == "button" || e.Tag == "label" }
