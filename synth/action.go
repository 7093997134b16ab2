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

// Actions judges every link and button that an agent could reach, as the page stands.
func (e *Engine) Actions(p *page.Page) []Judged { return e.open(p, &Call{}).actions() }

func (s *session) actions() []Judged {
	var all []Judged
	for _, element := range s.Page.Elements {
		if element.Visibility < page.NotRendered && element.IsAction() && !element.Is(page.InWidget) {
			all = append(all, s.judge(element))
		}
	}
	return all
}

func (s *session) decide(action gate.Action, e *page.Element) Judged {
	action.Page, action.TrustMarkup = s.Page.URL, s.policy.TrustMarkup
	return Judged{action, gate.Judge(action), e}
}

// judge gives the verdict for clicking e.
func (s *session) judge(e *page.Element) Judged {
	if form := s.submittedBy(e); form != nil {
		return s.judgeSubmit(form, e, nil)
	}
	action := describeClick(e)
	href := strings.TrimSpace(e.Attr("href"))
	if address := e.Resolve(href); e.IsLink() && href != "#" && address != nil && address.Scheme != "javascript" {
		action.Kind, action.Destination, action.Method, action.Place = gate.Link, address, http.MethodGet, placeOf(e)
		action.Method = cmp.Or(strings.ToUpper(e.Attrs("data-method", "data-turbo-method")), action.Method)
	} else {
		action.Scripted = true
	}
	subject := policy.Subject{Page: s.Page.URL, Node: e.Node, Method: action.Method, Action: action.Destination}
	if action.Destination != nil {
		subject.Params = action.Destination.Query()
	}
	action.Rule = s.policy.RuleFor(subject)
	return s.decide(action, e)
}

// submittedBy returns the form that a click on e sends, or nil.
func (s *session) submittedBy(e *page.Element) *forms.Form {
	form := s.FormOf(e)
	if form != nil && (e.IsSubmitter() || slices.ContainsFunc(form.Buttons(), func(b forms.Button) bool { return b.Element == e })) {
		return form
	}
	return nil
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
	}
}

// discloses reports whether e says that it opens or closes a part of the page.
func discloses(e *page.Element) bool {
	if id, isAnchor := strings.CutPrefix(e.Attr("href"), "#"); isAnchor && e.ByID(id) != nil {
		if e.ByID(id).Visibility != page.Visible || e.Closest(page.Tagged("legend")) != nil {
			return true
		}
	}
	// The face of a home-made dropdown, whose wrapper carries the ARIA.
	if e.Role == "" && e.Previous() == nil && e.Parent != nil && e.Parent.Attr("aria-haspopup") == "true" {
		return true
	}
	return e.Role == "tab" || e.Tag == "summary" || slices.ContainsFunc([]string{"aria-expanded", "popovertarget", "data-dismiss", "data-bs-dismiss"}, e.Has) ||
		e.Has("aria-haspopup") && e.Attr("aria-haspopup") != "false" ||
		slices.Contains([]string{"tab", "pill", "collapse", "dropdown", "modal"}, cmp.Or(e.Attr("data-bs-toggle"), e.Attr("data-toggle")))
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
		switch asked := marked.Keyword("data-agent-submit"); {
		case asked == "never":
			return policy.Prepare
		case asked == "confirm":
			verdict = policy.Confirm
		case verdict == "" && (asked == "auto" || marked.Has("toolautosubmit")) && (e.IsSubmitter() || e == marked || marked.Tag != "form"):
			verdict = policy.Allow
		}
	}
	return verdict
}

func (s *session) subjectOfForm(form *forms.Form, button, at *page.Element) policy.Subject {
	method, address := form.Target(button)
	subject := policy.Subject{Page: s.Page.URL, Node: at.Node, Method: method, Params: form.Params(button)}
	if address != nil {
		sent := *address
		if method == http.MethodGet {
			sent.RawQuery = subject.Params.Encode()
		} else {
			addParams(subject.Params, sent.Query())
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

// judgeSubmit gives the verdict for sending a form with a button, which may be nil.
// adjust may change the action before it is judged.
func (s *session) judgeSubmit(form *forms.Form, button *page.Element, adjust func(*gate.Action, *policy.Subject)) Judged {
	at := cmp.Or(button, form.Element)
	action, subject := gate.Action{Markup: markupVerdict(at)}, s.subjectOfForm(form, button, at)
	if button != nil {
		action = describeClick(button)
	}
	action.Kind, action.Method, action.Destination, action.Discloses = gate.Submit, subject.Method, subject.Action, false
	action.Form = &gate.Form{
		Hints: form.Element.Attrs("id", "class", "name", "aria-label"), Entries: form.Entries(),
		SearchRole: form.Element.Closest(page.WithRole("search")) != nil || form.Element.Find(page.WithRole("search")) != nil,
	}
	if adjust != nil {
		adjust(&action, &subject)
	}
	if action.Rule = s.policy.RuleFor(subject); action.Rule == nil {
		subject.Node = form.Element.Node
		action.Rule = s.policy.RuleFor(subject)
	}
	return s.decide(action, at)
}

// judgeAtRest gives the verdict for a form as it came, so that its tool does not change as it is filled.
func (s *session) judgeAtRest(form *forms.Form, button *page.Element) Judged {
	return s.judgeSubmit(form, button, func(action *gate.Action, about *policy.Subject) {
		for i := range action.Form.Entries {
			if entry := &action.Form.Entries[i]; !entry.AtDefault || entry.Secret != "" {
				about.Params.Del(entry.Name)
				entry.Value, entry.ValueLabel, entry.Filled, entry.AtDefault = "", "", false, true
			}
		}
		if action.Method == http.MethodGet && action.Destination != nil {
			action.Destination.RawQuery = about.Params.Encode()
		}
	})
}

// hasOtherUses reports whether some button or option would make a search form do more than search.
func (s *session) hasOtherUses(form *forms.Form) bool {
	buttons := form.Buttons()
	if slices.ContainsFunc(buttons[1:min(len(buttons), 10)], func(b forms.Button) bool { return !s.judgeAtRest(form, b.Element).Search }) {
		return true
	}
	judged := s.judgeAtRest(form, buttons[0].Element)
	for _, field := range form.Fields {
		at := slices.IndexFunc(judged.Form.Entries, func(entry gate.Entry) bool { return entry.Type == "select" && entry.Name == field.Name() })
		if at < 0 || len(field.Options()) > forms.MaxEnum {
			continue
		}
		entry := &judged.Form.Entries[at]
		original := *entry
		for i, option := range field.Options() {
			entry.Value, entry.ValueLabel, entry.Filled, entry.AtDefault = option.Value, option.Label, option.Value != "", i == 0
			if !gate.Judge(judged.Action).Search {
				return true
			}
		}
		*entry = original
	}
	return false
}
