package scan

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/scan/report"
	"webmcpd/safety/gate"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

const (
	// maxPresses is how many controls in a row are pressed: a menu, and an entry in it.
	maxPresses = 2
	// maxControls bounds those that are tried on one page.
	maxControls = 40
)

var errLeadsNowhere = errors.New("the control shows nothing")

// vetInBrowser judges what the browser asks for. A page's own reads are left to the simulation,
// but where it goes, and what it fetches for a control that nobody chose, are judged as links are.
func (c *crawl) vetInBrowser(address *url.URL, isPage bool) error {
	opened := c.opened.Load()
	switch {
	case opened != nil && keyOf(address) == keyOf(withoutRoute(opened)):
		return nil
	case !isPage && (!c.isPressing.Load() || errors.Is(c.crawlRules.ofPage(address), errNotHTML)):
		return c.checkRobots(address)
	}
	return cmp.Or(c.checkRobots(address), c.crawlRules.ofAddress(address))
}

// render returns the page at an address as its scripts build it, after pressing the controls of these names.
func (c *crawl) render(ctx context.Context, address *url.URL, presses []string) (*page.Page, error) {
	c.opened.Store(address)
	p, err := c.browser.Open(ctx, address)
	defer c.isPressing.Store(false)
	for _, name := range presses {
		if err != nil {
			break
		}
		actions := c.engine.Actions(p)
		at := slices.IndexFunc(actions, func(a synth.Judged) bool { return a.Name == name && c.crawlRules.mayPress(a) })
		if at < 0 {
			return nil, errLeadsNowhere
		}
		c.isPressing.Store(true)
		_, p, err = c.browser.Call(ctx, "activate_target", map[string]any{"ref": actions[at].Element.Ref()})
		if p == nil {
			return nil, errLeadsNowhere
		}
	}
	if err == nil && !c.isOwn(p.URL) {
		return nil, errors.New("it leaves the site")
	}
	return p, err
}

// mayPress reports a control that may lead to a route or open a form, and that an agent could use unasked.
func (c crawlRules) mayPress(a synth.Judged) bool {
	e := a.Element
	staysOnPage := a.Kind == gate.Link && strings.HasPrefix(e.Attr("href"), "#") && routeOf(a.Destination) == ""
	isAnchor := staysOnPage && (a.Scripted || a.Discloses)
	isControl := a.Kind == gate.Control || isAnchor
	isUsable := e.Visibility == page.Visible && !e.IsBlocked() && !e.IsDisabled()
	if !isControl || !isUsable || a.Verdict != policy.Allow {
		return false
	}
	if e.Closest(reading.IsNavigation) != nil {
		a.Place = gate.Navigation
	}
	return gate.Crawler{LoggedIn: c.loggedIn}.JudgeControl(a.Action).Verdict == policy.Allow
}

func (i *inspector) controlsOf(survey *synth.Survey) []string {
	var names []string
	for _, action := range survey.Actions {
		isPlain := survey.Label(action.Name, maxName) == action.Name
		if len(names) < maxControls && isPlain && !slices.Contains(names, action.Name) && i.crawlRules.mayPress(action) {
			names = append(names, action.Name)
		}
	}
	return names
}

// offerControls queues each control whose name has not been tried on any page. They wait for the links.
func (c *crawl) offerControls(from visit, names []string) {
	if len(from.presses) == maxPresses || from.depth >= c.MaxDepth {
		return
	}
	for _, name := range names {
		key := page.WithoutDigits(name)
		if !c.pressed[key] {
			c.pressed[key] = true
			c.frontier.pushPress(visit{address: from.address, shown: from.shown, depth: from.depth + 1, presses: append(slices.Clip(from.presses), name)})
		}
	}
}

// takePressed handles what a control has shown. A new address is a route, which is then read as a link's would be.
func (c *crawl) takePressed(o outcome) {
	if o.err != nil {
		return
	}
	if keyOf(o.found.url) != keyOf(o.address) {
		c.offer(link{o.found.url, o.found.address, c.crawlRules.ofPage(o.found.url)}, o.depth)
		return
	}
	c.login.offersLogout = c.login.offersLogout || o.found.offersLogout
	c.addShown(o.found)
	for _, l := range o.found.links {
		c.offer(l, o.depth)
	}
	c.offerControls(o.visit, o.found.controls)
}

// explainHeld says what the pages could not load, since they may have come out incomplete.
func (c *crawl) explainHeld() {
	held := c.browser.Held()
	some := func(list []string) string { return c.clean(strings.Join(list[:min(len(list), 3)], ", ")) }
	if len(held.Writes) > 0 {
		c.noteOnce(heldWrites, false, "Held %s that may write, such as %s. If a page needs one that only reads, list it under simulate.pass in --policy.",
			report.Count(len(held.Writes), "request"), some(held.Writes))
	}
	if len(held.Hosts) > 0 {
		c.noteOnce(otherScripts, false, "Scripts from other sites were not loaded, such as %s. Pages that need them may be incomplete.", some(held.Hosts))
	}
	for _, path := range held.Refused {
		c.skip("A script asked for it, and robots.txt or the crawl's rules keep it out.", c.clean(path))
	}
}
