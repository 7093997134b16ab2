package forms

import (
	"cmp"
	"slices"

	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Button is one meaning with which a form can be sent.
type Button struct {
	// Element is nil for a form that is sent by pressing Enter.
	Element *page.Element
	// Label is clean, short and unique within its form.
	Label string
}

// EnterKey is the label of a form's only Button if it shows none.
const EnterKey = "Enter"

// Buttons returns the form's ways of being sent, the default first. Buttons that
// mean the same, such as a Save above and below, count once.
func (f *Form) Buttons() []Button {
	if f.buttons != nil {
		return f.buttons
	}
	var labels []string
	seen := map[string]int{}
	for _, e := range f.senders() {
		// A page that is one form may show a modal of its own.
		isBehindOwnModal := e.IsBlocked() && e.Page.Modal != nil && f.Element.Contains(e.Page.Modal)
		if isBehindOwnModal || f.isRepeated(e) {
			continue
		}
		label := cmp.Or(f.index.Label(firstText(e, buttonText, (*page.Element).Name, (*page.Element).IconName, nameAttribute, (*page.Element).ShownName), 50), "(no name)")
		meaning := label + "\x00" + e.Attrs("name", "value", "formaction", "formmethod", "onclick")
		if !e.Has("name") && e.Row() != nil {
			meaning += e.Row().RowText()
		}
		at, isRepeated := seen[meaning]
		if !isRepeated {
			seen[meaning] = len(f.buttons)
			f.buttons, labels = append(f.buttons, Button{Element: e}), append(labels, label)
		} else if e.Visibility < f.buttons[at].Element.Visibility {
			f.buttons[at].Element = e
		}
	}
	for i, label := range distinguish(labels, func(i int) string { return f.buttonQualifier(f.buttons[i].Element) }) {
		f.buttons[i].Label = label
	}
	if len(f.buttons) == 0 {
		// Enter presses the first submit button, seen or not, so that is the one to judge.
		f.buttons = []Button{{Label: EnterKey}}
		if i := slices.IndexFunc(f.Controls, (*page.Element).IsSubmitter); i >= 0 {
			f.buttons[0].Element = f.Controls[i]
		}
	}
	return f.buttons
}

func (f *Form) buttonQualifier(e *page.Element) string {
	if row := e.Row(); row != nil && f.Element.Contains(row) && row != f.Element {
		return f.index.Label(row.RowText(), 40)
	}
	if e.Tag == "button" {
		return f.index.Label(e.Attrs("name", "value"), 30)
	}
	return f.index.Label(cmp.Or(e.Attr("name"), e.Attr("id")), 30)
}

// HasButton reports whether a person sees a button that sends the form.
func (f *Form) HasButton() bool {
	e := f.Buttons()[0].Element
	return e != nil && isReachable(e)
}

// CanBeSent reports whether the form has a button, or is of the kind that Enter sends.
func (f *Form) CanBeSent() bool {
	if f.Buttons()[0].Element != nil {
		return f.HasButton() || slices.ContainsFunc(f.Fields, (*Field).takesEnter)
	}
	boxes := slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return !field.takesEnter() })
	return len(boxes) == 1 && (f.Element.Tag == "form" || len(f.Fields) == 1)
}

func (f *Field) takesEnter() bool { return f.Kind <= Number && f.Element.Tag == "input" }

func buttonText(e *page.Element) string { return tidy(e.Caption()) }

func nameAttribute(e *page.Element) string { return e.Attr("name") }

// isRepeated reports whether e is the copy, below a table, of a control above it. Long lists
// repeat their controls at the foot, where each needs a name of its own and gets a suffix.
func (f *Form) isRepeated(e *page.Element) bool {
	if f.named == nil {
		f.named = map[string]*page.Element{}
		for _, control := range slices.Backward(f.Controls) {
			f.named[control.Attr("name")] = control
		}
	}
	says := func(c *page.Element) string { return c.Attr("value") + c.Name() + page.Squeeze(c.RawText()) }
	name := e.Attr("name")
	for end := 1; end < len(name); end++ {
		first := f.named[name[:end]]
		isAbove := first != nil && first.Index() < e.Index() && isReachable(first)
		if isAbove && e.HeaderRow() == nil && says(first) == says(e) {
			return slices.ContainsFunc(e.Page.Elements[first.Index():e.Index()], page.Tagged("table"))
		}
	}
	return false
}

// NeedsRequired reports whether a button, which may be nil, needs the required fields. A draft or a deletion does not.
func (f *Form) NeedsRequired(button *page.Element) bool {
	if button == nil {
		return true
	}
	if button.Has("formnovalidate") {
		return false
	}
	isCheckedByBrowser := button.IsSubmitter() && !f.Element.SkipsValidation()
	purpose := f.index.purposeOf(button)
	return isCheckedByBrowser || purpose != naming.Destroys && purpose != naming.Dismisses
}

// ButtonLabels returns the labels of Buttons.
func (f *Form) ButtonLabels() []string {
	var labels []string
	for _, button := range f.Buttons() {
		labels = append(labels, button.Label)
	}
	return labels
}

// Button returns the button with this label.
func (f *Form) Button(label string) (Button, error) {
	for _, button := range f.Buttons() {
		if loosely(button.Label) == loosely(label) {
			return button, nil
		}
	}
	return Button{}, result.Fail(result.Invalid, "submit: the form has no such button. Pass one of the options.").
		With("field", "submit").With("options", Nearest(label, f.ButtonLabels()))
}
