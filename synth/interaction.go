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

// reportInteraction reports a click, a key or a fill, with what only the pointer and the keyboard bring about.
func reportInteraction(c *call, r reporter) (next, error) {
	outcome := c.in.Outcome
	switch {
	case outcome.Cover != 0:
		return nil, coveredFailure(c)
	case outcome.Navigation != "":
		return r.action(), nil
	case outcome.Submits:
		return submitByEnter(c)
	}
	news, members := describeInput(c)
	restore := c.setAside(members.Maybe("message", news))
	done := r.action()
	restore()
	if done.result.Status() != result.Done {
		return done, nil
	}
	if news != "" {
		// The news disproves a closing sentence such as "Nothing visible changed."
		message, _, _ := strings.Cut(done.result.Text("message"), "Nothing ")
		done.result = done.result.With("message", strings.TrimSpace(news+" "+message))
	}
	done.result = append(done.result, members...)
	return done, nil
}

// describeInput returns what happened beside the page, and further members for the result.
func describeInput(c *call) (news string, members result.Object) {
	outcome := c.in.Outcome
	focus := c.Page.ByNumber(c.in.Focus)
	wasClickedInto := focus != nil && c.FieldOf(focus) != nil && len(c.plan.Steps) == 0 && c.plan.Submit == ""
	if wasClickedInto || c.plan.Tool == pressKeyName {
		members = members.Maybe("focus", describeFocus(c))
	}
	switch window := outcome.Window; {
	case c.in.Download != nil:
		return "The site answered with a file to download, which goes to the person's browser.", members
	case window != nil:
		if to := page.ParseURL(c.Page.URL, window.URL); to != nil && window.URL != "" {
			members = members.With("window", c.Label(c.Page.Short(to), 300))
		}
		if window.IsBlocked {
			return "The page tried to open a new window, and the browser blocked it as a pop-up.", members
		}
		return "A new window opened, which these tools cannot see. Do not click again.", members
	case outcome.IsLoading:
		return "The page is still loading. get_page_context shows how far it has come.", members
	case outcome.Unmoved && len(outcome.Statuses) == 0:
		return "What was dragged is still in its place, and nothing was sent.", members
	}
	return "", members
}

// setAside keeps room in the budget for members that are added to a result afterwards.
func (c *call) setAside(members result.Object) (restore func()) {
	room := result.Size(members)
	c.Budget -= room
	return func() { c.Budget += room }
}
