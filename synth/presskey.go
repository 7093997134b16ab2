package synth

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/keys"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

const pressKeyName = "press_key"

// pressKey judges a key by what the browser does with it: as a click, as the setting of a field, or else as a script's control.
func pressKey(c *call, args arguments) (next, error) {
	strokes, err := keys.Parse(args.text("key"))
	if err != nil {
		return nil, schema.Invalid("key", err.Error())
	}
	e, err := keyTarget(c, args)
	if err != nil {
		return nil, err
	}
	stroke, field := strokes[0], c.FieldOf(e)
	if err := checkTakesKeys(c, e, stroke); err != nil {
		return nil, err
	}
	isSpace := slices.ContainsFunc(strokes, func(s keys.Stroke) bool { return s.Key == " " })
	isClickable := field == nil && (e.IsAction() || e.IsLink() || e.IsSubmitter())
	switch {
	case field != nil && e.IsTickable() && isSpace:
		return activate(c, e)
	case isClickable && len(strokes) > 1 && isSpace:
		return nil, schema.Invalid("key", "a space would press that control. Pass the ref of a field")
	case isClickable && (stroke.Key == "Enter" || isSpace):
		decided, err := activate(c, e)
		return amend(decided, func(act *Act) { act.Keys = strokes }), err
	}
	judged, form := judgeKey(c, e, stroke, args.text("key"))
	if part := keyedPart(c, e); part != nil && !isBarred(judged) {
		e = part
		atPart, _ := judgeKey(c, part, stroke, args.text("key"))
		if judged.Verdict == policy.Allow || isBarred(atPart) {
			judged = atPart
		}
	}
	act := &Act{How: Keys, Element: e.Number, Keys: strokes}
	if field != nil && !stroke.Leaves() && stroke.Key != "Enter" {
		act.Edits = e.Number
	}
	return ruleOnce(c, judged, form, act)
}

// keyTarget returns the element that the ref stands for, or else the one that has focus.
func keyTarget(c *call, args arguments) (*page.Element, error) {
	if args.text("ref") != "" {
		e, err := c.target(args)
		if err != nil {
			return nil, err
		}
		return clickTarget(e), nil
	}
	root := c.Page.Elements[0]
	focus := c.Page.ByNumber(c.in.Focus)
	// A careless modal leaves the focus on the button behind it.
	if focus != nil && focus.IsBlocked() {
		focus = c.Page.Modal
	}
	return cmp.Or(focus, root.Find(page.Tagged("body")), root), nil
}

// keyedPart returns the part that has the focus for a control that cannot have it, as a slider's handle has for its track, or nil.
// Links, buttons and fields are no such parts: they have refs and verdicts of their own.
func keyedPart(c *call, e *page.Element) *page.Element {
	takesFocus := e.Has("tabindex") || e.IsNative() || e.IsLink() || e.IsControl()
	if takesFocus || !e.IsAction() {
		return nil
	}
	parts := e.FindAll(func(d *page.Element) bool {
		return d.Has("tabindex") && d.IsVisible() && clickTarget(d) == e && !c.isOffLimits(d)
	})
	if len(parts) == 0 {
		return nil
	}
	focused := slices.IndexFunc(parts, func(part *page.Element) bool { return part.Number == c.in.Focus })
	return parts[max(focused, 0)]
}

// checkTakesKeys keeps keys out of every field that set_field would refuse.
func checkTakesKeys(c *call, e *page.Element, stroke keys.Stroke) error {
	field := c.FieldOf(e)
	switch {
	case stroke.Leaves():
		return nil
	case c.isOffLimits(e) && !catchesKeys(c, e):
		return errOffLimits
	case field == nil:
		return nil
	}
	if err := c.filler.checkAllowed(field); err != nil {
		return err
	}
	if field.Secret != "" {
		return field.CheckSettable("")
	}
	// A secret that has lost or gained a character would no longer be recognised.
	isEdit := !stroke.Moves() && stroke.Key != "Enter"
	if isEdit && strings.Contains(c.Redactor.Text(e.Value()), secrets.Mask) {
		return field.Fail("", result.Refused, "it holds a secret. Change the text around it with set_field and replace")
	}
	return nil
}

// catchesKeys reports whether e is the unseen input through which a terminal or a grid takes keys. A decoy is never given focus.
func catchesKeys(c *call, e *page.Element) bool {
	described := secrets.Field{Type: e.Type(), Name: e.Attr("name"), ID: e.Attr("id"), Label: e.DeclaredName(), Autocomplete: e.Attr("autocomplete")}
	return e.Number == c.in.Focus && e.Visibility != page.Withheld && secrets.Classify(described) == ""
}

// judgeKey gives the verdict for a key whose effect only the page's scripts know, and the form that the verdict is about, if any.
func judgeKey(c *call, e *page.Element, stroke keys.Stroke, name string) (Judged, *forms.Form) {
	field := c.FieldOf(e)
	if form := c.FormOf(e); form != nil && stroke.Key == "Enter" {
		// A handler may send the form itself, so a form that agents may not send takes no Enter.
		submission := c.judge.submit(form, defaultButton(form), nil)
		if isBarred(submission) {
			return submission, form
		}
	}
	if option := e.ByID(e.Attr("aria-activedescendant")); option != nil && stroke.Key == "Enter" {
		choice := c.judge.click(option)
		if isBarred(choice) {
			return choice, nil
		}
	}
	// In a field, Delete is no command and a typed text is no name.
	sign := name
	if field != nil || stroke.IsCharacter() {
		sign = ""
	}
	judged := c.judge.gesture(e, sign, stroke.Leaves())
	judged.Name = name
	if field != nil {
		judged.Name += " in " + field.Label()
	}
	return judged, nil
}

// defaultButton returns the button that Enter presses in a form's field, or nil.
func defaultButton(form *forms.Form) *page.Element {
	root := form.Element.Page.Elements[0]
	return root.Find(func(e *page.Element) bool { return e.IsSubmitter() && e.Form == form.Element })
}

// submitByEnter goes on from an Enter that the page left to the browser, which would now send the form.
func submitByEnter(c *call) (next, error) {
	e := c.Page.ByNumber(c.plan.Acted)
	if e == nil || c.FormOf(e) == nil {
		return nil, result.Fail(result.Stale, "The page replaced the form. Look at the page again.")
	}
	form := c.FormOf(e)
	button := defaultButton(form)
	if button != nil && button.Visibility == page.Withheld {
		return nil, errOffLimits
	}
	c.plan.Button = ""
	decided, err := submitWith(c, form, forms.Button{Element: button})
	return amend(decided, func(act *Act) {
		// The field's handlers have had their Enter.
		if act.How == Enter {
			act.Element = form.Element.Number
		}
	}), err
}

// enterField returns the field in which a person would press Enter to send a form that has no button.
func enterField(c *call, form *forms.Form) *page.Element {
	isLine := func(field *forms.Field) bool {
		return field != nil && field.Form == form && field.Kind <= forms.Number && !field.IsLongText()
	}
	for _, step := range slices.Backward(c.plan.Steps) {
		if field := c.FieldOfStep(step); isLine(field) {
			return field.Element
		}
	}
	if at := slices.IndexFunc(form.Fields, isLine); at >= 0 {
		return form.Fields[at].Element
	}
	if form.Element.Tag != "form" && len(form.Fields) > 0 {
		return form.Fields[0].Element
	}
	return form.Element
}

// describeFocus says where keys go next, and what that holds.
func describeFocus(c *call) result.Object {
	e := c.Page.ByNumber(c.in.Focus)
	if e == nil || e.Visibility >= page.NotRendered || !isOperable(e) {
		return nil
	}
	focus := result.Object{}.With("ref", e.Ref()).Maybe("role", e.Role)
	field := c.FieldOf(e)
	if field == nil {
		return focus.Maybe("name", c.Label(e.Name(), 80))
	}
	focus = focus.With("name", field.Label())
	if field.Secret == "" {
		focus = focus.With("value", c.Label(valueText(field.Value()), 120))
	}
	if option := e.ByID(e.Attr("aria-activedescendant")); option != nil && option.Visibility < page.NotRendered {
		focus = focus.With("option", c.Label(option.Name(), 80))
	}
	return focus
}

func isBarred(judged Judged) bool {
	return judged.Verdict == policy.Deny || judged.Verdict == policy.Prepare
}
