package synth

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// Judged is an action on a page and its verdict.
type Judged struct {
	gate.Action
	gate.Judgement
	// Element is the link or button, or the form if it has none.
	Element *page.Element
}

// judge describes the elements of a document to the gate, and gets its verdicts.
type judge struct{ *document }

// Actions judges the links and buttons that an agent could reach, as the page stands.
// Of a form with a button in each of many rows, it takes the first rows.
func (e *Engine) Actions(p *page.Page) []Judged { return judge{e.read(p)}.actions() }

func (j judge) actions() []Judged {
	var all []Judged
	samples := map[*forms.Form]*buttonSample{}
	for _, element := range j.Page.Elements {
		if element.Visibility >= page.NotRendered || !element.IsAction() || element.Is(page.InWidget) {
			continue
		}
		form := j.FormOf(element)
		if form != nil && samples[form] == nil {
			samples[form] = newButtonSample(form)
		}
		switch {
		case form == nil || !samples[form].sends(element):
			all = append(all, j.clickOutsideForm(element))
		case samples[form].admits(element):
			all = append(all, j.submit(form, element, nil))
		}
	}
	return all
}

func (j judge) decide(action gate.Action, e *page.Element) Judged {
	action.Page, action.TrustMarkup = j.Page.URL, j.policy.TrustMarkup
	return Judged{action, gate.Judge(action), e}
}

// decideClick also reads the word of e's icon, which may be all that says what e does: "archive Ada".
// That must not loosen the verdict: the gate goes by a name's first word, and "edit Archive" hides the verb.
func (j judge) decideClick(action gate.Action, e *page.Element) Judged {
	plain := j.decide(action, e)
	icon := e.WordBesideText()
	if icon == "" || gate.BacksOut(action.Name) {
		return plain
	}
	action.Name = icon + " " + action.Name
	withIcon := j.decide(action, e)
	saysMore := withIcon.Verdict == plain.Verdict && gate.SaysMore(withIcon.Name, plain.Name)
	if saysMore || withIcon.Verdict.IsStricterThan(plain.Verdict) {
		return withIcon
	}
	plain.Icon = icon
	return plain
}

// click gives the verdict for clicking e.
func (j judge) click(e *page.Element) Judged {
	if form := j.submittedBy(e); form != nil {
		return j.submit(form, e, nil)
	}
	return j.clickOutsideForm(e)
}

// clickOutsideForm is click for what sends no form.
func (j judge) clickOutsideForm(e *page.Element) Judged {
	action := describeClick(e)
	action.Surroundings = surroundingsOf(e)
	describePlace(&action, e)
	href := strings.TrimSpace(e.Attr("href"))
	if address := e.Resolve(href); e.IsLink() && href != "#" && address != nil && address.Scheme != "javascript" {
		action.Kind, action.Destination = gate.Link, address
		action.Place = placeOf(e)
		action.Method = methodOf(e)
	} else {
		action.Scripted = true
	}
	subject := policy.Subject{Page: j.Page.URL, Node: e.Node, Method: action.Method, Action: action.Destination}
	if action.Destination != nil {
		subject.Params = policy.ParseParams(action.Destination.RawQuery)
	}
	action.Rule = j.policy.RuleFor(subject)
	return j.decideClick(action, e)
}

// methodOf returns the method that a link's script sends it with. Markup for two libraries may name it twice.
func methodOf(link *page.Element) string {
	for method := range strings.FieldsSeq(strings.ToUpper(link.Attrs("data-turbo-method", "data-method"))) {
		if method != http.MethodGet {
			return method
		}
	}
	return http.MethodGet
}

// enter gives the verdict for pressing Enter in a field that has no form. Only its script knows to what effect.
func (j judge) enter(field *forms.Field) Judged {
	e := field.Element
	action := gate.Action{Kind: gate.Control, Name: "Enter in " + field.Label(), NameIsVisible: true, Scripted: true, Markup: markupVerdict(e)}
	action.Rule = j.policy.RuleFor(policy.Subject{Page: j.Page.URL, Node: e.Node})
	return j.decide(action, e)
}

var scriptAttributes = []string{
	"onmousedown", "onmouseup", "ondblclick", "ping", "data-method", "data-turbo-method", "data-confirm", "data-turbo-confirm", "data-remote",
	"hx-post", "hx-put", "hx-patch", "hx-delete", "data-hx-post", "data-hx-put", "data-hx-patch", "data-hx-delete", "wire:click", "phx-click", "ng-click",
}

func describeClick(e *page.Element) gate.Action {
	return gate.Action{
		Kind: gate.Control, Name: e.Name(), Hints: e.Hints(), Markup: markupVerdict(e),
		NameIsVisible: hasVisibleName(e),
		Scripted:      e.Is(page.HasHandler) || slices.ContainsFunc(scriptAttributes, e.Has),
		Discloses:     discloses(e),
		OpensDialog:   opensDialog(e),
		Unguarded:     e.Has("ping"),
	}
}

func hasVisibleName(e *page.Element) bool {
	caption := e.Caption()
	if caption == "" && e.Has("title") {
		// A toolbar may keep a link's words out of sight until it is pointed at.
		caption = e.TextWithout(func(d *page.Element) bool { return d.Tag == "img" })
	}
	isPagerArrow := e.IsLink() && caption != "" && strings.Trim(caption, "<>«»‹›←→ ") == ""
	return isPagerArrow || strings.ContainsFunc(caption, page.IsAlphanumeric)
}

func markupVerdict(e *page.Element) policy.Verdict {
	verdict := policy.Verdict("")
	for _, marked := range []*page.Element{e.Closest(func(a *page.Element) bool { return a.Has("data-agent-submit") || a.Tag == "form" }), e.Form} {
		if marked == nil {
			continue
		}
		asked := marked.Keyword("data-agent-submit")
		isAutomatic := asked == "auto" || marked.Has("toolautosubmit")
		applies := e.IsSubmitter() || e == marked || marked.Tag != "form"
		switch {
		case asked == "never":
			return policy.Prepare
		case asked == "confirm":
			verdict = policy.Confirm
		case verdict == "" && isAutomatic && applies:
			verdict = policy.Allow
		}
	}
	return verdict
}

func (d *document) subjectOfForm(form *forms.Form, button, at *page.Element) policy.Subject {
	method, address := form.Target(button)
	subject := policy.Subject{Page: d.Page.URL, Node: at.Node, Method: method, Params: form.Params(button)}
	if address != nil {
		sent := *address
		if method == http.MethodGet {
			sent.RawQuery = subject.Params.Encode()
		} else {
			addParams(subject.Params, policy.ParseParams(sent.RawQuery))
		}
		subject.Action = &sent
	}
	return subject
}

func addParams(params, more url.Values) {
	for name, values := range more {
		params[name] = append(params[name], values...)
	}
}

// submit gives the verdict for sending a form with a button, which may be nil.
// adjust may change the action before it is judged.
func (j judge) submit(form *forms.Form, button *page.Element, adjust func(*gate.Action, *policy.Subject)) Judged {
	at := cmp.Or(button, form.Element)
	action, subject := gate.Action{Markup: markupVerdict(at)}, j.subjectOfForm(form, button, at)
	if button != nil {
		action = describeClick(button)
	}
	if button != nil && (form.Element.Tag != "form" || !button.IsSubmitter()) {
		action.ByScript = true
		action.Surroundings = surroundingsOf(button)
		describePlace(&action, button)
	}
	action.Kind, action.Discloses = gate.Submit, false
	action.Method, action.Destination = subject.Method, subject.Action
	action.Form = &gate.Form{
		Hints: form.Element.Attrs("id", "class", "name", "aria-label"), Entries: form.Entries(),
		SearchRole: form.Element.Closest(page.WithRole("search")) != nil || form.Element.Find(page.WithRole("search")) != nil,
	}
	if adjust != nil {
		adjust(&action, &subject)
	}
	action.Rule = j.policy.RuleFor(subject)
	if action.Rule == nil {
		subject.Node = form.Element.Node
		action.Rule = j.policy.RuleFor(subject)
	}
	return j.decideClick(action, at)
}

// atRest gives the verdict for a form as it came, so that its tool does not change as it is filled.
func (j judge) atRest(form *forms.Form, button *page.Element) Judged {
	return j.submit(form, button, func(action *gate.Action, about *policy.Subject) {
		for i := range action.Form.Entries {
			if entry := &action.Form.Entries[i]; !entry.AtDefault || entry.Secret != "" {
				about.Params.Del(entry.Name)
				entry.Value, entry.ValueLabel = "", ""
				entry.Filled, entry.AtDefault = false, true
			}
		}
		if action.Method == http.MethodGet && action.Destination != nil {
			action.Destination.RawQuery = about.Params.Encode()
		}
	})
}

// hasOtherUses reports whether some button or option would make a search form do more than search.
func (j judge) hasOtherUses(form *forms.Form) bool {
	buttons := form.Buttons()
	if slices.ContainsFunc(buttons[1:min(len(buttons), 10)], func(b forms.Button) bool { return !j.atRest(form, b.Element).Search }) {
		return true
	}
	judged := j.atRest(form, buttons[0].Element)
	for _, field := range form.Fields {
		at := slices.IndexFunc(judged.Form.Entries, func(entry gate.Entry) bool { return entry.Type == "select" && entry.Name == field.Name() })
		if at < 0 || len(field.Options()) > forms.MaxEnum {
			continue
		}
		entry := &judged.Form.Entries[at]
		original := *entry
		for i, option := range field.Options() {
			entry.Value, entry.ValueLabel = option.Value, option.Label
			entry.Filled, entry.AtDefault = option.Value != "", i == 0
			if !gate.Judge(judged.Action).Search {
				return true
			}
		}
		*entry = original
	}
	return false
}
