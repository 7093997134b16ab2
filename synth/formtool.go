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
	// names are those that it could have, the best first.
	names []string
	// rank orders the tools for names and for the budget.
	rank int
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
	tool.search = tool.search && canRunAtOnce(form)
	tool.mixed = tool.search && judge{l.document}.hasOtherUses(form)
	tool.Annotations = acts
	if tool.search && !tool.mixed {
		tool.Annotations = reads
	}
	tool.names = tool.proposeNames(l.document)
	return tool
}

// canRunAtOnce rules out menus that nothing sends, and a dialog or panel that merely has a search box in it.
func canRunAtOnce(form *forms.Form) bool {
	button := form.Buttons()[0]
	if form.IsPanel() && len(form.Fields) > 1 {
		return naming.SaysSearch(button.Label)
	}
	return button.Element != nil || slices.ContainsFunc(form.Fields, func(f *forms.Field) bool { return f.Kind <= forms.Number })
}

func (t *formTool) takesSubmit() bool { return t.mixed || !t.search && t.rows[0].CanBeSent() }

// offered returns the fields that the tool takes.
func (t *formTool) offered() []*forms.Field {
	return slices.DeleteFunc(t.rows[0].Settable(), func(f *forms.Field) bool {
		return t.isReserved(f.Name()) || f.IsIncidental() && !t.hasSetting(f)
	})
}

func startsRequired(f *forms.Field) bool {
	return f.Required() && !f.StartsFilled() && !f.DependsOnChoice()
}

// requirement says whether a schema can require the form's required fields. If not, it gives a note for their descriptions.
func requirement(form *forms.Form) (always bool, note string) {
	var needing []string
	for _, button := range first(form.Buttons(), forms.MaxEnum) {
		if form.NeedsRequired(button.Element) {
			needing = append(needing, button.Label)
		}
	}
	switch {
	case len(needing) == 0:
		return false, ""
	case len(needing) < min(len(form.Buttons()), forms.MaxEnum):
		return false, " Needed for " + forms.Quote(naming.MainButton(needing)) + "."
	case form.Element.Tag != "form" || form.IsPanel():
		// Scripts fill these without a trace in the markup, so the field may have its value already.
		return false, " Must not be empty."
	}
	return true, ""
}

// define writes the tool's description and schema. A compact tool takes its fields as "values".
func (t *formTool) define(d *document, compact bool) {
	form := t.rows[0]
	offered := t.offered()
	compact = compact || len(offered) > maxParams
	input := schema.Object()
	if len(t.rows) > 1 {
		schema.Add(input, schema.Required(rowParam, schema.Of("string", "Words that pick one of the "+strconv.Itoa(len(t.rows))+" rows, or a ref in it.")))
	}
	isEditable := func(f *forms.Field) bool { return f.IsLongText() && f.StartsFilled() }
	reserved := map[string]bool{submitParam: true, valuesParam: compact, editParam: slices.ContainsFunc(offered, isEditable)}
	taken := func(name string) bool { return reserved[name] || input.Properties[name] != nil }
	var editable []string
	var asValues []*forms.Field
	alwaysRequires, requiredNote := requirement(form)
	t.params = map[string]int{}
	for _, field := range offered {
		if compact && !t.hasSetting(field) {
			asValues = append(asValues, field)
			continue
		}
		setting, at := t.settings()[field.Name()], slices.Index(form.Fields, field)
		param, property := t.parameter(at, setting.Description)
		name := naming.Unique(cmp.Or(setting.Name, param), taken)
		t.params[name] = at
		isRequired := startsRequired(field)
		if isRequired {
			property.Description = strings.TrimSpace(property.Description + requiredNote)
		}
		schema.Add(input, schema.Property{Name: name, Schema: property, Required: isRequired && alwaysRequires})
		if isEditable(field) {
			editable = append(editable, name)
		}
	}
	if len(asValues) > 0 {
		schema.Add(input, schema.Optional(valuesParam, schema.Of("object", describeValues(asValues))))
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
	name := paramOf(field)
	if differs(paramOf) {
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

// paramOf prefers the label in a panel, where a field has no name and its id is made for scripts.
func paramOf(field *forms.Field) string {
	if !field.Form.IsPanel() || field.Element.Carrier().Has("name") || field.Label() == field.Element.Role {
		return field.Param()
	}
	return cmp.Or(naming.ParamOfLabel(field.Label()), field.Param())
}

// settings returns what the policy says of the tool's fields, by their names.
func (t *formTool) settings() map[string]policy.Param {
	if t.entry == nil {
		return nil
	}
	return t.entry.Params
}

func (t *formTool) hasSetting(field *forms.Field) bool {
	_, has := t.settings()[field.Name()]
	return has
}

// isReserved reports a field that the policy drops from the tool or fixes.
func (t *formTool) isReserved(name string) bool {
	setting := t.settings()[name]
	return setting.Drop || setting.Fixed != nil
}
