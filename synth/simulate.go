package synth

import (
	"net/http"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
)

// isSimulated reports whether an action is to be described instead of sent. What the
// proxy would stop is stopped here, and so is whatever else is not known to be harmless.
func isSimulated(c *call, judged Judged, form *forms.Form) bool {
	if !c.engine.simulate || judged.Kind == gate.Control {
		return false
	}
	if judged.Destination == nil {
		return c.plan.Writes
	}
	request := gate.Outgoing{Subject: policy.Subject{
		Page: c.Page.URL, Method: judged.Method, Action: judged.Destination, Params: policy.ParseParams(judged.Destination.RawQuery),
	}}
	if form != nil && judged.Method != http.MethodGet {
		addParams(request.Params, form.Params(c.Page.ByNumber(c.plan.Target)))
		for _, field := range form.Fields {
			if field.Secret == secrets.Password && field.Filled() {
				request.Passwords = append(request.Passwords, field.Name())
				request.Params.Set(field.Name(), secrets.Mask)
			}
		}
	} else if c.in.Request != nil {
		addParams(request.Params, bodyParams(c.in.Request.Body))
	}
	opensArticle := judged.Kind == gate.Link && gate.OnlyTitleActs(judged.Destination)
	mayWrite := c.plan.Writes && !opensArticle
	return gate.SimulationStops(c.policy, request) || mayWrite && !gate.SimulationPasses(c.policy, request)
}

// noteSimulation has an act's question say what approving it does under --simulate.
func (e *Engine) noteSimulation(act *Act) {
	switch {
	case !e.simulate || act.Prompt == nil:
	case act.How == Drop:
		act.Prompt.Simulation = "stopped"
	case act.How == Fetch || act.Prompt.Method != "":
		act.Prompt.Simulation = "passes"
	default:
		act.Prompt.Simulation = "guarded"
	}
}
