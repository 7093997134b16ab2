package scan

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/scan/report"
	"webmcpd/safety/gate"
	"webmcpd/synth"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/schema"
	"webmcpd/synth/task"
)

// maxTaskFields bounds a task's parameters. Required fields come first.
const maxTaskFields = 12

var paramName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,26}$`)

// proposeTask returns the way to fill and send a form from any page, or nil if the form is no job of its own.
func (i *inspector) proposeTask(survey *synth.Survey, tool synth.SurveyedTool, presses []string) *report.Task {
	form, button := tool.Forms[0], tool.Buttons[0]
	address := withRoute(survey.Page.URL)
	isJob := len(tool.Forms) == 1 && !tool.Search && button.Verdict == policy.Confirm && gate.StakeOf(button.Action) != gate.Deletion
	isPersonal := slices.ContainsFunc(form.Fields, func(f *forms.Field) bool { return f.Element.Type() == "password" })
	isStable := gate.NamesNoRecord(survey.Page.URL) && survey.Label(address, maxAddress) == address && !strings.ContainsAny(address, "{}")
	if !isJob || isPersonal || !isStable || !form.HasButton() {
		return nil
	}
	proposed := &report.Task{
		URL: address, Presses: presses, Title: survey.Label(form.Title(), maxName), Button: form.Buttons()[0].Label,
		Fields: taskFields(survey, form),
	}
	if len(proposed.Fields) == 0 || !i.findsForm(survey, proposed) {
		return nil
	}
	return proposed
}

func taskFields(survey *synth.Survey, form *forms.Form) []report.TaskField {
	// A table's rows come and go.
	settable := slices.DeleteFunc(form.Settable(), func(f *forms.Field) bool {
		return f.Kind == forms.Files || f.IsIncidental() || f.Element.HeaderRow() != nil
	})
	isOptional := func(f *forms.Field) bool { return !f.Required() }
	settable = append(slices.DeleteFunc(slices.Clone(settable), isOptional), slices.DeleteFunc(settable, (*forms.Field).Required)...)
	var fields []report.TaskField
	isTaken := func(name string) bool {
		return slices.ContainsFunc(fields, func(f report.TaskField) bool { return f.Param == name })
	}
	for _, field := range settable[:min(len(settable), maxTaskFields)] {
		key := keyFor(survey, form, field)
		if key == "" {
			continue
		}
		param := strings.Trim(strings.NewReplacer(".", "_").Replace(field.Param()), "_")
		if !paramName.MatchString(param) {
			param = "field"
		}
		property := schema.Redact(field.Schema(""), survey.Redactor.Text)
		fields = append(fields, report.TaskField{
			Key: key, Param: naming.Unique(param, isTaken), Type: property.Type, Description: property.Description,
			Enum: schema.Choices(cmp.Or(property.Items, property)), Required: field.Required() && !field.StartsFilled() && !field.DependsOnChoice(),
		})
	}
	return fields
}

// keyFor prefers a field's name, which outlasts a change of wording or language.
func keyFor(survey *synth.Survey, form *forms.Form, field *forms.Field) string {
	for _, key := range []string{field.Element.Attr("name"), field.Label()} {
		isPlain := key != "" && survey.Label(key, maxAddress) == key && !strings.ContainsAny(key, "{}")
		if found, _ := form.Field(key); isPlain && found == field {
			return key
		}
	}
	return ""
}

// constantsOf describes where a form goes and what it sends unseen, but for tokens, times and ways back.
// If that differs between pages, the form is about each page's record.
func constantsOf(survey *synth.Survey, form *forms.Form, to *url.URL) string {
	const longestID = 9
	var parts []string
	if to != nil {
		parts = append(parts, to.Path)
	}
	for _, e := range form.Controls {
		value := e.Value()
		isClock := len(value) > longestID && strings.Trim(value, "0123456789") == ""
		if e.Type() == "hidden" && survey.Label(value, maxName) == value && !strings.Contains(value, "/") && !isClock {
			parts = append(parts, e.Attr("name")+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

// findsForm rehearses the task's last step, since the button's words may fit another too.
func (i *inspector) findsForm(survey *synth.Survey, proposed *report.Task) bool {
	tool, values := &policy.Tool{Params: map[string]policy.Param{}}, map[string]any{}
	for _, field := range proposed.Fields {
		tool.Params[field.Param], values[field.Key] = policy.Param{}, "{"+field.Param+"}"
	}
	tool.Steps = []policy.Step{{Tool: "submit_form", Args: map[string]any{"ref": report.StepText(proposed.Button), "values": values}}}
	steps, err := task.Sample(tool, nil, survey.Page.URL)
	if err != nil {
		return false
	}
	rehearsal := synth.Rehearsal{Engine: i.engine}
	move, err := rehearsal.Step(survey.Page, steps[0])
	return err == nil && move.Writes
}
