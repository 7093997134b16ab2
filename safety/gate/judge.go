package gate

import (
	"net/http"

	"webmcpd/policy"
)

// The names of the defaults that callers treat apart.
const (
	GuardedRule      = "script-control"
	UnguardedRule    = "unguarded"
	DisclosureRule   = "disclosure"
	HousekeepingRule = "housekeeping"
)

// The judgements that the defaults give.
var (
	plainLink      = allow("plain-link", "This link only opens a page of the site.")
	anchor         = allow("anchor", "This link only moves within the page.")
	disclosure     = allow(DisclosureRule, "This control only shows or hides part of the page.")
	plainRequest   = allow("plain-request", "The page is only fetching something to read.")
	formOpener     = allow("form-opener", "This button only opens a form.")
	readingRequest = allow("reading-request", "The page is only asking for something to read.")
	unchangedSave  = allow("unchanged-save", "The page is saving again just what it saved last.")
	housekeeping   = allow(HousekeepingRule, "The page sends this for its own upkeep.")
	scriptControl  = allow(GuardedRule, "This control runs under the guard, which holds whatever it sends.")
	search         = Judgement{Verdict: policy.Allow, Rule: "search", Reason: "This form only searches.", Search: true}

	leavesSite    = confirm("leaves-site", "This leads out of the site.")
	carriesToken  = confirm("token", "This carries a security token, as requests that change something do.")
	actingAddress = confirm("acting-address", "Its address suggests that it changes something.")
	actingName    = confirm("acting-name", "Its name suggests that it changes something.")
	consent       = confirm("consent", "This agrees to what the page has asked, which may change something.")
	scripted      = confirm("scripted", "This link sends a request that may change something.")
	unnamed       = confirm("unnamed", "This link has no visible name to tell what it does.")
	unknownLink   = confirm("unknown-link", "Nothing shows that this link only opens a page.")
	unguarded     = confirm(UnguardedRule, "This page can send in a way that cannot be held for approval, so the effect of this control is not known.")
	chosenAction  = confirm("chosen-action", "An action is chosen in this form, and sending the form carries it out.")
	actingChange  = confirm("acting-change", "Changing this field seems to change something on the site.")
	submission    = confirm("submission", "This sends a form to the site.")
	scriptWrite   = confirm("script-write", "The page is about to send something to the site.")

	needsPerson = Judgement{Verdict: policy.Prepare, Rule: "needs-person", Reason: "This form needs a secret or a file that only the person can give."}
)

func allow(rule, reason string) Judgement {
	return Judgement{Verdict: policy.Allow, Rule: rule, Reason: reason}
}

func confirm(rule, reason string) Judgement {
	return Judgement{Verdict: policy.Confirm, Rule: rule, Reason: reason}
}

// Judge returns the verdict for an action. It asks unless the action is known to
// be harmless. The operator's rule replaces that default; the page's markup may
// tighten the outcome, and may loosen a default only if it is trusted. Nothing
// sends a form that needs the person first.
func Judge(a Action) Judgement {
	judgement := judgeByDefault(a)
	isSearch := judgement.Search
	if a.Rule != nil {
		judgement = Judgement{Verdict: a.Rule.Verdict, Rule: a.Rule.Source, Reason: "The site's operator has a rule for this."}
	}
	tightens := a.Markup.IsStricterThan(judgement.Verdict)
	loosens := a.TrustMarkup && a.Rule == nil && a.Markup == policy.Allow && judgement.Verdict != policy.Allow
	if tightens || loosens {
		judgement = Judgement{Verdict: a.Markup, Rule: "markup", Reason: "The page asks for this to be handled so."}
	}
	if a.Kind == Submit && policy.Prepare.IsStricterThan(judgement.Verdict) && waitsForPerson(a) {
		return needsPerson
	}
	judgement.Search = isSearch && judgement.Verdict == policy.Allow
	return judgement
}

func judgeByDefault(a Action) Judgement {
	switch a.Kind {
	case Link:
		return judgeLink(a)
	case Submit:
		return judgeSubmission(a)
	case Request:
		return judgeRequest(a)
	case Control:
	}
	return judgeControl(a)
}

// isGet reports the method of a link or form that names none, too.
func isGet(method string) bool { return method == "" || method == http.MethodGet }
