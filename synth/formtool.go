package synth

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/schema"
)

// maxParams is the number of fields past which a tool takes them as "values".
const maxParams = 15

// The parameters of a form's tool that are not fields.
const (
	submitParam = "submit"
	rowParam    = "row"
	valuesParam = "values"
	editParam   = "edit"
)

// formTool is the tool of one form, or of the same form in many rows.
type formTool struct {
	Tool
	rows []*forms.Form
	// entry is what the policy says of the tool, or nil.
	entry *policy.Tool
	// search runs at once; mixed has other uses too, such as bulk actions.
	search, mixed bool
	// needsPerson is set if the person, not the agent, sends the form.
	needsPerson bool
	// params maps each parameter that is a field to its index in the form's Fields.
	params map[string]int
}

func (l *toolList) newFormTool(rows []*forms.Form) *formTool {
	form := rows[0]
	tool := &formTool{rows: rows, entry: l.policy.PinFor(l.subjectOfForm(form, form.Buttons()[0].Element, form.Element))}
	if tool.entry == nil {
		tool.entry = l.previous.entryOf(rows, l.policy)
	}
	verdict := judge{l.document}.atRest(form, form.Buttons()[0].Element)
	tool.search, tool.needsPerson = verdict.Search, verdict.Verdict == policy.Prepare
	// A search box does not make a search of the dialog or panel that it is in.
	if form.IsPanel() && len(form.Fields) > 1 && !naming.SaysSearch(form.Buttons()[0].Label) {
		tool.search = false
	}
	tool.mixed = tool.search && judge{l.document}.hasOtherUses(form)
	tool.Annotations = acts
	if tool.search && !tool.mixed {
		tool.Annotations = reads
	}
	return tool
}

func (t *formTool) takesSubmit() bool { return t.mixed || !t.search && t.rows[0].CanBeSent() }

// define writes the tool's description and schema. A compact tool takes its fields as "values".
func (t *formTool) define(d *document, compact bool) {
	form := t.rows[0]
	offered := slices.DeleteFunc(form.Settable(), func(f *forms.Field) bool {
		setting := t.setting(f)
		return setting.Drop || setting.Fixed != nil || f.IsIncidental() && !t.hasSetting(f)
	})
	compact = compact || len(offered) > maxParams
	input := schema.Object()
	if len(t.rows) > 1 {
		schema.Add(input, schema.Required(rowParam, schema.Of("string", "Words that pick one of the "+strconv.Itoa(len(t.rows))+" rows, or a ref in it.")))
	}
	isEditable := func(f *forms.Field) bool { return f.IsLongText() && f.StartsFilled() }
	reserved := map[string]bool{submitParam: true, valuesParam: compact, editParam: slices.ContainsFunc(offered, isEditable)}
	taken := func(name string) bool { return reserved[name] || input.Properties[name] != nil }
	var editable []string
	t.params = map[string]int{}
	for _, field := range offered {
		if compact && !t.hasSetting(field) {
			continue
		}
		setting, at := t.setting(field), slices.Index(form.Fields, field)
		param, property := t.parameter(at, setting.Description)
		name := naming.Unique(cmp.Or(setting.Name, param), taken)
		t.params[name] = at
		isRequired := field.Required() && !field.StartsFilled() && !field.DependsOnChoice()
		schema.Add(input, schema.Property{Name: name, Schema: property, Required: isRequired})
		if isEditable(field) {
			editable = append(editable, name)
		}
	}
	if len(t.params) < len(offered) {
		schema.Add(input, schema.Optional(valuesParam, schema.Of("object", "Any of its "+strconv.Itoa(len(offered))+" fields, by label or ref from find_on_page.")))
	}
	if len(editable) > 0 && !compact {
		edit := editSchema(schema.Required("field", schema.Text(first(editable, 5)...)), schema.Required("value", schema.Text()))
		edit.Description = "Change part of a long text."
		schema.Add(input, schema.Optional(editParam, edit))
	}
	if t.takesSubmit() {
		schema.Add(input, schema.Optional(submitParam, forms.ChoiceSchema(form.ButtonLabels())))
	}
	t.Description, t.InputSchema = t.describe(d), input
}

// parameter returns the name and schema of a field. Rows that share a tool say only what they have in common.
func (t *formTool) parameter(at int, description string) (string, *jsonschema.Schema) {
	field := t.rows[0].Fields[at]
	differs := func(of func(*forms.Field) string) bool {
		return slices.ContainsFunc(first(t.rows, 50)[1:], func(row *forms.Form) bool { return of(row.Fields[at]) != of(field) })
	}
	name := field.Param()
	if differs((*forms.Field).Param) {
		name = naming.Param(page.WithoutDigits(field.Name()), "")
	}
	if description == "" && differs((*forms.Field).Label) {
		description = "Of that row."
	}
	property := field.Schema(description)
	for _, row := range first(t.rows, 50)[1:] {
		if !reflect.DeepEqual(row.Fields[at].Schema("-"), field.Schema("-")) {
			return name, schema.Of(property.Type, property.Description)
		}
	}
	return name, property
}

func (t *formTool) hasSetting(field *forms.Field) bool {
	if t.entry == nil {
		return false
	}
	_, has := t.entry.Params[field.Name()]
	return has
}

func (t *formTool) setting(field *forms.Field) policy.Param {
	if t.entry == nil {
		return policy.Param{}
	}
	return t.entry.Params[field.Name()]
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
	if label := cmp.Or(d.Label(declared, 100), d.Label(form.Title(), 50)); label != "" && (len(t.rows) == 1 || declared != "") {
		subject += " " + forms.Quote(label)
	}
	switch {
	case t.mixed:
		return "Search with " + subject + " at once, or fill it and name a button in submit, which the person may have to approve."
	case t.search && subject == "the form":
		return "Search this site. Returns the first results and opens their page."
	case t.search:
		return "Search with " + subject + ". Returns the first results and opens their page."
	case !t.takesSubmit():
		return "Fill " + subject + ". It has no button."
	case t.needsPerson:
		return "Fill " + subject + ". With submit, it is handed to the person to finish and send."
	case len(form.Settable()) == 0:
		return "Send " + subject + ": give submit, and the person approves."
	}
	return "Fill " + subject + ". Sent only if submit is given and the person approves."
}

// baseName is the tool's name before clashes are resolved.
func (t *formTool) baseName(d *document, main *page.Element) string {
	form := t.rows[0]
	if t.entry != nil {
		return t.entry.Name
	}
	if declared := naming.Clean(d.Redactor.Text(declaredName(form))); declared != "" {
		return declared
	}
	clues := naming.Clues{
		Search: t.search, Buttons: form.ButtonLabels(), Titles: []string{form.Title()},
		Hints: []string{form.Element.Attrs("id", "name", "class")}, Hidden: map[string]string{},
	}
	// A form in the margins that is sent to whichever page it is on is not about that page.
	if _, address := form.Target(nil); address != nil && (form.Element.Attr("action") != "" || main.Contains(form.Element)) {
		clues.Action = address.RequestURI()
	}
	for _, field := range first(form.Fields, 30) {
		clues.HasPassword = clues.HasPassword || field.Element.Type() == "password"
		clues.Fields = append(clues.Fields, field.Name(), field.Label())
		if t.search && field.Kind == forms.Text {
			clues.Titles = append(clues.Titles, field.Label(), field.Element.Attr("placeholder"))
		}
	}
	for _, e := range form.Controls {
		if e.IsSubmitter() && len(clues.Hints) < 10 {
			clues.Hints = append(clues.Hints, e.Attr("name"))
		} else if value := e.Value(); e.Type() == "hidden" && len(value) < 24 && d.Redactor.Text(value) == value {
			clues.Hidden[e.Attr("name")] = value
		}
	}
	return naming.Tool(clues)
}

func declaredName(form *forms.Form) string {
	e := form.Element
	return strings.TrimSpace(cmp.Or(e.Attr("data-agent-name"), e.Attr("data-agent-tool"), e.Attr("toolname")))
}
