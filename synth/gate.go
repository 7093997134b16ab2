package synth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

func (s *session) activateTarget(args arguments) (result.Object, error) {
	e, err := s.resolve(args.text("ref"), true)
	if err != nil {
		return nil, err
	}
	// A click lands on the control that a label names, or on the button around a piece of text.
	if e = cmp.Or(e.Closest(func(a *page.Element) bool { return a.Tag == "label" || a.IsAction() || a.IsControl() }), e); e.Tag == "label" {
		e = cmp.Or(e.Labelled(), e)
	}
	if around := e.Closest(func(a *page.Element) bool { return a.IsLink() || a.IsSubmitter() }); around != nil && !e.IsControl() {
		e = around
	}
	switch field := s.FieldOf(e); {
	case e.Visibility == page.Withheld || field == nil && e.IsControl() && e.IsNative():
		return nil, result.Fail(result.Refused, "ref: agents cannot use that control.")
	case field != nil && (e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch"):
		if err := s.add(field)(field.Tick(e, e.Role == "radio" || !e.IsChosen())); err != nil {
			return nil, err
		}
		return s.fill(field.Form)
	case field != nil && (e.IsNative() || e.Role != "combobox"):
		return nil, cmp.Or(field.CheckSettable(""), error(invalid("ref", "that is a field. Use set_field, and submit_form to press Enter in it")))
	case e.Tag == "form" || e.Tag == "body" || e.Tag == "html":
		return nil, invalid("ref", "that cannot be clicked. Pass a link or a button, or use submit_form")
	}
	if form := s.submittedBy(e); form != nil {
		return s.submitWith(form, forms.Button{Element: e})
	}
	if e.IsDisabled() {
		return nil, invalid("ref", "that control is disabled")
	}
	return s.gate(s.judge(e), nil, &Act{How: Click, Element: e.Number})
}

func (s *session) submitForm(args arguments) (result.Object, error) {
	e, err := s.resolve(args.text("ref"), true)
	if err != nil {
		return nil, err
	}
	form := s.formAt(e)
	s.plan.Summary = args.text("summary")
	switch {
	case form != nil && s.submittedBy(e) == form:
		return s.submitWith(form, forms.Button{Element: e})
	case e.Role == "button" && !e.IsDisabled():
		return s.gate(s.judge(e), nil, &Act{How: Click, Element: e.Number})
	case form == nil && s.FieldOf(e) != nil && s.FieldOf(e).Kind <= forms.Number:
		return s.pressEnter(s.FieldOf(e))
	case form == nil:
		return nil, invalid("ref", "that is not in a form. Use activate_target on the button that sends it")
	}
	button := s.searchButton(form)
	if len(form.Buttons()) > 1 && slices.ContainsFunc(form.Buttons(), func(b forms.Button) bool { return !s.judgeSubmit(form, b.Element, nil).Search }) {
		var buttons []result.Object
		for _, b := range form.Buttons()[:min(len(form.Buttons()), 15)] {
			buttons = append(buttons, result.Object{}.With("ref", b.Element.Ref()).With("name", b.Label))
		}
		return nil, invalid("ref", "the form's buttons do different things. Pass the ref of one").With("buttons", buttons)
	}
	return s.submitWith(form, button)
}

// pressEnter sends a field that has no form, as a person would. Only its script knows to what effect.
func (s *session) pressEnter(field *forms.Field) (result.Object, error) {
	e := field.Element
	action := gate.Action{Kind: gate.Control, Name: "Enter in " + field.Label(), NameIsVisible: true, Scripted: true, Markup: markupVerdict(e)}
	action.Rule = s.policy.RuleFor(policy.Subject{Page: s.Page.URL, Node: e.Node})
	return s.gate(s.decide(action, e), nil, &Act{How: Enter, Element: e.Number})
}

func (s *session) submitWith(form *forms.Form, button forms.Button) (result.Object, error) {
	s.plan.Form, s.plan.Submit = form.Element.Number, always
	s.aimAt(button)
	return s.submit()
}

// submit judges the plan's submission by the values that the form holds now.
func (s *session) submit() (result.Object, error) {
	e := s.Page.ByNumber(s.plan.Form)
	if e == nil || s.FormOf(e) == nil {
		return nil, result.Fail(result.Stale, "The page replaced the form while it was being filled. Look at the page again.")
	}
	form, button := s.FormOf(e), s.Page.ByNumber(s.plan.Target)
	if button == nil {
		again, err := form.Button(s.plan.Button)
		if err != nil {
			return nil, err
		}
		button = again.Element
	}
	judged := s.judgeSubmit(form, button, nil)
	if s.plan.Submit == ifSearch && !judged.Search {
		return nil, nil
	}
	if judged.Verdict != policy.Deny {
		if err := s.checkReady(form, button, judged.Verdict == policy.Prepare); err != nil {
			return nil, err
		}
	}
	act := &Act{How: Enter, Form: e.Number, Element: e.Number}
	if button != nil {
		act.How, act.Element = Click, button.Number
	} else if e.Tag != "form" && len(form.Fields) > 0 {
		act.Element = form.Fields[0].Element.Number
	}
	return s.gate(judged, form, act)
}

// checkReady spares the person a question about something that the browser would not send.
func (s *session) checkReady(form *forms.Form, button *page.Element, personFinishes bool) error {
	if button != nil && button.IsDisabled() && !personFinishes {
		return invalid(submitParam, "that button is disabled. The form may need more values first")
	}
	if form.Element.SkipsValidation() || button != nil && button.Has("formnovalidate") {
		return nil
	}
	for _, field := range form.Fields {
		if field.Complaint() != "" && field.Secret == "" && (field.Filled() || !personFinishes) {
			return field.Fail("", result.Invalid, "the site says "+forms.Quote(s.Label(field.Complaint(), 200))).With("ref", field.Element.Ref())
		}
	}
	return nil
}

// gate is the one place where a verdict becomes a refusal, a hand-over, a question or a go-ahead.
// form is the form that the action sends, or nil.
func (s *session) gate(judged Judged, form *forms.Form, act *Act) (result.Object, error) {
	plan := s.plan
	plan.Verdict, plan.Rule = judged.Verdict, judged.Judgement.Rule
	plan.Button = cmp.Or(s.Label(judged.Name, 80), plan.Button)
	if plan.Button == "" && judged.Element != nil {
		plan.Button = s.Label(judged.Element.IconName(), 40)
	}
	plan.Button = cmp.Or(plan.Button, "(no name)")
	if judged.Destination != nil {
		plan.Sends = judged.Method + " " + s.Label(s.Page.Short(judged.Destination), 300)
	}
	if judged.Verdict == policy.Deny {
		return nil, s.refuse(judged)
	}
	s.touch(judged.Element)
	if judged.Verdict == policy.Prepare {
		return s.prepare(judged, form), nil
	}
	byOperator := judged.Action.Rule != nil || judged.TrustMarkup && judged.Markup == policy.Allow
	plan.Writes = judged.Verdict == policy.Confirm && (judged.Kind != gate.Request || judged.Method != http.MethodGet || gate.Acts(judged.Destination)) ||
		byOperator && judged.Method != http.MethodGet && judged.Method != ""
	prompt, shown := s.prompt(judged, form)
	if judged.Verdict == policy.Confirm {
		act.Prompt = prompt
	}
	if act.Prompt != nil || byOperator {
		// What a control sends is not known beforehand, so the operator's rules get to see it.
		act.Cleared, act.Covers = judged.Kind != gate.Control && !s.isScripted(judged, form) || act.Prompt == nil, shown
	}
	if judged.Element != nil && judged.Element.Row() != nil {
		act.Row = judged.Element.Row().Number
	}
	if prompt.Rememberable {
		act.Remember = digest(s.Page.URL.Path, s.nameprint(judged.Element), rowprint(judged.Element), judged.Element.Attr("id"))
	}
	if judged.Kind == gate.Link {
		act.URL = judged.Destination.String()
	}
	if act.Search = judged.Search; act.Search {
		plan.Searched = searchedWords(form)
	}
	if form != nil {
		plan.FormKey, _, _ = strings.Cut(keyOf(form, false), ".")
	}
	for _, message := range reading.Messages(s.Index) {
		if message.IsError && !slices.Contains(plan.Errors, digest(message.Text)) {
			plan.Errors = append(plan.Errors, digest(message.Text))
		}
	}
	if s.isSimulated(judged, form) {
		act.How, act.Cleared, act.Search, plan.Simulated = Drop, false, false, true
	}
	s.reply.Act = act
	return nil, nil
}

func (s *session) refuse(judged Judged) error {
	s.plan.Rule = judged.Judgement.Rule
	return result.Fail(result.Refused, "Agents may not do that here. %s Ask the person to do it.", judged.Reason)
}

func (s *session) prepare(judged Judged, form *forms.Form) result.Object {
	prepared := &Prepared{Needs: []string{}}
	if e := judged.Element; e != nil {
		prepared.Form, prepared.Button = e.Number, e.Number
	}
	if form != nil {
		prepared.Form = form.Element.Number
		for _, field := range form.Fields {
			if !field.Filled() && field.Lock() == "" && (field.Secret != "" || field.Required()) {
				prepared.Needs = append(prepared.Needs, field.Label())
			}
		}
	}
	s.reply.Prepared = prepared
	s.remember(result.Prepared)
	return result.Result(result.Prepared).
		With("message", "Nothing was sent. Ask the person to finish this on the page and press "+forms.Quote(s.plan.Button)+".").
		Maybe("needs", prepared.Needs).Maybe("values", s.readBack())
}

func searchedWords(form *forms.Form) string {
	var words []string
	if form != nil {
		for _, field := range form.Settable() {
			if field.Kind == forms.Text {
				words = append(words, field.Element.Value())
			}
		}
	}
	return strings.Join(words, " ")
}
