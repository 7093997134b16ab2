package synth

import (
	"cmp"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// fillAndSubmit is submit_form. With values, it fills the form first, as the form's own tool would.
func fillAndSubmit(c *call, args arguments) (next, error) {
	values, _ := args["values"].(map[string]any)
	if len(values) == 0 {
		return submitForm(c, args)
	}
	e, err := c.targetAmong(args, c.takes(values))
	if err != nil {
		return nil, err
	}
	form := c.formAt(e)
	fields := form
	if e.IsAction() && c.submittedBy(e) == nil {
		form, fields = nil, c.fieldsAround(e, values)
		c.plan.Scope = fields.Element.Number
	}
	button, err := buttonToPress(c, form, e)
	if err != nil {
		return nil, err
	}
	if err := c.filler.setAll(fields, values); err != nil {
		return nil, err
	}
	c.plan.Summary, c.plan.Submit = args.text("summary"), always
	c.plan.IsDefaultButton = !e.IsAction()
	c.plan.aimAt(button)
	return startFill(c, form)
}

// fieldsAround returns the fields for a button that belongs to no form: those of the nearest
// part of the page that has one for each value, or else all that can be reached.
func (d *document) fieldsAround(button *page.Element, values map[string]any) *forms.Form {
	around := button
	for around.Parent != nil && around != d.Page.Modal {
		around = around.Parent
		if hasFields(d.fieldsIn(around), values) {
			break
		}
	}
	return d.fieldsIn(around)
}

// fieldsIn agrees with what a later round of the fill finds in the same scope.
func (d *document) fieldsIn(e *page.Element) *forms.Form { return cmp.Or(d.FormOf(e), d.LooseForm(e)) }

// takes returns a test for the elements whose form has a field for each value.
func (d *document) takes(values map[string]any) func(*page.Element) bool {
	return func(e *page.Element) bool { return hasFields(d.formAt(e), values) }
}

// hasFields reports whether the form, which may be nil, has a field for each value.
func hasFields(form *forms.Form, values map[string]any) bool {
	if form == nil {
		return false
	}
	for key := range values {
		if _, err := form.Field(key); err != nil {
			return false
		}
	}
	return true
}

// buttonToPress returns e if it is a button, or else the one button of its form.
func buttonToPress(c *call, form *forms.Form, e *page.Element) (forms.Button, error) {
	switch {
	case e.IsAction():
		return forms.Button{Element: e, Label: c.Label(e.Name(), 80)}, nil
	case form == nil:
		return forms.Button{}, schema.Invalid("ref", "that is not in a form. Pass the button that sends the values")
	}
	return soleButton(c, form)
}

// pressAfterFill clicks the plan's button where it is no form's: only its script knows what it does with the values.
func pressAfterFill(c *call) (next, error) {
	button := c.Page.ByNumber(c.plan.Target)
	if !c.isShown(c.plan.Target) {
		return nil, result.Fail(result.Stale, "The page replaced the button while the fields were being filled. Look at the page again.")
	}
	if button.IsDisabled() {
		return nil, schema.Invalid("ref", "that button is disabled. It may need more values first")
	}
	return click(c, button)
}
