package readiness

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
	"webmcpd/synth"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// typedWords name the fields for which HTML has a better type than text.
var typedWords = words.Load("typed-fields")

// formObserver looks at one form, which may have no tool.
type formObserver struct {
	*observer
	form      *forms.Form
	tool      *synth.SurveyedTool
	key, name string
}

func (o *observer) observeForms() {
	toolOf := map[*forms.Form]*synth.SurveyedTool{}
	for i, tool := range o.Tools {
		for _, form := range tool.Forms {
			toolOf[form] = &o.Tools[i]
		}
	}
	announces := o.has(func(e *page.Element) bool {
		return e.Role == "status" || e.Role == "alert" || e.Has("aria-live") && e.Keyword("aria-live") != "off"
	})
	agentReady := o.has(loadsAgentReady)
	verdicts := map[*page.Element]policy.Verdict{}
	for _, action := range o.Actions {
		verdicts[action.Element] = action.Verdict
	}
	for _, form := range o.Forms {
		tool := toolOf[form]
		if form.Visibility() > page.Collapsed || tool != nil && tool.Forms[0] != form {
			continue
		}
		f := &formObserver{observer: o, form: form, tool: tool, key: keyOf(form)}
		f.name = "form " + forms.Quote(o.Label(cmp.Or(form.Title(), form.Buttons()[0].Label), 40))
		f.observeDeclaration(agentReady)
		f.observeSending(announces, agentReady, verdicts[form.Buttons()[0].Element] != policy.Allow)
		for _, field := range form.Fields {
			f.observeField(field)
		}
	}
}

// keyOf is the same for one form on every page that has it.
func keyOf(form *forms.Form) string {
	parts := []string{form.Element.Attrs("id", "name", "method"), form.Buttons()[0].Label}
	for _, field := range form.Fields {
		parts = append(parts, page.WithoutDigits(field.Name()))
	}
	return page.WithoutDigits(strings.Join(slices.Compact(parts), " "))
}

func (f *formObserver) observeDeclaration(agentReady bool) {
	e := f.form.Element
	described := e.Attr("tooldescription") != ""
	f.add(formTools, f.key, f.name, e.Attr("toolname") != "" && described || agentReady, f.tool != nil)
	described = described || agentReady && e.Attr("data-agent-description") != ""
	f.add(descriptions, f.key, f.name, described, f.tool != nil && (described || f.toolIsDescribed()))
}

func (f *formObserver) observeSending(announces, agentReady, gated bool) {
	e, button := f.form.Element, f.form.Buttons()[0].Element
	if f.isSearch() {
		method, _ := f.form.Target(button)
		f.add(searches, f.key, f.name, method == "GET", method == "GET")
		return
	}
	asks := func(e *page.Element) bool {
		return e != nil && (e.Has("data-confirm") || e.Has("data-turbo-confirm") || strings.Contains(e.Attrs("onclick", "onsubmit"), "confirm("))
	}
	declaresWait := e.Has("toolname") && !e.Has("toolautosubmit") || agentReady && e.Keyword("data-agent-submit") != "auto"
	f.add(approvals, f.key, f.name, declaresWait || asks(e) || asks(button), gated)
	// A form that a script sends may end without a new page to report.
	goesNowhere := strings.HasPrefix(e.Keyword("action"), "javascript:") || e.Attr("action") == "#"
	isScripted := e.Tag != "form" || goesNowhere || button != nil && !button.IsSubmitter()
	f.add(outcomes, f.key, f.name, announces, announces || !isScripted)
}

// toolIsDescribed reports whether the tool's description says more than a generic one. A quotation is the page's own words.
func (f *formObserver) toolIsDescribed() bool {
	isDeclared := f.tool.Declared != nil && f.tool.Declared.Description != ""
	return f.tool.Search || isDeclared || strings.Contains(f.tool.Description, `"`)
}

func (f *formObserver) isSearch() bool {
	hasSearchTool := f.tool != nil && (f.tool.Search || strings.HasPrefix(f.tool.Name, "search"))
	isSearchBox := len(f.form.Fields) == 1 && f.form.Fields[0].Element.Type() == "search"
	return hasSearchTool || isSearchBox || f.form.Element.Closest(page.WithRole("search")) != nil
}

func (f *formObserver) observeField(field *forms.Field) {
	e := field.Element
	key, subject := f.key+"/"+page.WithoutDigits(field.Name()+field.Label()), "field "+forms.Quote(f.Label(cmp.Or(field.Name(), field.Label()), 40))+" in "+f.name
	labelled := e.DeclaredName() != ""
	description := field.Schema("").Description
	f.add(fieldLabels, key, subject, labelled, labelled || strings.HasPrefix(description, `"`))
	if field.Secret != "" {
		f.observeSecret(field, key, subject)
		return
	}
	if field.Name() != "" {
		readable := !strings.HasPrefix(field.Param(), "field") || field.Param() == field.Name()
		f.add(fieldNames, key, subject, readable && field.Param() == strings.TrimSuffix(field.Name(), "[]"), readable)
	}
	if e.Tag != "input" || field.Kind != forms.Text && field.Kind != forms.Number || e.Type() == "search" {
		return
	}
	isTyped := e.Type() != "text" || e.Has("pattern")
	if classes := typedWords().Classes(field.Name() + " " + field.Label()); isTyped || len(classes) > 0 && !slices.Contains(classes, "untyped") {
		f.add(inputTypes, key, subject, isTyped, isTyped)
	}
}

func (f *formObserver) observeSecret(field *forms.Field, key, subject string) {
	e := field.Element
	isMarked := secrets.Classify(secrets.Field{Type: e.Type(), Autocomplete: e.Attr("autocomplete")}) != ""
	// Browsers put the secret fields of a declared form into its schema.
	f.add(secretFields, key, subject, isMarked && (!f.form.Element.Has("toolname") || field.Secret == secrets.File), true)
}
