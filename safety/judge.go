package safety

import (
	"net/url"

	"webmcpd/policy"
)

// Judge returns the verdict for an action.
func Judge(a Action) Judgement {
	switch {
	case a.Rule != nil:
		return Judgement{Verdict: a.Rule.Verdict, Rule: a.Rule.Source, Reason: "The site's operator set this rule."}
	case a.Kind == Submit && a.Method == "GET" && a.Form != nil && a.Form.SearchRole:
		return Judgement{Verdict: policy.Allow, Rule: "search", Reason: "This is a search.", Search: true}
	case a.Kind == Link && a.Place != NoPlace && !a.Scripted && !Acts(a.Destination):
		return Judgement{Verdict: policy.Allow, Rule: "plain-link", Reason: "This link only opens a page."}
	}
	return Judgement{Verdict: policy.Confirm, Rule: "unknown", Reason: "This may change something."}
}

// Acts reports whether the URL itself shows a sign of acting.
func Acts(u *url.URL) bool { return u == nil || u.RawQuery != "" }
