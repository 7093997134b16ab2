package synth

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// ownPaths holds the proxy's pages, where a person connects an agent.
const ownPaths = "/_webmcpd/"

func openPage(c *call, args arguments) (next, error) {
	wanted := strings.TrimSpace(args.text("url"))
	isBack := strings.EqualFold(wanted, "back") && !c.isTaskStep()
	isOnTheWay := c.isTaskStep() && len(c.in.Run.Remaining) > 0
	if link := c.plainLinkTo(wanted); link != nil && !isBack && !isOnTheWay {
		return follow(c, link)
	}
	if c.in.Memory == nil && !isOnTheWay {
		if asked := c.recall(nil); asked != nil {
			return asked, nil
		}
		c.in.Memory = &Memory{}
	}
	if isBack && c.in.Memory.Previous == "" {
		return nil, schema.Invalid("url", "there is no earlier page of this site to go back to")
	}
	if isBack {
		wanted = c.in.Memory.Previous
	}
	address := page.ParseURL(c.Page.URL, wanted)
	switch {
	case address == nil || wanted == "" || len(wanted) > 8000 || address.User != nil:
		return nil, schema.Invalid("url", "is not an address")
	case !web.SameOrigin(c.Page.URL, address):
		return nil, schema.Invalid("url", "is not on this site. Give a path, such as /help")
	case strings.Contains(strings.ToLower(address.Path)+"/", ownPaths):
		return nil, result.Fail(result.Refused, "url: that page is for the person alone.")
	}
	act := &Act{How: Open}
	if isOnTheWay {
		return ruleOn(c, c.judge.waypoint(address), nil, act).apply(c.plan)
	}
	if isBack {
		act.How = Back
	}
	return ruleOn(c, c.judgeAddress(address), nil, act).apply(c.plan)
}

// plainLinkTo returns a link on the page that leads to the address and needs no approval, or nil.
func (c *call) plainLinkTo(address string) *page.Element {
	for _, link := range c.linksTo(address) {
		if isPlainLink(c.judge.click(link)) {
			return link
		}
	}
	return nil
}

// follow clicks a link that is in sight, so that a script router takes it as it would the person's click.
func follow(c *call, link *page.Element) (next, error) {
	if link.Visibility == page.Visible {
		return click(c, link)
	}
	return ruleOn(c, c.judge.click(link), nil, &Act{How: Open}).apply(c.plan)
}

// judgeAddress gives an address the verdict of a link to it on the page, if there is one.
// Otherwise one that the tab knows counts as a menu's, and any other as a link with no place.
func (c *call) judgeAddress(address *url.URL) Judged {
	for _, link := range c.linksTo(address.String()) {
		if judged := c.judge.click(link); judged.Kind == gate.Link && judged.Method == http.MethodGet {
			return judged
		}
	}
	isThis := func(known string) bool {
		other := page.ParseURL(c.Page.URL, known)
		return other != nil && other.String() == address.String()
	}
	memory := c.in.Memory
	isKnown := slices.ContainsFunc(memory.Visited, isThis)
	if at := slices.IndexFunc(memory.Places, func(p Place) bool { return isThis(p.URL) }); at >= 0 {
		isKnown = !memory.Places[at].Asks
	}
	if isKnown {
		return c.judge.address(address, gate.Navigation)
	}
	return c.judge.address(address, gate.NoPlace)
}

func (j judge) address(address *url.URL, place gate.Place) Judged {
	return j.decide(linkAction(j.policy, j.Page.URL, address, place), nil)
}

// linkAction describes a link that is on no page, and so has no words to go by.
func linkAction(rules *policy.Policy, from, address *url.URL, place gate.Place) gate.Action {
	action := gate.Action{Kind: gate.Link, Name: "Page", NameIsVisible: true, Place: place, Method: http.MethodGet, Destination: address}
	rule := rules.RuleFor(policy.Subject{Page: from, Method: http.MethodGet, Action: address, Params: policy.ParseParams(address.RawQuery)})
	// A rule that allows whatever is on a page does not vouch for every address that can be made up.
	if rule != nil && (rule.Verdict != policy.Allow || rule.Match.Action != nil || rule.Match.Params != nil) {
		action.Rule = rule
	}
	return action
}
