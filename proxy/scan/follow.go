package scan

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/filetype"
	"webmcpd/safety/gate"
	"webmcpd/synth"
)

// refusal is why an address is not requested.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errRuledOut     refusal = "The policy does not allow it."
	errDisallowed   refusal = "robots.txt disallows it."
	errNotHTML      refusal = "It is not an HTML page."
	errNeedsLogin   refusal = "It needs a login."
	errMoreCalendar refusal = "It is one more page of a calendar."
)

var errMayStart = refusalOf(gate.MayStart)

// crawlRules decide which addresses a crawl requests.
type crawlRules struct {
	policy   *policy.Policy
	loggedIn bool
}

// ofLink says why a link is not followed, or returns nil.
func (c crawlRules) ofLink(link synth.Judged) error {
	why := refusalOf(gate.Crawler{LoggedIn: c.loggedIn}.JudgeLink(link.Action))
	switch {
	case why != nil:
		return why
	case link.Verdict != policy.Allow:
		return errRuledOut
	}
	return c.ofPage(link.Destination)
}

// ofPage is ofAddress for what should be a page.
func (c crawlRules) ofPage(address *url.URL) error {
	// A name in a namespace, such as File:Logo.png, is a page about the file.
	name := path.Base(address.Path)
	kind := filetype.Of(name)
	if (kind.IsStatic() || kind == filetype.Data) && !strings.Contains(name, ":") {
		return errNotHTML
	}
	return c.ofAddress(address)
}

// ofAddress judges an address alone, as it comes in a redirect, a frame or a sitemap.
func (c crawlRules) ofAddress(address *url.URL) error {
	query := policy.ParseParams(address.RawQuery)
	rule := c.policy.RuleFor(policy.Subject{Page: address, Method: http.MethodGet, Action: address, Params: query})
	isRuledOut := rule != nil && rule.Verdict != policy.Allow && len(rule.Match.Action)+len(rule.Match.Params) > 0
	if isRuledOut || c.policy.Excludes(address.Path) {
		return errRuledOut
	}
	return refusalOf(gate.Crawler{LoggedIn: c.loggedIn}.JudgeAddress(address))
}

func refusalOf(judgement gate.Judgement) error {
	if judgement.Verdict == policy.Allow {
		return nil
	}
	return refusal(judgement.Reason)
}
