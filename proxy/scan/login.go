package scan

import (
	"context"
	"net/url"
	"slices"

	"webmcpd/proxy/scan/fetch"
	"webmcpd/safety/gate"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

// loginSigns is what a crawl has seen of whether the site knows its visitor.
type loginSigns struct {
	// askedAt is the first page that offered a login or asked for one.
	askedAt      string
	offersLogout bool
	// latest is the last page that the site let the crawl read.
	latest *fetch.Response
}

func (s *loginSigns) note(o outcome) {
	s.offersLogout = s.offersLogout || o.found.offersLogout
	if s.askedAt == "" && (o.depth == 0 && o.found.offersLogin || o.isTurnedAway()) {
		s.askedAt = o.shown
	}
	if !o.isTurnedAway() {
		s.latest = o.res
	}
}

// sessionControls reports whether a page shows a way to log in, and whether it has one to log out, perhaps in a closed menu.
func sessionControls(survey *synth.Survey) (in, out bool) {
	in = slices.ContainsFunc(survey.Actions, func(a synth.Judged) bool {
		return a.Element.Visibility == page.Visible && gate.NamesLogin(a.Name)
	})
	out = slices.ContainsFunc(survey.Page.Elements, func(e *page.Element) bool {
		if e.Tag == "form" {
			return gate.NamesLogout(e.Attr("action"))
		}
		isControl := e.Tag == "a" || e.Tag == "button" || e.IsSubmitter()
		return isControl && gate.NamesLogout(e.Attrs("href", "value", "aria-label")+" "+e.RawText())
	})
	return in, out
}

// checkLogin reports whether the crawl was logged in, and says why not if it had credentials.
func (c *crawl) checkLogin(ctx context.Context, first outcome) bool {
	if !c.crawlRules.loggedIn || c.result.HasNotice(LoginWall) {
		return false
	}
	if c.login.offersLogout || c.login.askedAt == "" {
		return true
	}
	// The credentials may be those of a server in front of the site.
	for _, res := range slices.Compact([]*fetch.Response{first.res, c.login.latest}) {
		if res != nil && !c.isOpenToAll(ctx, res) {
			return true
		}
	}
	c.noteOnce(LoginWall, true, "The site offers a login at %s and no way to log out, and it shows these pages to anyone, so the scan was not logged in. %s",
		c.login.askedAt, c.loginAdvice())
	return false
}

// isOpenToAll reports whether a visitor without credentials gets the page too.
func (c *crawl) isOpenToAll(ctx context.Context, res *fetch.Response) bool {
	vet := func(address *url.URL) error {
		if why := c.vet(address); why != nil && address.Path != res.URL.Path {
			return why
		}
		return nil
	}
	client := fetch.New(c.start, fetch.Options{Roots: c.Roots, Vet: vet})
	defer client.Close()
	anonymous, err := client.Get(ctx, res.URL)
	return err == nil && anonymous.Status == res.Status && keyOf(anonymous.URL) == keyOf(res.URL)
}
