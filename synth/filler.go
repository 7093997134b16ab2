package synth

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// filler puts the setting of fields into a plan, and reads them back afterwards.
type filler struct {
	*document
	plan *Plan
}

func (f filler) set(field *forms.Field, key string, value any, strict bool) error {
	step, err := field.Set(key, value, strict)
	if isNotYet(err) {
		return f.add(field, field.Postpone(key, value), nil)
	}
	return f.add(field, step, err)
}

func isNotYet(err error) bool { return errors.As(err, &forms.NotYetError{}) }

func (f filler) tick(field *forms.Field, box *page.Element, on bool) error {
	step, err := field.Tick(box, on)
	return f.add(field, step, err)
}

// add puts a field's step into the plan, and returns the field's problem with it. The policy's refusal comes first.
func (f filler) add(field *forms.Field, step forms.Step, problem error) error {
	if err := f.checkAllowed(field); err != nil {
		return err
	}
	f.plan.Steps = append(f.plan.Steps, step)
	f.plan.Fields = append(f.plan.Fields, field.Name())
	return problem
}

func (f filler) checkAllowed(field *forms.Field) error {
	rule := f.policy.RuleFor(policy.Subject{Page: f.Page.URL, Node: field.Element.Node})
	if rule != nil && rule.Verdict == policy.Deny {
		refusal := field.Fail("", result.Refused, "the site's operator does not let agents set it")
		_, err := ruling{verdict: rule.Verdict, rule: rule.Source, refusal: refusal}.apply(f.plan)
		return err
	}
	if field.Secret != "" {
		f.plan.Rule = "secret-field"
	}
	return nil
}

func (f filler) edit(field *forms.Field, key string, args arguments) error {
	value, isText := args["value"].(string)
	if !isText {
		return schema.Invalid("value", "must be a string")
	}
	if args["append"] == true && args.text("replace") != "" {
		return schema.Invalid("replace", "give either append or replace")
	}
	step, err := field.Edit(key, forms.Edit{Replace: args.text("replace"), Value: value})
	return f.add(field, step, err)
}

func (f filler) setAll(form *forms.Form, values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, err := form.Field(key)
		if isNotYet(err) {
			f.plan.Steps = append(f.plan.Steps, forms.Step{Key: key, Value: values[key], Waiting: true})
			continue
		}
		if err != nil {
			return err
		}
		on, isBool := values[key].(bool)
		box := f.ControlFor(f.Page.ByRef(key))
		isOneOfGroup := box != nil && box.Tag == "input" && field.Kind >= forms.Choice
		if isBool && isOneOfGroup {
			err = f.tick(field, box, on)
		} else {
			err = f.set(field, key, values[key], false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readBack returns what the plan's fields hold now.
func (f filler) readBack() result.Object {
	values := result.Object{}
	for _, step := range f.plan.Steps {
		field := f.FieldOfStep(step)
		if field == nil || field.Secret != "" || len(values) == 25 {
			continue
		}
		value := field.Value()
		if text, ok := value.(string); ok {
			value = reading.Clip(f.Index, text, 120)
		}
		values = values.With(field.Label(), value)
	}
	return values
}

// filesTaken shows the person the call's files that an uploader has taken out of their input, to send them itself.
func (f filler) filesTaken() []PromptValue {
	var values []PromptValue
	for _, step := range f.plan.Steps {
		if field := f.FieldOfStep(step); len(step.Files) > 0 && (field == nil || !field.Holds(step)) {
			values = append(values, PromptValue{Label: step.Label, Value: valueText(forms.DescribeFiles(step.Files)), Changed: true})
		}
	}
	return values
}

// changedField returns the field that most likely set off a request: the last one that the
// call set and that shows a handler, or else the last of all. It may be nil.
func (f filler) changedField() *forms.Field {
	var last *forms.Field
	for _, step := range slices.Backward(f.plan.Steps) {
		field := f.FieldOfStep(step)
		if field != nil && (field.Element.Has("onchange") || field.Element.Is(page.HasHandler)) {
			return field
		}
		last = cmp.Or(last, field)
	}
	return last
}

func (f filler) changedLabel() string {
	if field := f.changedField(); field != nil {
		return field.Label()
	}
	return ""
}
