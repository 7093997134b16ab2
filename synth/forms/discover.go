package forms

import (
	"cmp"
	"regexp"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

// groupKey is shared by the radios or boxes that make one field.
type groupKey struct {
	owner      *page.Element
	role, name string
}

var (
	templateName = regexp.MustCompile(`(?i)__(prefix|name|index|i)__|\{\{.*\}\}|\$\{.*\}|\[(new_record|%\w+%?|\{\w+\})\]`)
	showsDots    = regexp.MustCompile(`(?i)text-security\s*:\s*(disc|circle|square)`)
	decoyLabel   = regexp.MustCompile(`(?i)leave (this|it)( field)? (blank|empty)|(do not|don't) fill|if you are (a )?human`)
)

func isReachable(e *page.Element) bool { return e.Visibility <= page.Collapsed }

// isField tells a control that a person would use from decoys, templates and the parts of widgets.
func isField(e *page.Element) bool {
	if !e.IsControl() || !isReachable(e) || e.Is(page.InWidget) {
		return false
	}
	if name := e.Attr("name"); strings.ContainsAny(name, "_{[") && templateName.MatchString(name) {
		return false
	}
	// A dropdown's own search box and list are parts of it.
	if e.Page.Live && e.Parent.Closest(isListWidget) != nil {
		return false
	}
	if !e.IsNative() {
		wrapsField := !e.Is(page.Editable) && !isListWidget(e) && e.Find(func(d *page.Element) bool {
			return d.IsControl() && d.Role != "listbox" && isReachable(d) && !showsChoice(d)
		}) != nil
		inEditor := e.Parent.Closest(func(a *page.Element) bool { return a.Is(page.Editable) }) != nil
		return !wrapsField && !inEditor && !isPopup(e) && !showsChoice(e)
	}
	if e.Attr("tabindex") != "-1" || e.StandIn != nil || e.Has("readonly") {
		return true
	}
	// Out of the tab order is no proof alone: toolbars and groups move the focus themselves.
	silenced := e.Closest(func(a *page.Element) bool { return a.Attr("aria-hidden") == "true" }) != nil
	return !silenced && (e.Page.Live || e.Role != "textbox")
}

// showsChoice reports whether e only displays the value of the combobox around it.
func showsChoice(e *page.Element) bool {
	return !e.IsNative() && e.Attr("aria-readonly") == "true" && e.Parent.Closest(page.WithRole("combobox")) != nil
}

// isPopup reports whether e is the list of some combobox.
func isPopup(e *page.Element) bool {
	if e.Role != "listbox" {
		return false
	}
	for around := range ancestors(e, 3) {
		if around.Role == "combobox" || around.Find(func(d *page.Element) bool { return d != e && listOf(d) == e }) != nil {
			return true
		}
	}
	return false
}

// addField makes a field of a control, or adds the control to the field of its group.
func (x *Index) addField(e *page.Element, form *Form, groups map[groupKey]*Field) {
	key := groupKey{e.Form, e.Role, e.Attr("name")}
	if e.Role == "radio" && !e.Has("name") {
		key = groupKey{cmp.Or(e.Closest(page.WithRole("radiogroup")), e.Closest(page.WithRole("group")), e.Parent), e.Role, "aria"}
	}
	field := groups[key]
	if field != nil {
		field.Controls = append(field.Controls, e)
		if field.Kind == Toggle {
			field.Kind, field.rawLabel = Choices, groupLabel(field.Element)
		}
		x.fieldOf[e] = field
		return
	}
	field = &Field{Kind: kindOf(e), Element: e, Controls: []*page.Element{e}, Form: form, index: x, rawLabel: withoutChips(labelOfField(e), e)}
	if field.rawLabel == "" && field.Kind != Toggle && e.Parent.Tag != "form" {
		// The second box of "Phone [ ]-[ ]" goes on where the first left off.
		if earlier := x.fieldOf[e.Previous()]; earlier != nil && earlier.Kind == field.Kind {
			field.rawLabel = earlier.rawLabel
		}
	}
	mayBeDecoy := field.Kind == Text && (!x.Page.Live || e.Attr("tabindex") == "-1")
	if mayBeDecoy && decoyLabel.MatchString(field.rawLabel) {
		return
	}
	if key.name != "" && e.IsTickable() && e.Role != "switch" {
		groups[key] = field
	}
	x.Fields, x.fieldOf[e] = append(x.Fields, field), field
	if form != nil {
		form.Fields = append(form.Fields, field)
	}
}

func kindOf(e *page.Element) Kind {
	switch {
	case isListWidget(e):
		return kindOfList(e.Widget().List)
	case e.Type() == "file":
		return Files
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
		Type: e.Type(), Name: e.Carrier().Attr("name"), ID: e.Attr("id"), Label: label, Placeholder: e.Attr("placeholder"),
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
		if fields[i].Kind == Files {
			// An agent may attach a file of its own. It is told nothing of the person's.
			if x.policy.IsSecretField(fields[i].Element.Node) {
				fields[i].Secret = secret
			}
			continue
		}
		if secret == "" {
			secret = secretOfPlace(fields[i])
		}
		fields[i].Secret = x.settleSecret(fields[i].Element, secret)
	}
}

// settleSecret adds what the policy and the shim know to a guess, and learns the value of a secret.
func (x *Index) settleSecret(e *page.Element, secret secrets.Secret) secrets.Secret {
	if secret == "" && (x.policy.IsSecretField(e.Node) || e.State != nil && e.State.Withheld) {
		secret = secrets.Token
	}
	if secret != "" && !e.IsTickable() && e.Tag != "select" {
		x.Redactor.Learn(e.Value())
	}
	return secret
}
