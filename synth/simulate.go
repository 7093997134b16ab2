package synth

import (
	"net/http"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/safety/simulation"
	"webmcpd/synth/forms"
)

// isSimulated reports whether an action is to be described instead of sent. What the
// proxy would stop is stopped here, and so is whatever else is not known to be harmless.
func (s *session) isSimulated(judged Judged, form *forms.Form) bool {
	if !s.simulate || judged.Kind == gate.Control {
		return false
	}
	if judged.Destination == nil {
		return s.plan.Writes
	}
	request := simulation.Request{Subject: policy.Subject{
		Page: s.Page.URL, Method: judged.Method, Action: judged.Destination, Params: judged.Destination.Query(),
	}}
	if form != nil && judged.Method != http.MethodGet {
		addParams(request.Params, form.Params(s.Page.ByNumber(s.plan.Target)))
		for _, field := range form.Fields {
			if field.Secret == secrets.Password && field.Filled() {
				request.Passwords = append(request.Passwords, field.Name())
				request.Params.Set(field.Name(), secrets.Mask)
			}
		}
	} else if s.call.Request != nil {
		addParams(request.Params, bodyParams(s.call.Request.Body))
	}
	return simulation.Stops(s.policy, request) || s.plan.Writes && !simulation.Passes(s.policy, request)
}
