package synth

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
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
	pin  *policy.Tool
	// search runs at once; mixed has other uses too, such as bulk actions.
	search, mixed bool
	// needsPerson is set if the person, not the agent, sends the form.
	needsPerson bool
	// params maps each parameter that is a field to its index in the form's Fields.
	params map[string]int
}

func (s *session) newFormTool(rows []*forms.Form) *formTool {
	form := rows[0]
	tool := &formTool{rows: rows, pin: s.policy.PinFor(s.subjectOfForm(form, form.Buttons()[0].Element, form.Element))}
	if tool.pin == nil && s.call.Step == Relist {
		tool.pin = s.knownPin(keyOf(form, len(rows) > 1))
	}
	verdict := s.judgeAtRest(form, form.Buttons()[0].Element)
	tool.search, tool.needsPerson = verdict.Search, verdict.Verdict == policy.Prepare
	tool.mixed = tool.search && s.hasOtherUses(form)
	tool.Annotations = acts
	if tool.search && !tool.mixed {
		tool.Annotations = reads
	}
	return tool
}

// knownPin returns the pin that a form has in the browser. A snapshot that is
// taken only to list forms has no values, so a pin's params cannot match it.
func (s *session) knownPin(key string) *policy.Tool {
	loose, _, _ := strings.Cut(key, ".")
	for known, name := range s.call.Known {
		at := slices.IndexFunc(s.policy.Tools, func(t policy.Tool) bool { return t.Match != nil && len(t.Match.Params) > 0 && t.Name == name })
		if at >= 0 && strings.HasPrefix(known, loose+".") {
			return &s.policy.Tools[at]
		}
	}
	return nil
}

func (t *formTool) takesSubmit() bool { return !t.search || t.mixed }

// define writes the tool's description and schema. A compact tool takes its fields as "values".
func (s *session) define(t *formTool, compact bool) {
	form := t.rows[0]
	offered := slices.DeleteFunc(form.Settable(), func(f *forms.Field) bool {
		setting := t.setting(f)
		_, pinned := t.pinned(f)
		return setting.Drop || setting.Fixed != nil || f.IsIncidental() && !pinned
	})
	compact = compact || len(offered) > maxParams
	var properties result.Object
	var required, editable []string
	if len(t.rows) > 1 {
		properties = properties.With(rowParam, typed("string", "Words that pick one of the "+strconv.Itoa(len(t.rows))+" rows, or a ref in it."))
		required = append(required, rowParam)
	}
	hasText := slices.ContainsFunc(offered, func(f *forms.Field) bool { return f.IsLongText() && f.StartsFilled() })
	t.params = map[string]int{}
	taken := func(name string) bool {
		return properties.Get(name) != nil || name == submitParam || name == valuesParam && compact || name == editParam && hasText
	}
	for _, field := range offered {
		setting, name := t.setting(field), field.Label()
		if _, pinned := t.pinned(field); !compact || pinned {
			at := slices.Index(form.Fields, field)
			param, schema := t.parameter(at, setting.Description)
			name = naming.Unique(cmp.Or(setting.Name, param), taken)
			t.params[name], properties = at, properties.With(name, schema)
			if field.Required() && !field.StartsFilled() && !field.DependsOnChoice() {
				required = append(required, name)
			}
		}
		if field.IsLongText() && field.StartsFilled() && len(editable) < 5 {
			editable = append(editable, name)
		}
	}
	if len(t.params) < len(offered) {
		properties = properties.With(valuesParam, typed("object", "Any of its "+strconv.Itoa(len(offered))+" fields, by label or ref from find_on_page."))
	}
	if len(editable) > 0 && !compact {
		properties = properties.With(editParam, editSchema(editable))
	}
	if t.takesSubmit() {
		schema, note := forms.ChoiceSchema(form.ButtonLabels())
		properties = properties.With(submitParam, schema.Maybe("description", note))
	}
	t.Description, t.InputSchema = s.describe(t), strictObject(properties, required...)
}

// parameter returns the name and schema of a field. Rows that share a tool say only what they have in common.
func (t *formTool) parameter(at int, description string) (string, result.Object) {
	field := t.rows[0].Fields[at]
	differs := func(of func(*forms.Field) string) bool {
		return slices.ContainsFunc(t.rows[1:min(len(t.rows), 50)], func(row *forms.Form) bool { return of(row.Fields[at]) != of(field) })
	}
	name := field.Param()
	if differs((*forms.Field).Param) {
		name = naming.Param(page.WithoutDigits(field.Name()), "")
	}
	if description == "" && differs((*forms.Field).Label) {
		description = "Of that row."
	}
	if !differs(func(f *forms.Field) string { return string(result.JSON(f.Schema("-"))) }) {
		return name, field.Schema(description)
	}
	return name, slices.DeleteFunc(field.Schema(description), func(m result.Member) bool { return m.Key != "type" && m.Key != "description" })
}

func editSchema(fields []string) result.Object {
	properties := result.Object{}.With("field", typed("string", "").With("enum", fields)).With("value", typed("string", ""))
	return strictObject(append(properties, editProperties()...), "field", "value").With("description", "Change part of a long text.")
}

func (t *formTool) pinned(field *forms.Field) (policy.Param, bool) {
	if t.pin == nil {
		return policy.Param{}, false
	}
	setting, ok := t.pin.Params[field.Name()]
	return setting, ok
}

func (t *formTool) setting(field *forms.Field) policy.Param {
	setting, _ := t.pinned(field)
	return setting
}

// describe builds a description from our own sentences. The page's words appear only in quotes.
func (s *session) describe(t *formTool) string {
	form := t.rows[0]
	if t.pin != nil && t.pin.Description != "" {
		return t.pin.Description
	}
	declared := cmp.Or(form.Element.Attr("data-agent-description"), form.Element.Attr("tooldescription"))
	if declared != "" && s.policy.TrustMarkup {
		return s.Label(declared, 500)
	}
	subject := "the form"
	if label := cmp.Or(s.Label(declared, 100), s.Label(form.Title(), 50)); label != "" && (len(t.rows) == 1 || declared != "") {
		subject += " " + forms.Quote(label)
	}
	switch {
	case t.mixed:
		return "Search with " + subject + " at once, or fill it and name a button in submit, which the person may have to approve."
	case t.search && subject == "the form":
		return "Search this site. Returns the first results and opens their page."
	case t.search:
		return "Search with " + subject + ". Returns the first results and opens their page."
	case t.needsPerson:
		return "Fill " + subject + ". With submit, it is handed to the person to finish and send."
	case len(form.Settable()) == 0:
		return "Send " + subject + ": give submit, and the person approves."
	}
	return "Fill " + subject + ". Sent only if submit is given and the person approves."
}

// baseName is the tool's name before clashes are resolved.
func (s *session) baseName(t *formTool, main *page.Element) string {
	form := t.rows[0]
	if t.pin != nil {
		return t.pin.Name
	}
	if declared := naming.Clean(s.Redactor.Text(declaredName(form))); declared != "" {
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
	for _, field := range form.Fields[:min(len(form.Fields), 30)] {
		clues.HasPassword = clues.HasPassword || field.Element.Type() == "password"
		clues.Fields = append(clues.Fields, field.Name(), field.Label())
		if t.search && field.Kind == forms.Text {
			clues.Titles = append(clues.Titles, field.Label(), field.Element.Attr("placeholder"))
		}
	}
	for _, e := range form.Controls {
		if e.IsSubmitter() && len(clues.Hints) < 10 {
			clues.Hints = append(clues.Hints, e.Attr("name"))
		} else if value := e.Value(); e.Type() == "hidden" && len(value) < 24 && s.Redactor.Text(value) == value {
			clues.Hidden[e.Attr("name")] = value
		}
	}
	return naming.Tool(clues)
}

func declaredName(form *forms.Form) string {
	e := form.Element
	return strings.TrimSpace(cmp.Or(e.Attr("data-agent-name"), e.Attr("data-agent-tool"), e.Attr("toolname")))
}
