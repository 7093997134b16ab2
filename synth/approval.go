package synth

// What one answer of the person covers: the action's later requests, the site's own "Are you sure?", and requests like it.

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// GuardState is what the guard knows of a page from earlier calls.
type GuardState struct {
	// Unguarded is set if the page can send in a way that the guard cannot hold.
	Unguarded bool `json:"unguarded"`
	// Pending is the previous action, if the person approved it and it sent nothing.
	Pending *Approval `json:"pending"`
}

// Approval names an action that was put to the person.
type Approval struct {
	Button string     `json:"button"`
	Stake  gate.Stake `json:"stake,omitempty"`
}

// ScriptedLink is a link that was left to its handler, which may still have the browser follow it.
type ScriptedLink struct {
	URL           string     `json:"url"`
	Place         gate.Place `json:"place"`
	NameIsVisible bool       `json:"nameIsVisible"`
}

// Allowance is a kind of request that the person may allow until the tab is closed.
type Allowance struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// Rule allows the same in a policy file, or is "" if no rule could be as narrow.
	Rule string `json:"rule,omitempty"`
}

// siteQuestion is the kind of request that stands for a call of confirm(). Its body is the question.
const siteQuestion = "confirm"

const declinedWarning = "A change that you declined may still be in this page, and could go with this. Load the page again to be rid of it."

// prepareQuestion adds to a question what the shim needs to spare the person the next one.
func prepareQuestion(c *call, judged Judged, act *Act, prompt *Prompt) {
	isByDefault := judged.Action.Rule == nil && judged.Markup == ""
	request := c.in.Request
	prompt.Stake = string(cmp.Or(gate.StakeOf(judged.Action), c.plan.Stake))
	switch {
	case request == nil:
		act.Approval = &Approval{Button: c.plan.Button, Stake: c.plan.Stake}
		act.Commits = gate.Commits(judged.Action)
		act.Confirms = isByDefault && confirmsPending(c, judged)
	case request.AfterDecline:
		prompt.Warning = declinedWarning
		isByDefault = false
	default:
		c.plan.noteApproved(judged)
	}
	if isByDefault && c.plan.Stake == "" {
		act.Remember = allowanceFor(c, judged, prompt)
	}
	prompt.Rememberable = act.Remember != nil
	if act.Remember != nil {
		prompt.Like = act.Remember.Label
	}
}

// confirmsPending reports the yes of a site's own "Are you sure?", which the previous action may have opened.
func confirmsPending(c *call, judged Judged) bool {
	pending := c.in.Guard.Pending
	if pending == nil || len(c.plan.Steps) > 0 || judged.Element == nil {
		return false
	}
	return isInPrompt(judged.Element) && gate.Confirms(judged.Action, pending.Button, pending.Stake)
}

// noteApproved records a write that goes only if the person approves, so that later ones can be compared with it.
func (p *Plan) noteApproved(judged Judged) {
	if stake := gate.StakeOf(judged.Action); !slices.Contains(p.Approved, stake) {
		p.Approved = append(p.Approved, stake)
	}
}

// goesWithApproval reports whether an approved action covers a request. It covers its first write, whatever
// that is, and later ones unless they delete or pay when nothing before them did.
func goesWithApproval(c *call, judged Judged) bool {
	if c.engine.simulate || judged.Verdict != policy.Allow && judged.Verdict != policy.Confirm {
		return false
	}
	stake := gate.StakeOf(judged.Action)
	if c.in.Request.Remembered {
		return stake == "" && !c.in.Request.Partial
	}
	return len(c.plan.Approved) == 0 || c.plan.covers(stake)
}

func (p *Plan) covers(stake gate.Stake) bool {
	return stake == "" || stake == gate.Message || stake == p.Stake || slices.Contains(p.Approved, stake)
}

// ruleOnQuestion decides a site's own confirm(). An approval answers it, unless it speaks of something worse.
// Without one, it is put to the person in place of the write that would follow.
func ruleOnQuestion(c *call) (next, error) {
	question := c.Label(c.in.Request.Body, 500)
	stake := gate.StakeOf(gate.Action{Name: question})
	if c.in.Request.Approved && c.plan.covers(stake) {
		return perform{&Act{How: Release}}, nil
	}
	judged := Judged{
		Action:    gate.Action{Kind: gate.Control, Name: c.plan.Button},
		Element:   c.Page.ByNumber(c.plan.Pressed),
		Judgement: gate.Judgement{Verdict: policy.Confirm, Rule: "site-question", Reason: "The site asks before it does this."},
	}
	c.plan.Stake = cmp.Or(stake, c.plan.Stake)
	r := ruleOn(c, judged, nil, &Act{How: Release})
	r.prompt.Kind, r.prompt.Data = promptKinds[gate.Control], nil
	r.prompt.Question = []string{question}
	return r.apply(c.plan)
}

// allowanceFor returns what "Allow requests like this one" would allow, or nil if it is not on offer.
func allowanceFor(c *call, judged Judged, prompt *Prompt) *Allowance {
	button := forms.Quote(c.plan.Button)
	if e := judged.Element; judged.Judgement.Rule == gate.UnguardedRule && e != nil && len(prompt.Values) == 0 {
		key := page.Digest(c.Page.URL.Path, c.nameDigest(e), e.RowDigest(), e.Attr("id"))
		return &Allowance{Key: key, Label: "Pressing " + button + " on " + c.Label(c.Page.URL.Path, 80)}
	}
	like, isOffered := gate.LikeOf(judged.Action)
	if !isOffered || like.IsWhole && c.plan.Button == unnamed {
		return nil
	}
	place := like.Path
	if !web.SameOrigin(judged.Destination, c.Page.URL) {
		place = judged.Destination.Scheme + "://" + judged.Destination.Host + place
	}
	parts := slices.Concat([]string{like.Method, place, c.in.Request.Kind}, like.Names, []string{""}, like.Keys)
	label := strings.Join(slices.Concat([]string{like.Method, place}, like.Names), " ")
	if like.Edited != nil {
		label = "Changes to " + c.Label(strings.Join(like.Edited, ", "), 160) + " alone: " + c.Label(label, 160)
		return &Allowance{Key: page.Digest(slices.Concat(parts, []string{""}, like.Edited)...), Label: label}
	}
	if like.IsWhole {
		return &Allowance{Key: page.Digest(append(parts, c.plan.Button)...), Label: "What " + button + " sends: " + c.Label(label, 160)}
	}
	label = "Requests such as " + button + " sends, for any record: " + c.Label(label, 160)
	return &Allowance{Key: page.Digest(parts...), Label: label, Rule: ruleForRequest(c, like, place)}
}
