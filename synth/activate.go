package synth

import (
	"cmp"
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

var errOffLimits = result.Fail(result.Refused, "ref: agents cannot use that control.")

// isOffLimits reports whether e is kept from agents, or is a decoy.
func (d *document) isOffLimits(e *page.Element) bool {
	return e.Visibility == page.Withheld || d.FieldOf(e) == nil && e.IsControl() && e.IsNative()
}

// activate rules on a click on e, or on a key that does the same.
func activate(c *call, e *page.Element) (next, error) {
	switch field := c.FieldOf(e); {
	case c.isOffLimits(e):
		return nil, errOffLimits
	case field != nil && e.IsTickable():
		if err := c.filler.tick(field, e, e.Role == "radio" || !e.IsChosen()); err != nil {
			return nil, err
		}
		return startFill(c, field.Form)
	case field != nil && field.Secret == "" && field.Kind == forms.Text:
		// A click may open its picker or its suggestions.
	case field != nil && (e.IsNative() || e.Role != "combobox"):
		return nil, cmp.Or(field.CheckSettable(""), error(schema.Invalid("ref", "that is a field. Use set_field, or press_key")))
	case e.Tag == "form" || e.Tag == "body" || e.Tag == "html":
		return nil, schema.Invalid("ref", "that cannot be clicked. Pass a link or a button, or use submit_form")
	}
	if form := c.submittedBy(e); form != nil {
		return submitWith(c, form, forms.Button{Element: e})
	}
	if e.IsDisabled() {
		return nil, schema.Invalid("ref", "that control is disabled")
	}
	return click(c, e)
}

// clickTarget returns where a click on e lands: on the control that a label names, or on the button around a piece of text.
func clickTarget(e *page.Element) *page.Element {
	e = cmp.Or(e.Closest(func(a *page.Element) bool { return a.Tag == "label" || a.IsOperable() }), e)
	if e.Tag == "label" {
		e = cmp.Or(e.Labelled(), e)
	}
	if e.IsControl() {
		return e
	}
	return cmp.Or(e.Closest(func(a *page.Element) bool { return a.IsLink() || a.IsSubmitter() }), e)
}

func click(c *call, e *page.Element) (next, error) {
	return ruleOn(c, c.judge.click(e), nil, &Act{How: Click, Element: e.Number}).apply(c.plan)
}

func submitForm(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	form := c.formAt(e)
	c.plan.Summary = args.text("summary")
	switch {
	case form != nil && c.submittedBy(e) == form:
		return submitWith(c, form, forms.Button{Element: e})
	case e.Role == "button" && !e.IsDisabled():
		return click(c, e)
	case form == nil && c.FieldOf(e) != nil && c.FieldOf(e).Kind <= forms.Number:
		return ruleOn(c, c.judge.enter(c.FieldOf(e)), nil, &Act{How: Enter, Element: e.Number}).apply(c.plan)
	case form == nil:
		return nil, schema.Invalid("ref", "that is not in a form. Use activate_target on the button that sends it")
	}
	button, err := soleButton(c, form)
	if err != nil {
		return nil, err
	}
	return submitWith(c, form, button)
}

// soleButton returns the button that sends a form when none is named.
func soleButton(c *call, form *forms.Form) (forms.Button, error) {
	if len(form.Buttons()) > 1 && slices.ContainsFunc(form.Buttons(), func(b forms.Button) bool { return !c.judge.submit(form, b.Element, nil).Search }) {
		var buttons []result.Object
		for _, b := range first(form.Buttons(), 15) {
			buttons = append(buttons, result.Object{}.With("ref", b.Element.Ref()).With("name", b.Label))
		}
		return forms.Button{}, schema.Invalid("ref", "the form's buttons do different things. Pass the ref of one").With("buttons", buttons)
	}
	return searchButton(form), nil
}

func submitWith(c *call, form *forms.Form, button forms.Button) (next, error) {
	c.plan.Form, c.plan.Submit = form.Element.Number, always
	c.plan.aimAt(button)
	return submit(c)
}

func (p *Plan) aimAt(button forms.Button) {
	p.Button = button.Label
	if button.Element != nil {
		p.Target = button.Element.Number
	}
}

// submit judges the plan's submission by the values that the form holds now.
func submit(c *call) (next, error) {
	if c.plan.Form == 0 {
		return pressAfterFill(c)
	}
	e := c.Page.ByNumber(c.plan.Form)
	if e == nil || c.FormOf(e) == nil {
		return nil, result.Fail(result.Stale, "The page replaced the form while it was being filled. Look at the page again.")
	}
	form, button := c.FormOf(e), c.Page.ByNumber(c.plan.Target)
	if button == nil {
		again, err := findButtonAgain(c, form)
		if err != nil {
			return nil, err
		}
		button = again.Element
	}
	judged := c.judge.submit(form, button, nil)
	if c.plan.Submit == ifSearch && !judged.Search {
		return endFill(c), nil
	}
	if judged.Verdict != policy.Deny {
		if err := c.checkReady(form, button, judged.Verdict == policy.Prepare); err != nil {
			return nil, err
		}
	}
	act := &Act{How: Enter, Form: e.Number, Element: e.Number}
	if button != nil {
		act.How, act.Element = Click, button.Number
	} else {
		act.Element = enterField(c, form).Number
	}
	if act.Element == e.Number {
		return nil, schema.Invalid("ref", "the form has no button, and no field that takes Enter. Use activate_target on what sends it")
	}
	return ruleOn(c, judged, form, act).apply(c.plan)
}

// findButtonAgain returns the plan's button after the page has removed it. If the agent named none, any that searches will do.
func findButtonAgain(c *call, form *forms.Form) (forms.Button, error) {
	button, err := form.Button(c.plan.Button)
	if err == nil || !c.plan.IsDefaultButton {
		return button, err
	}
	button = searchButton(form)
	if !c.judge.submit(form, button.Element, nil).Search {
		return forms.Button{}, err
	}
	c.plan.aimAt(button)
	return button, nil
}

// checkReady spares the person a question about something that the browser would not send.
func (d *document) checkReady(form *forms.Form, button *page.Element, personFinishes bool) error {
	if button != nil && button.IsDisabled() && !personFinishes {
		return schema.Invalid(submitParam, "that button is disabled. The form may need more values first")
	}
	if form.Element.SkipsValidation() || !form.NeedsRequired(button) {
		return nil
	}
	for _, field := range form.Fields {
		if field.Complaint() != "" && field.Secret == "" && (field.Filled() || !personFinishes) {
			return field.Fail("", result.Invalid, "the site says "+forms.Quote(d.Label(field.Complaint(), 200))).With("ref", field.Element.Ref())
		}
	}
	return nil
}
