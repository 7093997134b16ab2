package synth

import (
	"strings"

	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Window is a new window or tab.
type Window struct {
	URL string `json:"url"`
	// IsBlocked is set if the browser did not let it open.
	IsBlocked bool `json:"isBlocked"`
}

// reportInput reports a click, a key or a fill, with what only the pointer and the keyboard bring about.
func reportInput(c *call, r reporter) (next, error) {
	outcome := c.in.Outcome
	switch {
	case outcome.Cover != 0:
		return nil, coveredFailure(c)
	case outcome.Submits && outcome.Navigation == "":
		return submitByEnter(c)
	}
	done := r.action()
	focus := c.Page.ByNumber(c.in.Focus)
	isInField := focus != nil && c.FieldOf(focus) != nil && len(c.plan.Steps) == 0 && c.plan.Submit == ""
	if outcome.Navigation == "" && (isInField || c.plan.Tool == pressKeyName) {
		done.result = done.result.Maybe("focus", describeFocus(c))
	}
	switch {
	case done.result.Status() != result.Done:
	case c.in.Download != nil:
		done.result = done.result.With("message", "The site answered with a file to download, which goes to the person's browser.")
	case outcome.Window != nil:
		done.result = withWindow(c, done.result, outcome.Window)
	case outcome.IsLoading:
		done.result = done.result.With("message", "The page is still loading. get_page_context shows how far it has come.")
	}
	return done, nil
}

func withWindow(c *call, object result.Object, window *Window) result.Object {
	message := "A new window opened, which these tools cannot see. Do not click again."
	if window.IsBlocked {
		message = "The page tried to open a new window, and the browser blocked it as a pop-up."
	}
	if to := page.ParseURL(c.Page.URL, window.URL); to != nil && strings.HasPrefix(to.Scheme, "http") {
		object = object.With("window", c.Label(c.Page.Short(to), 300))
	}
	return object.With("message", message)
}
