package reading

import (
	"slices"

	"webmcpd/synth/page"
)

// isCaptionOver reports whether a small panel around e opens with these words, in plain text.
func (n naming) isCaptionOver(e *page.Element, phrase []string) bool {
	const largestPanel = 80
	for inner := e; inner.Parent != nil && inner.Parent.Size() <= largestPanel; inner = inner.Parent {
		// What stands before a record is another record, whose words must not pick this one's control.
		if inner.HasRecordRole() || e.IsAction() && inner != e && !inner.IsWrapper() {
			return false
		}
		first := inner.Parent.Find((*page.Element).IsVisible)
		if first != nil && isCaptionOf(inner, first) && slices.Equal(split(n.index.Redactor.Text(first.Text())), phrase) {
			return true
		}
	}
	return false
}

// isCaptionOf reports whether a panel's first part heads a later one. A caption reaches only as far as the next of its kind.
func isCaptionOf(part, first *page.Element) bool {
	isSameKind := first.Has("class") && first.Attr("class") == part.Attr("class")
	if first == part || isSameKind || !isShortText(first) {
		return false
	}
	for between := first.Next(); between != nil && between != part; between = between.Next() {
		if between.Tag == first.Tag && between.Attr("class") == first.Attr("class") && isShortText(between) {
			return false
		}
	}
	return true
}

func isShortText(e *page.Element) bool {
	const largest = 4
	return e.Size() <= largest && !slices.ContainsFunc(e.Subtree(), (*page.Element).IsOperable)
}

// SwitchBeside returns the switch that plain text describes, or nil. It must be the only control near the text.
func SwitchBeside(text *page.Element) *page.Element {
	const largestSetting = 16
	for around := text; around != nil && around.Size() <= largestSetting; around = around.Parent {
		controls := around.FindAll(func(d *page.Element) bool { return d.IsOperable() && d.Visibility <= page.VisuallyHidden })
		if len(controls) == 0 {
			continue
		}
		control := controls[0]
		isAlone := control.Contains(controls[len(controls)-1])
		isTitle := around.Text() == text.Text() || text.Previous() == nil
		// In a table, the column says what a switch is for.
		hasOtherName := control.HeaderRow() != nil || control.DeclaredName() != "" && !holdsAll(split(control.DeclaredName()), split(text.Text()))
		if isAlone && isTitle && isSwitch(control) && !hasOtherName {
			return control
		}
		return nil
	}
	return nil
}

// isSwitch leaves out the toggles that only open something.
func isSwitch(e *page.Element) bool {
	if e.Role == "switch" {
		return true
	}
	opens := e.Has("aria-expanded") || e.Has("aria-haspopup") || e.HasHint("dropdown", "menu", "nav", "sidebar", "tree", "collapse", "expand")
	hasIcon := slices.ContainsFunc(e.Subtree(), page.Tagged("svg", "i", "img"))
	return e.HasHint("switch", "toggle") && e.Text() == "" && !opens && !hasIcon
}
