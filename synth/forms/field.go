package forms

import (
	"cmp"
	"slices"

	"webmcpd/safety/secrets"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// Kind is the sort of value that a field takes.
type Kind int

// The kinds of field.
const (
	Text Kind = iota
	Number
	Toggle
	Files
	Choice  // one of several options
	Choices // any of several options
)

// Field is one value that a person sets, through one control or a group of them.
type Field struct {
	Kind Kind
	// Element is the first of Controls.
	Element  *page.Element
	Controls []*page.Element
	// Form is nil for a field outside any form.
	Form   *Form
	Secret secrets.Secret

	index    *Index
	rawLabel string
	// qualifier tells the field from others of its form that have the same label.
	qualifier string
	options   []Option
	// folded is made on first use.
	folded *string
}

func isFilled(e *page.Element) bool {
	if e.IsTickable() {
		return e.IsChosen()
	}
	return e.Value() != "" || e.State != nil && e.State.Filled
}

// Name is the field's name attribute, or else its id.
func (f *Field) Name() string { return cmp.Or(f.Element.Carrier().Attr("name"), f.Element.Attr("id")) }

// Role is what agents are told that the field is: its ARIA role, or "file", which has none.
func (f *Field) Role() string {
	if f.Kind == Files {
		return "file"
	}
	return cmp.Or(f.Element.Role, "textbox")
}

// Param is the field's parameter name, before clashes are resolved.
func (f *Field) Param() string {
	return naming.Param(f.index.Label(f.Name(), 100), f.index.Label(f.rawLabel, 80))
}

// Label is what a person would call the field, clean and short.
func (f *Field) Label() string { return f.shortLabel(80) }

// foldedLabel returns the label without case or accents. A fill compares each of its keys with that of every field.
func (f *Field) foldedLabel() string {
	if f.folded == nil {
		folded := loosely(f.Label())
		f.folded = &folded
	}
	return *f.folded
}

func (f *Field) shortLabel(limit int) string {
	label := f.rawLabel
	if label == "" && !f.Element.IsNative() && !f.Element.Carrier().Has("name") {
		label = f.codeName()
	}
	label = f.index.Label(cmp.Or(label, f.Name(), f.Element.Role), limit)
	if f.qualifier != "" {
		label += " (" + f.index.Label(f.qualifier, 30) + ")"
	}
	return label
}

// IsIncidental reports whether the field is a convenience of the page, such as an editor's
// palette or a box that ticks all rows, and so not worth a parameter.
func (f *Field) IsIncidental() bool {
	e := f.Element
	if e.Carrier().Has("name") || e.StandIn != nil {
		return e.Tag == "select" && f.Form.isRepeated(e)
	}
	isRealForm := f.Form.Element.Tag == "form"
	// A control that a script has put into a form, and that the form does not own, may be an editor's.
	isAdded := isRealForm && e.Form == nil
	inToolbar := e.Closest(func(a *page.Element) bool {
		return a.Role == "toolbar" || isAdded && a.Size() < f.Form.Element.Size() && a.HasHint("toolbar")
	}) != nil
	isUnlabelledWidget := isRealForm && !e.IsNative() && f.rawLabel == ""
	isOpenText := e.Visibility == page.Visible && f.Kind == Text
	return inToolbar || selectsAllRows(e) || isUnlabelledWidget && !isOpenText
}

// DependsOnChoice reports whether the field is the "other" box of the choice before it,
// which the page requires only for some options.
func (f *Field) DependsOnChoice() bool {
	at := slices.Index(f.Form.Fields, f)
	return at > 0 && f.Form.Fields[at-1].Kind == Choice && f.Element.HasAttrWord("name", "other", "custom")
}

// Required reports whether the form cannot be sent without this field.
func (f *Field) Required() bool {
	return f.Element.Has("required") || f.Element.Attr("aria-required") == "true" ||
		f.Element.Role == "radio" && slices.ContainsFunc(f.Controls, func(e *page.Element) bool { return e.Has("required") })
}

// Filled reports whether the field holds anything, even a withheld value.
func (f *Field) Filled() bool {
	if f.Kind == Choice || f.Kind == Choices {
		return f.Element.State != nil && f.Element.State.Filled ||
			slices.ContainsFunc(f.Options(), func(o Option) bool { return o.Chosen && o.Value != "" })
	}
	return isFilled(f.Element)
}

// StartsFilled reports whether the page came with a value in the field.
func (f *Field) StartsFilled() bool {
	if f.Element.Tag == "select" {
		option := defaultOption(f.Element)
		return option != nil && option.Has("selected") && option.Value() != ""
	}
	return slices.ContainsFunc(f.Controls, func(e *page.Element) bool {
		return e.Has("checked") || e.Is(page.Prefilled) && (f.Kind == Text || f.Kind == Number)
	})
}

// IsLongText reports whether the field takes several lines.
func (f *Field) IsLongText() bool {
	return f.Element.Tag == "textarea" || f.Element.Is(page.Editable) || f.Element.Attr("aria-multiline") == "true"
}

// Lock says why a person cannot change the field now, or is "".
func (f *Field) Lock() string {
	e := f.Element
	switch {
	case !slices.ContainsFunc(f.Controls, func(c *page.Element) bool { return !c.IsDisabled() }):
		return "disabled"
	case e.IsBlocked():
		return "behind a dialog"
	case f.list() != nil && e.Tag == "input":
	case e.StandIn == nil && f.Kind <= Number && (e.Has("readonly") || e.Attr("aria-readonly") == "true"):
		return "read-only"
	}
	return ""
}

// Value returns what the field holds: text, a boolean, an option's label or a list of labels.
func (f *Field) Value() any {
	switch f.Kind {
	case Toggle:
		return f.Element.IsChosen()
	case Files:
		return f.attached()
	case Choice, Choices:
		labels := []string{}
		for _, option := range f.Options() {
			if option.Chosen {
				labels = append(labels, option.Label)
			}
		}
		if f.Kind == Choices {
			return labels
		}
		if len(labels) > 0 {
			return labels[0]
		}
		if f.Element.Role != "combobox" || f.hasItems() {
			return ""
		}
	}
	return f.Element.Value()
}

// SetByAgent reports whether the field holds an agent's value that nobody has approved.
func (f *Field) SetByAgent() bool {
	return slices.ContainsFunc(f.Controls, func(e *page.Element) bool { return e.Is(page.AgentSet) })
}

// Complaint returns the browser's reason to reject the field's value, or "".
func (f *Field) Complaint() string {
	if f.Element.State == nil {
		return ""
	}
	return f.Element.State.Invalid
}
