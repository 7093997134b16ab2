// Package forms reads a page's forms as a person would: which controls make one
// field, what each is called, what it accepts, and which are secret.
package forms

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Index holds the forms and fields of one page, and knows the page's secrets.
type Index struct {
	Page *page.Page
	// Writer masks every secret that the page's fields hold.
	result.Writer
	// Forms holds every form in document order, visible or not.
	Forms []*Form
	// Fields holds every field that a person can reach, in a form or not.
	Fields []*Field

	policy     *policy.Policy
	formOf     map[*page.Element]*Form
	fieldOf    map[*page.Element]*Field
	rowNumbers map[*page.Element]int
	namesakes  map[string]*namesakes
	purposes   map[string]naming.Purpose
}

// Form is a form element, or a container that acts as one.
type Form struct {
	Element *page.Element
	// Fields are those that a person can reach, secret and locked ones included.
	Fields []*Field
	// Controls are all of its controls and buttons, hidden ones included.
	Controls []*page.Element

	index *Index
	// panel is the dialog or container whose fields and buttons the form has taken in, or nil.
	panel       *page.Element
	isOpenEnded *bool
	buttons     []Button
	title       *string
	// named holds the first control of each name. It is made on first use.
	named map[string]*page.Element
}

// Read indexes a page. It first withholds what the policy hides.
func Read(p *page.Page, rules *policy.Policy) *Index {
	return read(p, rules, result.Writer{Redactor: secrets.NewRedactor(rules.SecretPatterns()), Budget: rules.OutputBudget})
}

// ReadAlso indexes another page of the site. Each index then masks the secrets of both.
func (x *Index) ReadAlso(p *page.Page) *Index {
	other := read(p, x.policy, x.Writer)
	other.LearnLinks()
	return other
}

func read(p *page.Page, rules *policy.Policy, outlet result.Writer) *Index {
	if len(rules.Hide) > 0 {
		p.Withhold(rules.Hides)
	}
	x := &Index{Page: p, Writer: outlet, policy: rules, formOf: map[*page.Element]*Form{}, fieldOf: map[*page.Element]*Field{}}
	x.rowNumbers = map[*page.Element]int{}
	x.purposes = map[string]naming.Purpose{}
	x.learnPrintedSecrets()
	for _, e := range p.Elements {
		if e.Tag == "form" || actsAsForm(e) {
			form := &Form{Element: e, index: x}
			x.Forms, x.formOf[e] = append(x.Forms, form), form
		}
	}
	groups := map[groupKey]*Field{}
	var looseControls []*page.Element
	for _, e := range p.Elements {
		if !e.IsNative() && !e.IsControl() && e.Role != "button" {
			continue
		}
		form := x.FormOf(e)
		if form != nil {
			form.Controls = append(form.Controls, e)
		} else {
			looseControls = append(looseControls, e)
		}
		switch {
		case e.Type() == "hidden":
			x.Redactor.LearnHidden(e.Attr("name"), e.Value())
		case isField(e):
			x.addField(e, form, groups)
		case e.IsControl() && !e.IsTickable() && e.Tag != "select":
			x.settleSecret(e, secrets.Classify(plainField(e, "")))
		}
	}
	x.classify(slices.DeleteFunc(slices.Clone(x.Fields), func(field *Field) bool { return field.Form != nil }))
	for _, form := range x.Forms {
		x.classify(form.Fields)
	}
	x.findPanels(looseControls)
	for _, form := range x.Forms {
		tellApart(form.Fields)
	}
	tellApartBySection(x.Fields)
	return x
}

func actsAsForm(e *page.Element) bool {
	return (e.Role == "form" || e.Role == "search") && e.Find(page.Tagged("form")) == nil &&
		e.Parent.Closest(page.Tagged("form")) == nil
}

// LearnLinks teaches the redactor the tokens in the page's address, links and meta tags.
func (x *Index) LearnLinks() {
	x.Redactor.LearnURL(x.Page.URL.String())
	for _, e := range x.Page.Elements {
		if address := cmp.Or(e.Attr("href"), e.Attr("action")); strings.ContainsAny(address, "?;#") {
			x.Redactor.LearnURL(address)
		} else if e.Tag == "meta" && e.HasAttrWord("name", "csrf", "xsrf", "token", "nonce") {
			x.Redactor.LearnHidden(e.Attr("name"), e.Attr("content"))
		}
	}
}

// FormOf returns the form that e is, belongs to or lies in, or nil.
func (x *Index) FormOf(e *page.Element) *Form {
	if e.Form != nil {
		return x.formOf[e.Form]
	}
	if len(x.Forms) == 0 {
		return nil
	}
	return x.formOf[e.Closest(func(a *page.Element) bool { return x.formOf[a] != nil })]
}

// IsForm reports whether e is a form, or a dialog or panel that stands for one.
func (x *Index) IsForm(e *page.Element) bool { return x.formOf[e] != nil && x.formOf[e].Element == e }

// LooseForm gathers fields that need not have a form: those inside e or, if e is a field, all that have none.
func (x *Index) LooseForm(e *page.Element) *Form {
	form := &Form{Element: e, index: x}
	for _, field := range x.Fields {
		if e.Contains(field.Element) || field.Form == nil && (x.FieldOf(e) != nil || e.IsAction()) {
			form.Fields = append(form.Fields, field)
		}
	}
	return form
}

// FieldOf returns the field that e is a control or the label of, or nil.
func (x *Index) FieldOf(e *page.Element) *Field {
	if e.Tag == "label" {
		return x.fieldOf[e.Labelled()]
	}
	return x.fieldOf[e]
}

// Visibility is how visible the most visible of the form's fields and buttons is.
func (f *Form) Visibility() page.Visibility {
	visibility := page.NotRendered
	for _, field := range f.Fields {
		visibility = min(visibility, field.Element.Visibility)
	}
	for _, button := range f.Buttons() {
		if button.Element != nil {
			visibility = min(visibility, button.Element.Visibility)
		}
	}
	if f.Element.Visibility == page.Withheld {
		return page.Withheld
	}
	return visibility
}

// IsBlocked reports whether all of the form's fields and buttons are inert or behind a modal.
func (f *Form) IsBlocked() bool {
	isFree := func(e *page.Element) bool { return e != nil && !e.IsBlocked() }
	hasFreeField := slices.ContainsFunc(f.Fields, func(field *Field) bool { return isFree(field.Element) })
	return !hasFreeField && !slices.ContainsFunc(f.Buttons(), func(b Button) bool { return isFree(b.Element) }) && f.Element.IsBlocked()
}

// IsUsable reports whether a person could use the form now, or after opening its tab.
func (f *Form) IsUsable() bool { return f.Visibility() <= page.Collapsed && !f.IsBlocked() }

// Settable returns the fields that an agent may set.
func (f *Form) Settable() []*Field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return field.Secret != "" || field.Lock() != "" })
}

// Target returns the method and address with which a button sends the form. The
// button may be nil. The address is nil if it is malformed.
func (f *Form) Target(button *page.Element) (string, *url.URL) {
	method, action := f.Element.Keyword("method"), f.Element.Attr("action")
	if button != nil {
		method = cmp.Or(button.Keyword("formmethod"), method)
		action = cmp.Or(button.Attr("formaction"), action)
	}
	if method != "post" && method != "dialog" {
		method = "get"
	}
	if strings.TrimSpace(action) == "" {
		return strings.ToUpper(method), f.Element.DocumentURL()
	}
	return strings.ToUpper(method), f.Element.Resolve(action)
}

// Entries describes every control as the safety gate wants it.
func (f *Form) Entries() []gate.Entry {
	var entries []gate.Entry
	for _, e := range f.Controls {
		field := f.index.fieldOf[e]
		if e.Role == "button" || e.IsDisabled() {
			continue
		}
		entry := gate.Entry{Field: plainField(e, ""), Value: e.Value(), Filled: isFilled(e), AtDefault: true}
		if field != nil {
			entry.Label, entry.Secret = field.rawLabel, field.Secret
			entry.Required = field.Required()
		}
		switch {
		case e.Tag == "select":
			entry.Value, entry.Filled = "", false
			for i, option := range chosenOptions(e) {
				entry.Value, entry.ValueLabel = option.Value(), page.Squeeze(option.RawText())
				entry.Filled = entry.Value != "" || e.State != nil && e.State.Filled
				entry.AtDefault = i == 0 && option == defaultOption(e)
			}
		case e.Type() == "file":
			entry.Secret = secrets.File
		case e.Role == "checkbox" || e.Role == "radio":
			entry.AtDefault = e.IsChosen() == e.Has("checked")
		case e.Type() != "hidden":
			entry.AtDefault = entry.Value == e.Attr("value")
		}
		entries = append(entries, entry)
	}
	return entries
}

// Params returns what a button would send. The button may be nil.
func (f *Form) Params(button *page.Element) url.Values {
	params := url.Values{}
	for _, e := range f.Controls {
		name := e.Attr("name")
		if !e.Carrier().IsNative() && f.index.fieldOf[e] != nil {
			name = e.Carrier().Attr("name") // a web component sends the value under its own name
		}
		switch {
		case name == "" || !e.IsNative() || e.IsDisabled():
		case e.Role == "button" && e != button:
		case e.Tag == "select":
			for _, option := range chosenOptions(e) {
				params.Add(name, option.Value())
			}
		case e.Role == "button":
			params.Add(name, e.Attr("value"))
		case !e.IsTickable() || e.IsChosen():
			params.Add(name, e.Value())
		}
	}
	return params
}
