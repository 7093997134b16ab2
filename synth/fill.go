package synth

import (
	"cmp"
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

func setField(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	field := c.FieldOf(e)
	if e.Type() == "hidden" || field == nil {
		return nil, schema.Invalid("ref", `that is not a field. Use find_on_page with kind "field"`)
	}
	if e.Tag == "label" {
		e = e.Labelled()
	}
	on, isBool := args["value"].(bool)
	switch {
	case args["append"] == true || args.text("replace") != "":
		err = c.filler.edit(field, "", args)
	case isBool && (e.Role == "radio" || e.Role == "checkbox"):
		err = c.filler.tick(field, e, on)
	default:
		err = c.filler.set(field, "", args["value"], false)
	}
	if err != nil {
		return nil, err
	}
	return startFill(c, field.Form)
}

func fillForm(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	form := cmp.Or(c.formAt(e), c.LooseForm(e))
	if len(form.Fields) == 0 {
		return nil, schema.Invalid("ref", "there are no fields there. Pass a form's ref from get_page_context")
	}
	values, _ := args["values"].(map[string]any)
	if len(values) == 0 {
		return nil, schema.Invalid("values", "name at least one field")
	}
	if err := c.filler.setAll(form, values); err != nil {
		return nil, err
	}
	return startFill(c, c.formAt(e))
}

// startFill hands the checked steps to the shim, in the order in which a person would meet the fields.
func startFill(c *call, form *forms.Form) (next, error) {
	if form != nil {
		c.plan.Form = form.Element.Number
	}
	c.plan.Phase = filling
	if len(c.plan.Steps) == 0 {
		return afterFill(c)
	}
	if c.plan.Submit == always {
		// A form that may not be sent is not filled either.
		if judged := c.judge.submit(form, c.Page.ByNumber(c.plan.Target), nil); judged.Verdict == policy.Deny {
			return bareRuling(judged).apply(c.plan)
		}
	}
	slices.SortStableFunc(c.plan.Steps, func(a, b forms.Step) int {
		return c.Page.ByNumber(a.Element).Index() - c.Page.ByNumber(b.Element).Index()
	})
	c.plan.Fields = nil
	for _, step := range c.plan.Steps {
		e := c.Page.ByNumber(step.Element)
		c.plan.Fields = append(c.plan.Fields, c.controlName(e))
		c.touch(e)
	}
	return fill{}, nil
}

// afterFill reads the values back, then goes on to the submission if there is one.
func afterFill(c *call) (next, error) {
	if problem := c.in.Outcome.Error; problem != "" {
		return nil, result.Fail(result.Invalid, "A field could not be set, so nothing was changed: %s", c.Label(problem, 400))
	}
	for i, step := range c.plan.Steps {
		e := c.filler.stepControl(i)
		if e == nil {
			// A ticked to-do may leave its list, and a choice may replace its whole form.
			if _, ticked := step.Value.(bool); c.plan.Submit == "" && (ticked || c.in.Holding) {
				continue
			}
			return nil, result.Fail(result.Stale, "The page removed a field while it was being filled. Look at the page again.")
		}
		field := c.FieldOf(e)
		isTyped := field != nil && field.Kind <= forms.Number && step.Value != ""
		if isTyped && field.Complaint() != "" && !e.Form.SkipsValidation() {
			return nil, field.Fail("", result.Invalid, "the site rejects that value: "+forms.Quote(c.Label(field.Complaint(), 200)))
		}
		if !forms.Took(e, step) && !c.in.Holding {
			failure := result.Fail(result.Invalid, "%s: the site did not take that value, so the old one was put back.", c.controlName(e))
			return nil, failure.With("field", c.controlName(e)).With("site_made_it", c.filler.readBack()).With("alerts", c.in.Outcome.Alerts)
		}
	}
	if c.plan.Submit != "" {
		return submit(c)
	}
	return endFill(c), nil
}

// endFill ends a call that sends no form, once any requests that its fill set off are settled.
func endFill(c *call) next {
	if c.in.Holding {
		return perform{&Act{How: Nothing}}
	}
	return finish{result: newReporter(c).filled()}
}
