package synth

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// intercepted decides a request that the page started while an agent was acting.
func (s *session) intercepted() (result.Object, error) {
	request := s.call.Request
	if request == nil {
		return nil, invalid("request", "is required")
	}
	address := page.ParseURL(s.Page.URL, request.URL)
	if address == nil {
		s.reply.Act = &Act{How: Drop}
		return nil, nil
	}
	subject := policy.Subject{Page: s.Page.URL, Method: request.Method, Action: address, Params: bodyParams(request.Body)}
	addParams(subject.Params, address.Query())
	judged, form := s.judgeRequest(subject)
	ordinary := judged.Verdict == policy.Allow || judged.Verdict == policy.Confirm
	background := request.Kind != "form" && request.Kind != "navigation" && s.policy.IsBackground(subject)
	switch {
	case background && request.Carries && !request.Approved:
		s.reply.Act = &Act{How: Park}
	case background, request.Approved && ordinary && !s.simulate:
		s.reply.Act = &Act{How: Release}
	case judged.Verdict == policy.Allow && !judged.Search && judged.Action.Rule == nil:
		s.reply.Act = &Act{How: Release}
	case request.Kind == "beacon" && address.Host != s.Page.URL.Host:
		// Another site's analytics are not worth a question, and an agent's click is not theirs to count.
		s.reply.Act = &Act{How: Drop}
	default:
		res, err := s.gate(judged, form, &Act{How: Release})
		if act := s.reply.Act; act != nil && act.Prompt != nil {
			if request.Approved {
				act.Prompt = nil
			} else if form == nil || len(act.Prompt.Values) == 0 {
				act.Prompt.Values = append(act.Prompt.Values, s.paramValues(request.Body)...)
			}
		}
		return res, err
	}
	return nil, nil
}

func (s *session) judgeRequest(subject policy.Subject) (Judged, *forms.Form) {
	request := s.call.Request
	if e := s.Page.ByNumber(request.Form); e != nil && e.Tag == "form" {
		form := s.FormOf(e)
		return s.judgeSubmit(form, s.Page.ByNumber(request.Submitter), func(action *gate.Action, about *policy.Subject) {
			action.Method, action.Destination, action.Scripted = subject.Method, subject.Action, false
			action.Name = cmp.Or(action.Name, s.plan.Button, s.changedLabel(), form.Buttons()[0].Label)
			about.Method, about.Action, about.Params = subject.Method, subject.Action, subject.Params
		}), form
	}
	action := gate.Action{Kind: gate.Request, Name: s.plan.Button, Method: subject.Method, Destination: subject.Action}
	cause := s.Page.ByNumber(s.plan.Target)
	if cause == nil && len(s.plan.Steps) > 0 {
		cause = s.stepControl(len(s.plan.Steps) - 1)
		if field := s.changedField(); field != nil && request.Kind == "navigation" {
			action.Change = describeChange(field)
		}
	}
	if cause != nil {
		subject.Node = cause.Node
		action.Name = cmp.Or(action.Name, s.changedLabel())
		if markup := markupVerdict(cause); subject.Method != http.MethodGet && markup != policy.Allow {
			action.Markup = markup
		}
	}
	// A rule about a control was applied to the click. Only a stricter one, or one about requests, applies here.
	if rule := s.policy.RuleFor(subject); rule != nil && (subject.Method != http.MethodGet || rule.Source != s.plan.Rule) {
		action.Rule = rule
	}
	return s.decide(action, cause), nil
}

// changedField returns the field that most likely set off a request: the last one that the
// call set and that shows a handler, or else the last of all. It may be nil.
func (s *session) changedField() *forms.Field {
	var last *forms.Field
	for i := range slices.Backward(s.plan.Steps) {
		e := s.stepControl(i)
		if e == nil || s.FieldOf(e) == nil {
			continue
		}
		if e.Has("onchange") || e.Is(page.HasHandler) {
			return s.FieldOf(e)
		}
		last = cmp.Or(last, s.FieldOf(e))
	}
	return last
}

func (s *session) changedLabel() string {
	if field := s.changedField(); field != nil {
		return field.Label()
	}
	return ""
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
		params, _ := url.ParseQuery(body) // whatever can be read is of use
		return params
	}
	params := url.Values{}
	for key, raw := range object {
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // other values stay as they were written
		params.Set(key, text)
	}
	return params
}

// paramValues shows the person a request's body, without its tokens.
func (s *session) paramValues(body string) []PromptValue {
	params := bodyParams(body)
	if body != "" && !strings.HasPrefix(body, "{") && (!strings.Contains(body, "=") || strings.ContainsAny(body, " \n")) {
		params = url.Values{"Content": {body}}
	}
	var values []PromptValue
	for _, name := range slices.Sorted(maps.Keys(params)) {
		value := PromptValue{Label: s.Label(name, 80), Secret: secrets.Classify(secrets.Field{Type: "text", Name: name}) != ""}
		if value.Value = strings.Join(params[name], "\n"); value.Secret && value.Value != "" {
			value.Value = secrets.Mask
		}
		values = append(values, value)
	}
	return values[:min(len(values), maxUnchanged)]
}
