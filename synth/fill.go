package synth

import (
	"cmp"
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/schema"
)

func setField(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	e = c.ControlFor(e)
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
	c.plan.Scope = form.Element.Number
	return startFill(c, c.formAt(e))
}

// startFill hands the checked steps to the shim, in the order in which a person would meet the fields.
func startFill(c *call, form *forms.Form) (next, error) {
	if form != nil {
		noteForm(c, form)
	}
	c.plan.Phase = filling
	if len(c.plan.Steps) == 0 {
		return afterFill(c)
	}
	if err := c.filler.checkWaiting(); err != nil {
		return nil, err
	}
	if c.plan.Submit == always && form != nil {
		// A form that may not be sent is not filled either.
		if judged := c.judge.submit(form, c.Page.ByNumber(c.plan.Target), nil); judged.Verdict == policy.Deny {
			return bareRuling(judged).apply(c.plan)
		}
	}
	slices.SortStableFunc(c.plan.Steps, func(a, b forms.Step) int { return c.filler.placeOf(a) - c.filler.placeOf(b) })
	return nextRound(c), nil
}

// endFill ends a call that sends no form, once any requests that its fill set off are settled.
func endFill(c *call) next {
	if c.in.Holding {
		return perform{&Act{How: Nothing}}
	}
	return finish{result: newReporter(c).filled()}
}
