package synth

import (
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
	"changed":  {Status: result.Stale, Message: "The values or the target changed in the meantime. Nothing was sent. Look again."},
}

// reporter words what the shim saw as a call's result. It claims no more than was seen.
type reporter struct {
	filler
	viewer  *viewer
	in      *Call
	outcome Outcome
	// takesSubmit is set for a form's own tool, which can also send it.
	takesSubmit bool
}

func newReporter(c *call) reporter {
	return reporter{filler: c.filler, viewer: c.viewer, in: c.in, outcome: c.in.Outcome, takesSubmit: c.engine.callableTool(c.plan.Tool) == nil}
}

// stopped reports a call that the person, the agent or the page ended before anything was sent.
func (r reporter) stopped() (finish, bool) {
	if failure, ok := unsent[r.outcome.Decision]; ok {
		// Values that somebody else has changed since are no longer ours to put back.
		undo := r.outcome.Decision != "changed" && r.outcome.Decision != "unloaded"
		return finish{result: failure.Result(), undo: undo}, true
	}
	if question := r.outcome.Refusal; question != nil {
		failure := result.Fail(result.Declined, "The site asked %s and the person said no. Nothing was sent.", forms.Quote(r.Label(*question, 200)))
		return finish{result: failure.Result(), undo: true}, true
	}
	return finish{}, false
}

// action reports a click, a submission or a fill.
func (r reporter) action() finish {
	sent := len(r.outcome.Statuses) > 0
	hadEffect := sent || r.outcome.Blocked || r.outcome.Moved
	var done finish
	switch {
	case r.plan.Simulated:
		return finish{result: result.Result(result.Simulated).With("message", "This is a simulation, so nothing was sent.").
			With("would_send", r.plan.Sends).With("button", r.plan.Button).Maybe("values", r.readBack())}
	case r.outcome.Navigation != "":
		done = finish{result: r.navigating()}
	case r.plan.Phase == filling && !hadEffect:
		return finish{result: r.filled()}
	default:
		done = finish{result: r.stayed(), undo: r.outcome.Blocked && !sent}
	}
	done.last = remember(r.plan, r.in, done.result.Status())
	return done
}

func (r reporter) filled() result.Object {
	object := result.Result(result.Filled).With("values", r.readBack())
	if r.plan.UsedUp {
		object = result.Result(result.Done).With("message", "The page used the value and emptied the field again. Nothing was sent.")
	} else if r.takesSubmit {
		object = object.With("message", "Nothing was sent. To send the form, call again with submit.")
	}
	return r.withNews(object, r.readNews())
}

func (r reporter) navigating() result.Object {
	outcome, object := r.outcome, result.Result(result.Navigating)
	if to := page.ParseURL(r.Page.URL, outcome.Navigation); to != nil {
		object = object.With("url", r.Label(r.Page.Short(to), 200))
	}
	object = object.Maybe("alerts", outcome.Alerts)
	for _, fetched := range outcome.Fetched {
		if found, err := r.readFetched(fetched); err == nil && strings.Contains(fetched.ContentType, "html") {
			return reading.SearchResults(found, object, r.plan.Searched, openPageName)
		}
	}
	if r.plan.Submit == "" && len(r.plan.Steps) > 0 {
		return object.With("message", "Changing a field made the page send its form and reload. Check the outcome with get_page_context.").
			With("values", r.readBack())
	}
	if r.plan.Writes {
		return object.With("message", "Submitted. get_page_context will tell the outcome.")
	}
	return object
}

// stayed describes an action after which the page is still there.
func (r reporter) stayed() result.Object {
	outcome := r.outcome
	sent := len(outcome.Statuses) > 0
	news := r.readNews()
	newError := slices.ContainsFunc(news.messages, func(m reading.Message) bool { return m.IsError })
	isObjection := newError || len(outcome.Alerts) > 0 && r.plan.Submit != ""
	wasStopped := r.plan.Writes && isObjection || newError && r.isStillAtForm(news.changes)
	status, message := result.Done, ""
	switch {
	case outcome.Blocked:
		status, message = result.Refused, "The page tried to send a request that cannot wait for approval, so it was stopped. Ask the person to do this."
	case slices.ContainsFunc(outcome.Statuses, func(code int) bool { return code == 0 || code >= 500 }):
		status, message = result.Unknown, "The request was sent, but no good answer came. It may have taken effect: check before repeating it."
	case slices.ContainsFunc(outcome.Statuses, func(code int) bool { return code >= 400 }):
		status, message = result.Invalid, "The site refused the request."
	case outcome.Rejected:
		status, message = result.Invalid, "The form has a field that the browser will not send as it is."+r.complaints()
	case newError && sent:
		status, message = result.Invalid, "The request was sent, and the site shows an error."
	case sent && news.hasOldError && news.changes.HasDialogGone && len(news.messages) == 0:
		status, message = result.Unknown, "The request was sent, and the site still shows an earlier error. Check the outcome before repeating it."
	case !sent && wasStopped:
		status, message = result.Invalid, "The site stopped it, and nothing was sent."
	}
	object := result.Result(status).Maybe("message", message)
	if outcome.Moved {
		object = r.withAddress(object)
	}
	if len(r.plan.Steps) > 0 && r.plan.Submit == "" {
		object = object.With("values", r.readBack())
	}
	object = r.withNews(object, news)
	if len(object) == 2 && object.Get("values") != nil {
		return object.With("message", "Nothing else on the page changed.")
	}
	if len(object) > 1 {
		return object
	}
	switch {
	case r.plan.IsOnText && !sent && r.isShown(r.plan.Pressed):
		return r.plainText().Result()
	case r.plan.Target != 0 && !r.isShown(r.plan.Target):
		return object.With("message", "The control is no longer on the page.")
	case sent:
		return object.With("message", "The site accepted the request. Nothing visible changed.")
	}
	return object.With("message", "Nothing new appeared on the page, and nothing was sent.")
}

// isStillAtForm reports a press on a form's or a dialog's button after which that form is still there.
func (r reporter) isStillAtForm(changes reading.Changes) bool {
	target := r.Page.ByNumber(r.plan.Pressed)
	isDialogButton := r.plan.Before != nil && r.plan.Before.Dialog != "" && (target == nil || target.Role == "button")
	return (r.plan.Submit != "" || isDialogButton) && !changes.HasDialogGone && !changes.IsNewPage
}

// plainText is the failure for a click on words that were no control's. It lists the controls nearest to them.
func (r reporter) plainText() *result.Failure {
	var controls []*page.Element
	const largestRow = 30
	for around := r.Page.ByNumber(r.plan.Pressed); around != nil && around.Size() <= largestRow && len(controls) == 0; around = around.Parent {
		controls = around.FindAll(func(e *page.Element) bool { return e.IsVisible() && e.IsAction() })
	}
	return r.unclear("ref: those words are plain text, and nothing came of a click on them. Name a control.", r.listed(controls))
}

func (r reporter) complaints() string {
	for _, field := range r.Fields {
		if field.Complaint() != "" && field.Form != nil && field.Form.Element.Number == r.plan.Form {
			return " " + field.Label() + ": " + forms.Quote(r.Label(field.Complaint(), 200))
		}
	}
	return ""
}
