package synth

import (
	"cmp"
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
	steps, err := field.Set(key, value, strict)
	return f.add(field, steps, err)
}

func (f filler) tick(field *forms.Field, box *page.Element, on bool) error {
	steps, err := field.Tick(box, on)
	return f.add(field, steps, err)
}

// add puts a field's steps into the plan, and returns the field's problem with them. The policy's refusal comes first.
func (f filler) add(field *forms.Field, steps []forms.Step, problem error) error {
	rule := f.policy.RuleFor(policy.Subject{Page: f.Page.URL, Node: field.Element.Node})
	if rule != nil && rule.Verdict == policy.Deny {
		refusal := field.Fail("", result.Refused, "the site's operator does not let agents set it")
		_, err := ruling{verdict: rule.Verdict, rule: rule.Source, refusal: refusal}.apply(f.plan)
		return err
	}
	if field.Secret != "" {
		f.plan.Rule = "secret-field"
	}
	f.plan.Steps = append(f.plan.Steps, steps...)
	for range max(len(steps), 1) {
		f.plan.Fields = append(f.plan.Fields, field.Name())
	}
	return problem
}

func (f filler) edit(field *forms.Field, key string, args arguments) error {
	value, isText := args["value"].(string)
	if !isText {
		return schema.Invalid("value", "must be a string")
	}
	if args["append"] == true && args.text("replace") != "" {
		return schema.Invalid("replace", "give either append or replace")
	}
	steps, err := field.Edit(key, forms.Edit{Replace: args.text("replace"), Value: value})
	return f.add(field, steps, err)
}

func (f filler) setAll(form *forms.Form, values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, err := form.Field(key)
		if err != nil {
			return err
		}
		on, isBool := values[key].(bool)
		if box := f.Page.ByRef(key); isBool && box != nil && field.Kind >= forms.Choice && box.Tag == "input" {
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

// stepControl returns the control of a step, or the one that the page has put in its place.
func (f filler) stepControl(i int) *page.Element {
	if e := f.Page.ByNumber(f.plan.Steps[i].Element); e != nil || i >= len(f.plan.Fields) {
		return e
	}
	same := slices.DeleteFunc(slices.Clone(f.Fields), func(other *forms.Field) bool { return f.controlName(other.Element) != f.plan.Fields[i] })
	if len(same) == 1 && len(same[0].Controls) == 1 {
		return same[0].Element
	}
	return nil
}

// readBack returns what the plan's fields hold now.
func (f filler) readBack() result.Object {
	values := result.Object{}
	for i := range f.plan.Steps {
		if e := f.stepControl(i); e != nil && f.FieldOf(e) != nil && f.FieldOf(e).Secret == "" && len(values) < 25 {
			value := f.FieldOf(e).Value()
			if text, ok := value.(string); ok {
				value = reading.Clip(f.Index, text, 120)
			}
			values = values.With(f.FieldOf(e).Label(), value)
		}
	}
	return values
}

// changedField returns the field that most likely set off a request: the last one that the
// call set and that shows a handler, or else the last of all. It may be nil.
func (f filler) changedField() *forms.Field {
	var last *forms.Field
	for i := range slices.Backward(f.plan.Steps) {
		e := f.stepControl(i)
		if e == nil || f.FieldOf(e) == nil {
			continue
		}
		if e.Has("onchange") || e.Is(page.HasHandler) {
			return f.FieldOf(e)
		}
		last = cmp.Or(last, f.FieldOf(e))
	}
	return last
}

func (f filler) changedLabel() string {
	if field := f.changedField(); field != nil {
		return field.Label()
	}
	return ""
}
