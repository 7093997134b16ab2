package forms

import (
	"cmp"
	"regexp"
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
	// aside tells the field from others of its form that have the same label.
	aside   string
	options []Option
}

type groupKey struct {
	owner      *page.Element
	role, name string
}

var (
	templateName = regexp.MustCompile(`(?i)__(prefix|name|index|i)__|\{\{.*\}\}|\$\{.*\}|\[(new_record|%\w+%?|\{\w+\})\]`)
	showsDots    = regexp.MustCompile(`(?i)text-security\s*:\s*(disc|circle|square)`)
	decoyLabel   = regexp.MustCompile(`(?i)leave (this|it)( field)? (blank|empty)|(do not|don't) fill|if you are (a )?human`)
)

// isField tells a control that a person would use from decoys, templates and the parts of widgets.
func (x *Index) isField(e *page.Element) bool {
	if !e.IsControl() || e.Visibility > page.Collapsed || e.Is(page.InWidget) || templateName.MatchString(e.Attr("name")) {
		return false
	}
	if !e.IsNative() {
		wraps := e.Find(func(d *page.Element) bool {
			return d.IsControl() && d.Role != "listbox" && d.Visibility <= page.Collapsed && !showsChoice(d)
		})
		return (wraps == nil || e.Is(page.Editable)) && !isPopup(e) && !showsChoice(e) && e.Parent.Closest(isEditable) == nil
	}
	if e.Attr("tabindex") != "-1" || e.StandIn != nil || e.Has("readonly") {
		return true
	}
	// Out of the tab order is no proof alone: toolbars and groups move the focus themselves.
	silenced := e.Closest(func(a *page.Element) bool { return a.Attr("aria-hidden") == "true" }) != nil
	return !silenced && (x.Page.Live || e.Role != "textbox")
}

// showsChoice reports whether e only displays the value of the combobox around it.
func showsChoice(e *page.Element) bool {
	return !e.IsNative() && e.Attr("aria-readonly") == "true" && e.Parent.Closest(page.WithRole("combobox")) != nil
}

func isEditable(e *page.Element) bool { return e.Is(page.Editable) }

// isPopup reports whether e is the list of some combobox.
func isPopup(e *page.Element) bool {
	if e.Role != "listbox" {
		return false
	}
	for around, levels := e.Parent, 0; around != nil && levels < 3; around, levels = around.Parent, levels+1 {
		if around.Role == "combobox" || around.Find(func(d *page.Element) bool { return d != e && listOf(d) == e }) != nil {
			return true
		}
	}
	return false
}

func (x *Index) addField(e *page.Element, form *Form, groups map[groupKey]*Field) {
	key := groupKey{e.Form, e.Role, e.Attr("name")}
	if e.Role == "radio" && !e.Has("name") {
		key = groupKey{cmp.Or(e.Closest(page.WithRole("radiogroup")), e.Closest(page.WithRole("group")), e.Parent), e.Role, "aria"}
	}
	groupable := key.name != "" && (e.Role == "radio" || e.Role == "checkbox")
	if field := groups[key]; groupable && field != nil {
		if field.Controls = append(field.Controls, e); field.Kind == Toggle {
			field.Kind, field.rawLabel = Choices, groupLabel(field.Element)
		}
		x.fieldOf[e] = field
		return
	}
	field := &Field{Kind: kindOf(e), Element: e, Controls: []*page.Element{e}, Form: form, index: x}
	if e.Role == "radio" {
		field.rawLabel = groupLabel(e)
	} else {
		field.rawLabel = labelOf(e)
	}
	// The second box of "Phone [ ]-[ ]" goes on where the first left off.
	if earlier := x.fieldOf[e.Previous()]; field.rawLabel == "" && earlier != nil && earlier.Kind == field.Kind && field.Kind != Toggle && e.Parent.Tag != "form" {
		field.rawLabel = earlier.rawLabel
	}
	if field.Kind == Text && decoyLabel.MatchString(field.rawLabel) && (!x.Page.Live || e.Attr("tabindex") == "-1") {
		return
	}
	if groupable {
		groups[key] = field
	}
	if x.Fields, x.fieldOf[e] = append(x.Fields, field), field; form != nil {
		form.Fields = append(form.Fields, field)
	}
}

func kindOf(e *page.Element) Kind {
	switch {
	case e.Tag == "select" && e.Has("multiple"), e.Role == "listbox" && e.Attr("aria-multiselectable") == "true":
		return Choices
	case e.Tag == "select", e.Role == "radio":
		return Choice
	case e.Role == "checkbox", e.Role == "switch":
		return Toggle
	case e.Role == "slider", e.Role == "spinbutton":
		return Number
	case !e.IsNative() && len(ariaOptions(e)) > 0:
		return Choice
	}
	return Text
}

func plainField(e *page.Element, label string) secrets.Field {
	return secrets.Field{
		Type: e.Type(), Name: e.Attr("name"), ID: e.Attr("id"), Label: label, Placeholder: e.Attr("placeholder"),
		Autocomplete: e.Attr("autocomplete"), WasPassword: e.State != nil && e.State.WasPassword || showsDots.MatchString(e.Attr("style")),
	}
}

// classify marks the secret ones among fields that stand together, and learns their values.
func (x *Index) classify(fields []*Field) {
	plain := make([]secrets.Field, len(fields))
	for i, field := range fields {
		plain[i] = plainField(field.Element, field.rawLabel)
	}
	for i, secret := range secrets.ClassifyAll(plain) {
		fields[i].Secret = x.settleSecret(fields[i].Element, cmp.Or(secret, secretOfPlace(fields[i])))
	}
}

// settleSecret adds what the policy and the shim know to a guess, and learns the value of a secret.
func (x *Index) settleSecret(e *page.Element, secret secrets.Secret) secrets.Secret {
	if secret == "" && (x.policy.IsSecretField(e.Node) || e.State != nil && e.State.Withheld) {
		secret = secrets.Token
	}
	if secret != "" && e.Role != "checkbox" && e.Role != "radio" && e.Tag != "select" {
		x.Redactor.Learn(e.Value())
	}
	return secret
}

func isFilled(e *page.Element) bool {
	if e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch" {
		return e.IsChosen()
	}
	return e.Value() != "" || e.State != nil && e.State.Filled
}

// Name is the field's name attribute, or else its id.
func (f *Field) Name() string { return cmp.Or(f.Element.Attr("name"), f.Element.Attr("id")) }

// Param is the field's parameter name, before clashes are resolved.
func (f *Field) Param() string {
	return naming.Param(f.index.Label(f.Name(), 100), f.index.Label(f.rawLabel, 80))
}

// Label is what a person would call the field, clean and short.
func (f *Field) Label() string {
	return f.shortLabel(80)
}

func (f *Field) shortLabel(limit int) string {
	label := f.index.Label(cmp.Or(f.rawLabel, f.Name(), f.Element.Role), limit)
	if f.aside != "" {
		label += " (" + f.index.Label(f.aside, 30) + ")"
	}
	return label
}

// IsIncidental reports whether the field is a convenience of the page, such as an editor's
// palette or a box that ticks all rows, and so not worth a parameter.
func (f *Field) IsIncidental() bool {
	e := f.Element
	if e.Tag == "select" && f.Form.echoes(e, func(first *page.Element) bool { return page.Squeeze(first.RawText()) == page.Squeeze(e.RawText()) }) {
		return true
	}
	if e.Has("name") || e.StandIn != nil {
		return false
	}
	if selectsAllRows(e) || e.Closest(func(a *page.Element) bool {
		return a.Role == "toolbar" || e.Form == nil && a.Size() < f.Form.Element.Size() && f.Form.Element.Tag == "form" && a.HasHint("toolbar")
	}) != nil {
		return true
	}
	return f.Form.Element.Tag == "form" && !e.IsNative() && f.rawLabel == "" && (e.Visibility != page.Visible || f.Kind != Text)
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
		if f.Element.Role != "combobox" {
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
