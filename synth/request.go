package synth

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/schema"
)

// intercepted decides a request that the page started while an agent was acting.
func intercepted(c *call) (next, error) {
	request := c.in.Request
	if request == nil {
		return nil, schema.Invalid("request", "is required")
	}
	address := page.ParseURL(c.Page.URL, request.URL)
	if address == nil {
		return perform{&Act{How: Drop}}, nil
	}
	if request.Partial {
		// Compared with the last version, all that was cut off would look removed.
		request.Body, request.Before = closeJSON(request.Body), ""
	}
	subject := policy.Subject{Page: c.Page.URL, Method: request.Method, Action: address, Params: bodyParams(request.Body), Partial: request.Partial}
	addParams(subject.Params, policy.ParseParams(address.RawQuery))
	if request.Kind == siteQuestion {
		return ruleOnQuestion(c)
	}
	judged, form := judgeRequest(c, subject)
	isPageLoad := request.Kind == "form" || request.Kind == "navigation"
	isBackground := !isPageLoad && (c.policy.IsBackground(subject) || judged.Judgement.Rule == gate.HousekeepingRule)
	isPlain := judged.Verdict == policy.Allow && !judged.Search && judged.Action.Rule == nil
	switch {
	case isBackground && request.Carries && !request.Approved:
		return perform{&Act{How: Park}}, nil
	case isBackground, isPlain:
		return perform{&Act{How: Release, Harmless: !request.Carries || isPlain}}, nil
	case request.Approved && goesWithApproval(c, judged):
		c.plan.noteApproved(judged)
		return perform{&Act{How: Release}}, nil
	case isAnalytics(c, address):
		// Another site's analytics are not worth a question, and an agent's click is not theirs to count.
		return perform{&Act{How: Drop}}, nil
	}
	r := ruleOn(c, judged, form, &Act{How: Release, NoReload: gate.Acts(c.Page.URL)})
	if request.Approved && c.engine.simulate {
		r.prompt = nil
	}
	return r.apply(c.plan)
}

var analyticsPath = regexp.MustCompile(`(?i)/(collect|track|pixel|envelope|metrics|beacon|logs?)/?$`)

func isAnalytics(c *call, to *url.URL) bool {
	return !web.SameHost(to, c.Page.URL) && (c.in.Request.Kind == "beacon" || analyticsPath.MatchString(to.Path))
}

func judgeRequest(c *call, subject policy.Subject) (Judged, *forms.Form) {
	request := c.in.Request
	if e := c.Page.ByNumber(request.Form); e != nil && e.Tag == "form" {
		form := c.FormOf(e)
		return c.judge.submit(form, c.Page.ByNumber(request.Submitter), func(action *gate.Action, about *policy.Subject) {
			action.Method, action.Destination = subject.Method, subject.Action
			action.Scripted = false
			action.Name = cmp.Or(action.Name, c.plan.Button, c.filler.changedLabel(), form.Buttons()[0].Label)
			about.Method, about.Action = subject.Method, subject.Action
			about.Params, about.Partial = subject.Params, subject.Partial
		}), form
	}
	action := gate.Action{Kind: gate.Request, Name: c.plan.Button, Method: subject.Method, Destination: subject.Action}
	action.Sent = gate.Sent{
		Channel: gate.Channel(request.Kind), Body: request.Body, Carries: request.Carries, Unseen: request.Unseen,
		Partial: request.Partial, Unchanged: request.Unchanged, Edits: request.edits(),
		ByDisclosure: c.plan.Rule == gate.DisclosureRule, ByControl: c.plan.Rule == gate.GuardedRule && !request.Untraced,
	}
	if request.Kind == "form" {
		action.Sent.Channel = gate.PageLoad
	}
	if request.Kind == "navigation" && c.plan.Link != nil && c.plan.Link.URL == subject.Action.String() {
		return judgeFollowed(c, subject), nil
	}
	cause := c.Page.ByNumber(c.plan.Target)
	if cause == nil && len(c.plan.Steps) > 0 {
		if field := c.FieldOfStep(c.plan.Steps[len(c.plan.Steps)-1]); field != nil {
			cause = field.Element
		}
		if field := c.filler.changedField(); field != nil && request.Kind == "navigation" {
			action.Change = describeChange(field)
		}
	}
	if cause != nil {
		subject.Node = cause.Node
		action.Name = cmp.Or(action.Name, c.filler.changedLabel())
		if markup := markupVerdict(cause); subject.Method != http.MethodGet && markup != policy.Allow {
			action.Markup = markup
		}
	}
	// A rule about a control was applied to the click. Only a stricter one, or one about requests, applies here.
	if rule := c.policy.RuleFor(subject); rule != nil && (subject.Method != http.MethodGet || rule.Source != c.plan.Rule) {
		action.Rule = rule
	}
	return c.judge.decide(action, cmp.Or(cause, c.Page.ByNumber(c.plan.Pressed))), nil
}

// judgeFollowed judges a link whose handler has let the browser follow it after all.
func judgeFollowed(c *call, subject policy.Subject) Judged {
	action := gate.Action{
		Kind: gate.Link, Name: c.plan.Button, NameIsVisible: c.plan.Link.NameIsVisible, Place: c.plan.Link.Place,
		Method: subject.Method, Destination: subject.Action,
	}
	return c.judge.decide(action, c.Page.ByNumber(c.plan.Pressed))
}

func describeChange(field *forms.Field) *gate.Change {
	e := field.Element
	change := &gate.Change{InRecord: e.HeaderRow() != nil && e.Closest(isHeaderRow) == nil}
	if field.Kind == forms.Choice {
		change.Option, _ = field.Value().(string)
	}
	return change
}

// bodyParams reads a form's entries, or the top level of a JSON object.
func bodyParams(body string) url.Values {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(body), &object) != nil {
		return policy.ParseParams(body)
	}
	params := url.Values{}
	for key, raw := range object {
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // other values stay as they were written
		params.Set(key, text)
	}
	return params
}
