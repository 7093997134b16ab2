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
)

func (s *session) setField(args arguments) (result.Object, error) {
	e, err := s.resolve(args.text("ref"), true)
	if err != nil {
		return nil, err
	}
	field := s.FieldOf(e)
	if e.Type() == "hidden" || field == nil {
		return nil, invalid("ref", `that is not a field. Use find_on_page with kind "field"`)
	}
	if e.Tag == "label" {
		e = e.Labelled()
	}
	on, isBool := args["value"].(bool)
	switch {
	case args["append"] == true || args.text("replace") != "":
		err = s.planPart(field, "", args)
	case isBool && (e.Role == "radio" || e.Role == "checkbox"):
		err = s.add(field)(field.Tick(e, on))
	default:
		err = s.add(field)(field.Set("", args["value"], false))
	}
	if err != nil {
		return nil, err
	}
	return s.fill(field.Form)
}

func (s *session) planPart(field *forms.Field, key string, edit arguments) error {
	value, isText := edit["value"].(string)
	if !isText {
		return invalid("value", "must be a string")
	}
	if edit["append"] == true && edit.text("replace") != "" {
		return invalid("replace", "give either append or replace")
	}
	return s.add(field)(field.Edit(key, forms.Edit{Replace: edit.text("replace"), Value: value}))
}

func (s *session) fillForm(args arguments) (result.Object, error) {
	e, err := s.resolve(args.text("ref"), true)
	if err != nil {
		return nil, err
	}
	form := cmp.Or(s.formAt(e), s.LooseForm(e))
	if len(form.Fields) == 0 {
		return nil, invalid("ref", "there are no fields there. Pass a form's ref from get_page_context")
	}
	values, _ := args["values"].(map[string]any)
	if len(values) == 0 {
		return nil, invalid("values", "name at least one field")
	}
	if err := s.planValues(form, values); err != nil {
		return nil, err
	}
	return s.fill(s.formAt(e))
}

// formAt returns the form that e belongs to, or the only one inside it.
func (s *session) formAt(e *page.Element) *forms.Form {
	if form := s.FormOf(e); form != nil {
		return form
	}
	inside := slices.DeleteFunc(slices.Clone(s.Forms), func(f *forms.Form) bool { return !e.Contains(f.Element) || f.Visibility() > page.Collapsed })
	if len(inside) == 1 {
		return inside[0]
	}
	return nil
}

func (s *session) planValues(form *forms.Form, values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, err := form.Field(key)
		if err != nil {
			return err
		}
		on, isBool := values[key].(bool)
		if box := s.Page.ByRef(key); isBool && box != nil && field.Kind >= forms.Choice && box.Tag == "input" {
			err = s.add(field)(field.Tick(box, on))
		} else {
			err = s.add(field)(field.Set(key, values[key], false))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add returns a function that puts a field's steps into the plan, unless the policy denies the field.
func (s *session) add(field *forms.Field) func([]forms.Step, error) error {
	return func(steps []forms.Step, err error) error {
		if rule := s.policy.RuleFor(policy.Subject{Page: s.Page.URL, Node: field.Element.Node}); rule != nil && rule.Verdict == policy.Deny {
			s.plan.Rule = rule.Source
			return field.Fail("", result.Refused, "the site's operator does not let agents set it")
		}
		if field.Secret != "" {
			s.plan.Rule = "secret-field"
		}
		s.plan.Steps = append(s.plan.Steps, steps...)
		for range max(len(steps), 1) {
			s.plan.Fields = append(s.plan.Fields, field.Name())
		}
		return err
	}
}

// fill hands the checked steps to the shim, in the order in which a person would meet the fields.
func (s *session) fill(form *forms.Form) (result.Object, error) {
	if form != nil {
		s.plan.Form = form.Element.Number
	}
	if len(s.plan.Steps) == 0 {
		return s.afterFill()
	}
	if s.plan.Submit == always {
		if verdict := s.judgeSubmit(form, s.Page.ByNumber(s.plan.Target), nil); verdict.Verdict == policy.Deny {
			return nil, s.refuse(verdict)
		}
	}
	slices.SortStableFunc(s.plan.Steps, func(a, b forms.Step) int {
		return s.Page.ByNumber(a.Element).Index() - s.Page.ByNumber(b.Element).Index()
	})
	s.plan.Fields = nil
	for _, step := range s.plan.Steps {
		e := s.Page.ByNumber(step.Element)
		s.plan.Fields = append(s.plan.Fields, s.controlName(e))
		s.touch(e)
	}
	s.reply.Fill = true
	return nil, nil
}

func (s *session) controlName(e *page.Element) string {
	if field := s.FieldOf(e); field != nil {
		return cmp.Or(field.Name(), field.Label())
	}
	return e.Role
}

func (s *session) touch(e *page.Element) {
	if e != nil && len(s.reply.Touched) < 30 {
		s.reply.Touched = append(s.reply.Touched, cmp.Or(e.StandIn, e).Number)
	}
}

// stepControl returns the control of a step, or the one that the page has put in its place.
func (s *session) stepControl(i int) *page.Element {
	if e := s.Page.ByNumber(s.plan.Steps[i].Element); e != nil || i >= len(s.plan.Fields) {
		return e
	}
	same := slices.DeleteFunc(slices.Clone(s.Fields), func(f *forms.Field) bool { return s.controlName(f.Element) != s.plan.Fields[i] })
	if len(same) == 1 && len(same[0].Controls) == 1 {
		return same[0].Element
	}
	return nil
}

// afterFill reads the values back, then goes on to the submission if there is one.
func (s *session) afterFill() (result.Object, error) {
	if problem := s.call.Outcome.Error; problem != "" {
		return nil, result.Fail(result.Invalid, "A field could not be set, so nothing was changed: %s", s.Label(problem, 400))
	}
	for i, step := range s.plan.Steps {
		e := s.stepControl(i)
		if e == nil {
			// A ticked to-do may leave its list, and a choice may replace its whole form.
			if _, ticked := step.Value.(bool); s.plan.Submit == "" && (ticked || s.call.Holding) {
				continue
			}
			return nil, result.Fail(result.Stale, "The page removed a field while it was being filled. Look at the page again.")
		}
		field := s.FieldOf(e)
		if field != nil && field.Complaint() != "" && step.Value != "" && field.Kind <= forms.Number && !e.Form.SkipsValidation() {
			return nil, field.Fail("", result.Invalid, "the site rejects that value: "+forms.Quote(s.Label(field.Complaint(), 200)))
		}
		if !forms.Took(e, step) && !s.call.Holding {
			failure := result.Fail(result.Invalid, "%s: the site did not take that value, so the old one was put back.", s.controlName(e))
			return nil, failure.With("field", s.controlName(e)).With("site_made_it", s.readBack()).With("alerts", s.call.Outcome.Alerts)
		}
	}
	if s.plan.Submit != "" {
		if res, err := s.submit(); res != nil || err != nil || s.reply.Act != nil {
			return res, err
		}
	}
	if s.call.Holding {
		s.reply.Act = &Act{How: Nothing}
		return nil, nil
	}
	return s.filled(), nil
}

func (s *session) filled() result.Object {
	res := result.Result(result.Filled).With("values", s.readBack())
	if s.plan.Form != 0 && s.plan.Tool != SetField && s.plan.Tool != FillForm && s.plan.Tool != ActivateTarget {
		res = res.With("message", "Nothing was sent. To send the form, call again with submit.")
	}
	return s.withChanges(res)
}

// readBack returns what the plan's fields hold now.
func (s *session) readBack() result.Object {
	values := result.Object{}
	for i := range s.plan.Steps {
		if e := s.stepControl(i); e != nil && s.FieldOf(e) != nil && s.FieldOf(e).Secret == "" && len(values) < 25 {
			value := s.FieldOf(e).Value()
			if text, ok := value.(string); ok {
				value = reading.Clip(s.Index, text, 120)
			}
			values = values.With(s.FieldOf(e).Label(), value)
		}
	}
	return values
}
