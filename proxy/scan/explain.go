package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/report"
)

var (
	errOutOfTime = errors.New("the time limit was reached")
	errStatus    = errors.New("the status is not one of success")
)

// cause says why a visit gave no page, as the end of a sentence.
func (c *crawl) cause(o outcome) string {
	redirect, redirected := errors.AsType[*fetch.RedirectError](o.err)
	switch {
	case errors.Is(o.err, errStatus):
		return "it answers " + o.res.StatusText()
	case errors.Is(o.err, fetch.ErrRedirectLoop):
		return "it is caught in a redirect loop"
	case redirected && errors.Is(o.err, fetch.ErrOtherOrigin):
		return "it redirects to " + c.clean(web.OriginOf(redirect.To).String()+redirect.To.EscapedPath()) + ", which is another origin and was not followed"
	case redirected && isRefusal(o.err):
		return "it redirects to " + c.show(redirect.To) + ", which was not followed. " + redirect.Cause.Error()
	case errors.Is(o.err, errNotHTML):
		return fmt.Sprintf("it is not an HTML page but %q", c.clean(addrmap.MediaType(o.res.Header.Get("Content-Type"))))
	}
	return c.clean(o.err.Error())
}

// explainFirst says why the first page could not be read, and what to do about it.
func (c *crawl) explainFirst(o outcome) string {
	switch {
	case errors.Is(o.err, errDisallowed):
		return "robots.txt disallows it; if the site is yours, add --ignore-robots"
	case errors.Is(o.err, fetch.ErrOtherOrigin):
		return c.cause(o) + "; scan that address if it is the one you meant"
	case errors.Is(o.err, errStatus) && o.res.NeedsLogin():
		return c.cause(o) + ". " + c.loginAdvice()
	case errors.Is(o.err, errMayStart):
		return c.cause(o) + " " + c.loginAdvice()
	}
	return c.cause(o)
}

func (c *crawl) loginAdvice() string {
	if c.crawlRules.loggedIn {
		return "The login given with --cookie or --header may have expired."
	}
	return "Give --cookie or --header to reach the pages behind the login."
}

// explainFailure notes a later visit that gave no page.
func (c *crawl) explainFailure(o outcome) {
	why, refused := errors.AsType[refusal](o.err)
	switch {
	case errors.Is(o.err, errOutOfTime):
		c.stopped = true
		c.noteTimeLimit()
	case errors.Is(o.err, errStatus) && o.res.Status == http.StatusTooManyRequests:
		c.stopped = true
		c.noteOnce(throttled, true, "Stopped because the site answered %s at %s. Lower --rate.", o.res.StatusText(), o.shown)
	case errors.Is(o.err, errStatus) && o.res.NeedsLogin():
		c.skip(string(errNeedsLogin), o.shown)
	case refused && why == errNotHTML:
		c.skip(string(why), o.shown)
	case refused:
		c.skip("It redirects to an address that was not followed. "+string(why), o.shown)
	case errors.Is(o.err, fetch.ErrOtherOrigin):
		c.skip("It redirects to another origin.", o.shown)
		c.noteOnce(otherHost, false, "Left out %s: %s.", o.shown, c.cause(o))
	case errors.Is(o.err, errStatus):
		c.skip("It answers "+o.res.StatusText()+".", o.shown)
		c.answered(o.shown, o.res.StatusText())
	case errors.Is(o.err, fetch.ErrRedirectLoop):
		c.answered(o.shown, "redirect loop")
		fallthrough
	default:
		c.skip("It could not be read: "+c.cause(o)+".", o.shown)
		c.noteOnce(unread, true, "Could not read %s: %s.", o.shown, c.cause(o))
	}
}

func (c *crawl) noteTimeLimit() {
	c.noteOnce(timeLimit, true, "Stopped at the time limit of %s. Raise --max-time to read more.", c.MaxTime)
}

// explainEnd says what kept the crawl from covering the site.
func (c *crawl) explainEnd(ctx context.Context, first outcome) {
	// An open site's front page may have a login box, but it leads to more than a page of help and a password reminder.
	const besideLogin = 2
	leadsNowhere := c.openPages <= besideLogin && c.frontier.waiting == 0
	if first.isTurnedAway() || first.found.isSparse && leadsNowhere {
		c.noteOnce(LoginWall, true, "The first page is a login form, so the report covers only what is open to everyone. %s", c.loginAdvice())
	}
	switch {
	case errors.Is(context.Cause(ctx), errOutOfTime):
		c.noteTimeLimit()
	case ctx.Err() != nil:
		c.noteOnce(Interrupted, true, "The scan was interrupted.")
	case c.frontier.waiting > 0 && !c.stopped:
		c.noteOnce(pageLimit, true, "Stopped at the limit after %s, with %d more known, such as %s. Raise --max-pages to read more.",
			report.Count(len(c.pages), "page"), c.frontier.waiting, c.frontier.pop().shown)
	}
	if c.browser != nil {
		c.explainHeld()
	}
	if len(c.tooDeep) > 0 {
		c.noteOnce(depthLimit, true, "Links go on past the depth limit of %d, perhaps without end, as at %s. Raise --max-depth to follow them.",
			c.MaxDepth, slices.Min(slices.Collect(maps.Values(c.tooDeep))))
	}
}
