package synth

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// proposeNames returns the names that the tool could have, the best first.
func (t *formTool) proposeNames(d *document) []string {
	form := t.rows[0]
	if t.entry != nil {
		return []string{t.entry.Name}
	}
	if declared := naming.Clean(d.Redactor.Text(declaredName(form))); declared != "" {
		return []string{declared}
	}
	clues := naming.Clues{
		Search: t.search, InEnglish: isInEnglish(form.Element), TitleIsOwn: form.HasOwnTitle(),
		ID: d.Label(cmp.Or(form.Element.Attr("id"), form.Element.Attr("name")), 40),
	}
	if len(t.rows) == 1 {
		clues.Title = d.Label(form.Title(), 120)
	}
	if form.HasButton() {
		clues.Buttons = first(form.ButtonLabels(), forms.MaxEnum)
	}
	clues.HasPassword = slices.ContainsFunc(form.Fields, func(f *forms.Field) bool { return f.Element.Type() == "password" })
	for _, field := range first(t.offered(), 30) {
		// The rows of a list may have their record in a label.
		if len(t.rows) == 1 {
			clues.Fields = append(clues.Fields, field.Label())
			clues.Param = cmp.Or(clues.Param, field.Param())
		}
		if t.search && field.Kind == forms.Text && clues.Box == nil {
			clues.Box = []string{d.Label(field.Element.Attr("placeholder"), 60), field.Label(), d.Label(field.Element.Attr("title"), 60)}
		}
	}
	return naming.Tool(clues)
}

func declaredName(form *forms.Form) string {
	e := form.Element
	return strings.TrimSpace(cmp.Or(e.Attr("data-agent-name"), e.Attr("data-agent-tool"), e.Attr("toolname")))
}

func isInEnglish(e *page.Element) bool {
	marked := e.Closest(func(a *page.Element) bool { return a.Has("lang") })
	return marked != nil && strings.HasPrefix(marked.Keyword("lang")+"-", "en-")
}

// describe builds a description from our own sentences. The page's words appear only in quotes.
func (t *formTool) describe(d *document) string {
	form := t.rows[0]
	if t.entry != nil && t.entry.Description != "" {
		return t.entry.Description
	}
	declared := cmp.Or(form.Element.Attr("data-agent-description"), form.Element.Attr("tooldescription"))
	if declared != "" && d.policy.TrustMarkup {
		return d.Label(declared, 500)
	}
	subject := "the form"
	if form.InDialog() {
		subject = "the dialog"
	}
	// The heading above a lone search box is as likely to be that of something else.
	isLoneBox := t.search && len(form.Fields) == 1 && !form.HasOwnTitle()
	switch label := cmp.Or(d.Label(declared, 100), d.Label(form.Title(), 50)); {
	case len(t.rows) > 1 && declared == "":
		subject += " of one row"
	case label != "" && (!isLoneBox || declared != ""):
		subject += " " + forms.Quote(label)
	}
	return t.useOf(subject) + destructiveButtons(form)
}

func (t *formTool) useOf(subject string) string {
	form := t.rows[0]
	button := forms.Quote(cmp.Or(naming.MainButton(form.ButtonLabels()), forms.EnterKey))
	switch {
	case t.mixed:
		return "Search with " + subject + " at once, or fill it and name a button in submit, which the person may have to approve."
	case t.search && subject == "the form":
		return "Search, and get the first results."
	case t.search:
		return "Search with " + subject + ", and get the first results."
	case !t.takesSubmit():
		return "Fill " + subject + ", which has no button."
	case t.needsPerson:
		return "Fill " + subject + ". With submit, it is handed to the person to finish and send."
	case len(form.Settable()) == 0:
		return "Press " + button + " in " + subject + ": give submit, and the person approves."
	case len(form.Buttons()) > 1:
		button += " or another button"
	}
	return "Fill " + subject + ". With submit, press " + button + " once the person approves."
}

func destructiveButtons(form *forms.Form) string {
	const mostNamed = 4
	var quoted []string
	for _, label := range first(form.ButtonLabels(), forms.MaxEnum) {
		if naming.PurposeOf(label) == naming.Destroys {
			quoted = append(quoted, forms.Quote(label))
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	return " Destructive: " + strings.Join(first(quoted, mostNamed), ", ") + "."
}

// describeValues names as many of the fields as are worth their tokens, the required ones first.
func describeValues(fields []*forms.Field) string {
	const longestList = 100
	optional := slices.DeleteFunc(slices.Clone(fields), startsRequired)
	required := slices.DeleteFunc(slices.Clone(fields), func(f *forms.Field) bool { return !startsRequired(f) })
	var labels []string
	length := 0
	for _, field := range slices.Concat(required, optional) {
		label := forms.Quote(field.Label())
		if startsRequired(field) {
			label += " (required)"
		}
		length += len(label)
		if length > longestList {
			break
		}
		labels = append(labels, label)
	}
	text := "Fields by label"
	if len(labels) > 0 {
		text += ": " + strings.Join(labels, ", ")
	}
	if len(labels) == len(fields) {
		return text + "."
	}
	return text + ". It has " + strconv.Itoa(len(fields)) + " fields: find_on_page finds the rest."
}
