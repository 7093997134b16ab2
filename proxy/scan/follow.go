package scan

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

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

// manners decide which addresses a crawl requests.
type manners struct {
	policy   *policy.Policy
	loggedIn bool
	// judged spares reading a menu's addresses again on every page.
	judged *lru.Cache[string, refusal]
}

func newManners(rules *policy.Policy, loggedIn bool) manners {
	judged, _ := lru.New[string, refusal](4096) // only a size below one fails
	return manners{rules, loggedIn, judged}
}

// ofLink says why a link is not followed, or returns "".
func (m manners) ofLink(link synth.Judged) refusal {
	why := refusalOf(gate.Crawler{LoggedIn: m.loggedIn}.JudgeLink(link.Action))
	switch {
	case why != "":
		return why
	case link.Verdict != policy.Allow:
		return errRuledOut
	}
	return m.ofPage(link.Destination)
}

// ofPage is ofAddress for what should be a page.
func (m manners) ofPage(address *url.URL) refusal {
	// MediaWiki's File:Logo.png is a page.
	name := path.Base(address.Path)
	kind := filetype.Of(name)
	if (kind.IsStatic() || kind == filetype.Data) && !strings.Contains(name, ":") {
		return errNotHTML
	}
	return m.ofAddress(address)
}

// ofAddress judges an address alone, as it comes in a redirect, a frame or a sitemap.
func (m manners) ofAddress(address *url.URL) refusal {
	why, known := m.judged.Get(address.String())
	if !known {
		why = m.judge(address)
		m.judged.Add(address.String(), why)
	}
	return why
}

func (m manners) judge(address *url.URL) refusal {
	query := policy.ParseParams(address.RawQuery)
	rule := m.policy.RuleFor(policy.Subject{Page: address, Method: http.MethodGet, Action: address, Params: query})
	isRuledOut := rule != nil && rule.Verdict != policy.Allow && len(rule.Match.Action)+len(rule.Match.Params) > 0
	if isRuledOut || m.policy.Excludes(address.Path) {
		return errRuledOut
	}
	return refusalOf(gate.Crawler{LoggedIn: m.loggedIn}.JudgeAddress(address))
}

func refusalOf(judgement gate.Judgement) refusal {
	if judgement.Verdict == policy.Allow {
		return ""
	}
	return refusal(judgement.Reason)
}
