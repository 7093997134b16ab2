package synth

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// unsent maps each way in which a wait ends without approval to its result.
var unsent = map[string]result.Failure{
	"declined": {Status: result.Declined, Message: "The person declined. Nothing was sent. Do not try again unless they ask."},
	"timeout":  {Status: result.Declined, Message: "Nobody approved in time. Nothing was sent. Ask the person before trying again."},
	"aborted":  {Status: result.Declined, Message: "The call was cancelled. Nothing was sent."},
	"unloaded": {Status: result.Declined, Message: "The page was left before anybody approved. Nothing was sent."},
	"changed":  {Status: result.Stale, Message: "The values or the target changed while the person was deciding. Nothing was sent. Look again."},
}

// report turns what the shim saw into the call's result. It claims no more than was seen.
func (s *session) report() (result.Object, error) {
	outcome, plan := s.call.Outcome, s.plan
	if failure, ok := unsent[outcome.Decision]; ok {
		// Values that somebody else has changed since are no longer ours to put back.
		s.reply.Undo = outcome.Decision != "changed" && outcome.Decision != "unloaded"
		return failure.Result(), nil
	}
	if outcome.Refusal != nil {
		return nil, result.Fail(result.Declined, "The site asked %s and the person said no. Nothing was sent.", forms.Quote(s.Label(*outcome.Refusal, 200)))
	}
	if s.call.Registered != nil {
		return s.reportRegistered()
	}
	if tool := s.readTool(plan.Tool); tool != nil {
		return s.reportRead(tool)
	}
	var res result.Object
	switch {
	case plan.Simulated:
		return result.Result(result.Simulated).With("message", "This is a simulation, so nothing was sent.").
			With("would_send", plan.Sends).With("button", plan.Button).Maybe("values", s.readBack()), nil
	case outcome.Navigation != "":
		res = s.navigating()
	case len(plan.Steps) > 0 && plan.Button == "" && len(outcome.Statuses) == 0 && !outcome.Blocked && !outcome.Moved:
		return s.filled(), nil
	default:
		res = s.stayed()
	}
	s.remember(res.Status())
	return res, nil
}

func (s *session) navigating() result.Object {
	outcome, res := s.call.Outcome, result.Result(result.Navigating)
	if to := page.ParseURL(s.Page.URL, outcome.Navigation); to != nil {
		res = res.With("url", s.Label(s.Page.Short(to), 200))
	}
	res = res.Maybe("alerts", outcome.Alerts)
	for _, fetched := range outcome.Fetched {
		if found, err := s.readFetched(fetched); err == nil && strings.Contains(fetched.ContentType, "html") {
			return reading.SearchResults(found, res, s.plan.Searched)
		}
	}
	if s.plan.Submit == "" && len(s.plan.Steps) > 0 {
		return res.With("message", "Changing a field made the page send its form and reload. Check the outcome with get_page_context.").
			With("values", s.readBack())
	}
	if s.plan.Writes {
		return res.With("message", "Submitted. get_page_context will tell the outcome.")
	}
	return res
}

// readFetched reads a document that the shim fetched. Its secrets join those of the page.
func (s *session) readFetched(fetched Fetched) (*forms.Index, error) {
	p, err := page.Parse(fetched.Body, fetched.ContentType, cmp.Or(page.ParseURL(s.Page.URL, fetched.URL), s.Page.URL), fetched.Hiding...)
	if err != nil {
		return nil, err
	}
	return s.ReadAlso(p), nil
}

// stayed describes an action after which the page is still there.
func (s *session) stayed() result.Object {
	outcome := s.call.Outcome
	sent := len(outcome.Statuses) > 0
	newError := slices.ContainsFunc(reading.Messages(s.Index), func(m reading.Message) bool { return m.IsError && m.IsNew })
	status, message := result.Done, ""
	switch {
	case outcome.Blocked:
		s.reply.Undo = !sent
		status, message = result.Refused, "The page tried to send a request that cannot wait for approval, so it was stopped. Ask the person to do this."
	case slices.ContainsFunc(outcome.Statuses, func(code int) bool { return code == 0 || code >= 500 }):
		status, message = result.Unknown, "The request was sent, but no good answer came. It may have taken effect: check before repeating it."
	case slices.ContainsFunc(outcome.Statuses, func(code int) bool { return code >= 400 }):
		status, message = result.Invalid, "The site refused the request."
	case outcome.Rejected:
		status, message = result.Invalid, "The form has a field that the browser will not send as it is."+s.complaints()
	case newError && sent:
		status, message = result.Invalid, "The request was sent, and the site shows an error."
	case !sent && s.plan.Writes && (newError || len(outcome.Alerts) > 0 && s.plan.Submit != ""):
		status, message = result.Invalid, "The site stopped it, and nothing was sent."
	}
	res := result.Result(status).Maybe("message", message)
	if outcome.Moved {
		res = res.With("url", s.Label(s.Page.Short(s.Page.URL), 200)).With("title", s.Label(s.Page.Title, 120))
	}
	if len(s.plan.Steps) > 0 && s.plan.Submit == "" {
		res = res.With("values", s.readBack())
	}
	if res = s.withChanges(res); len(res) > 1 {
		return res
	}
	switch {
	case s.plan.Target != 0 && !s.isShown(s.plan.Target):
		return res.With("message", "The control is no longer on the page.")
	case sent:
		return res.With("message", "The site accepted the request. Nothing visible changed.")
	}
	return res.With("message", "Nothing new appeared on the page.")
}

func (s *session) isShown(number int) bool {
	e := s.Page.ByNumber(number)
	return e != nil && e.Visibility < page.NotRendered
}

func (s *session) complaints() string {
	for _, field := range s.Fields {
		if field.Complaint() != "" && field.Form != nil && field.Form.Element.Number == s.plan.Form {
			return " " + field.Label() + ": " + forms.Quote(s.Label(field.Complaint(), 200))
		}
	}
	return ""
}

// withChanges adds what the site said, and what appeared, during the call.
func (s *session) withChanges(res result.Object) result.Object {
	messages := slices.DeleteFunc(reading.Messages(s.Index), func(m reading.Message) bool { return !m.IsNew })
	limit := s.Budget / 3
	if s.plan.Searched != "" {
		limit = s.Budget * 2 / 3
	}
	return res.Maybe("alerts", s.call.Outcome.Alerts).Maybe("messages", reading.Texts(messages)).
		Maybe("changed", reading.Clip(s.Index, reading.Changes(s.Index, messages), limit))
}
