package synth

import (
	"cmp"
	"net/http"
	"slices"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/result"
)

// unnamed stands for the name of a control that has none.
const unnamed = "(no name)"

// ruling is a verdict on something that a call would do, with what each verdict needs.
type ruling struct {
	verdict policy.Verdict
	rule    string
	// refusal is for Deny, and for Prepare if there is no handOver.
	refusal *result.Failure
	// handOver leaves the action to the person.
	handOver func() finish
	act      *Act
	// prompt is for Confirm. It is nil if the person has approved already.
	prompt *Prompt
	// simulated is set if the act is to be described instead of carried out.
	simulated bool
}

// apply is the one place where a verdict becomes a refusal, a hand-over, a question or a go-ahead.
// Clicks, submissions, requests, fields, read tools and a page's own tools all come here.
func (r ruling) apply(plan *Plan) (next, error) {
	plan.Verdict, plan.Rule = r.verdict, r.rule
	switch {
	case r.verdict == policy.Prepare && r.handOver != nil:
		return r.handOver(), nil
	case r.verdict == policy.Confirm:
		r.act.Prompt = r.prompt
	case r.verdict != policy.Allow:
		return nil, r.refusal
	}
	plan.Phase = acting
	if r.simulated {
		plan.Simulated = true
		r.act.How = Drop
		r.act.Cleared, r.act.Search = false, false
	}
	return perform{r.act}, nil
}

// bareRuling has a judgement's verdict and refusal, and nothing to act with.
func bareRuling(judged Judged) ruling {
	refusal := result.Fail(result.Refused, "Agents may not do that here. %s Ask the person to do it.", judged.Reason)
	return ruling{verdict: judged.Verdict, rule: judged.Judgement.Rule, refusal: refusal}
}

// ruleOn notes a judged action in the plan, and returns its ruling. form is the form that it sends, or nil.
func ruleOn(c *call, judged Judged, form *forms.Form, act *Act) ruling {
	if c.in.Guard.Unguarded && judged.Verdict == policy.Allow && (judged.Scripted || judged.isGuarded()) {
		judged.Unguarded = true
		judged.Judgement = gate.Judge(judged.Action)
	}
	r := bareRuling(judged)
	if r.verdict == policy.Deny {
		return r
	}
	c.touch(judged.Element)
	noteAction(c, judged, form)
	prompt, shown := promptFor(c, judged, form)
	if r.verdict == policy.Confirm || judged.byOperator() {
		// What a control sends is not known beforehand, so the operator's rules get to see it.
		isKnown := judged.Kind != gate.Control && !isScripted(c, judged, form) && judged.Judgement.Rule != gate.UnguardedRule
		act.Cleared = isKnown || r.verdict != policy.Confirm
		act.Covers = shown
	}
	// A request that is held stays as it is, whatever the page does to its row.
	if c.in.Request == nil && judged.Element != nil && judged.Element.Row() != nil {
		act.Row = judged.Element.Row().Number
	}
	if r.verdict == policy.Confirm {
		prepareQuestion(c, judged, act, prompt)
	}
	act.Guarded = judged.isGuarded()
	if judged.Kind == gate.Link {
		act.URL = judged.Destination.String()
	}
	if judged.Kind == gate.Link && act.Guarded {
		c.plan.Link = &ScriptedLink{URL: act.URL, Place: judged.Place, NameIsVisible: judged.NameIsVisible}
	}
	act.Search = judged.Search
	if c.plan.Writes {
		c.plan.Write = describeWrite(c, judged, form, act)
	}
	r.act, r.prompt = act, prompt
	r.simulated = isSimulated(c, judged, form)
	r.handOver = func() finish { return handOver(c, judged, form) }
	return r
}

// noteAction keeps what the later steps, and the next page, need to know of an action.
func noteAction(c *call, judged Judged, form *forms.Form) {
	plan := c.plan
	plan.Button = cmp.Or(c.Label(judged.Name, 80), plan.Button)
	if plan.Button == "" && judged.Element != nil {
		plan.Button = c.Label(judged.Element.IconName(), 40)
	}
	plan.Button = cmp.Or(plan.Button, unnamed)
	if judged.Destination != nil {
		plan.Sends = judged.Method + " " + c.Label(c.Page.Short(judged.Destination), 300)
	}
	plan.Writes = judged.mayWrite()
	if c.in.Request == nil {
		plan.Stake = gate.StakeOf(judged.Action)
	}
	if c.in.Request == nil && judged.Element != nil {
		plan.Pressed = judged.Element.Number
	}
	if judged.Search {
		plan.Searched = searchedWords(form)
	}
	plan.FormKey = cmp.Or(formKey(form), plan.FormKey)
	plan.Errors = append(plan.Errors, c.errorDigests()...)
	plan.Errors = slices.Compact(slices.Sorted(slices.Values(plan.Errors)))
}

// isGuarded reports an action that is allowed only because the guard holds what it sends.
func (j Judged) isGuarded() bool { return j.Judgement.Rule == gate.GuardedRule }

func (j Judged) byOperator() bool {
	return j.Action.Rule != nil || j.TrustMarkup && j.Markup == policy.Allow
}

func (j Judged) mayWrite() bool {
	isPlainGet := j.Kind == gate.Request && j.Method == http.MethodGet && !gate.Acts(j.Destination)
	hasWriteMethod := j.Method != http.MethodGet && j.Method != ""
	return j.Verdict == policy.Confirm && !isPlainGet || j.byOperator() && hasWriteMethod
}

// handOver marks an action as left for the person, and says what they have to add.
func handOver(c *call, judged Judged, form *forms.Form) finish {
	prepared := &Prepared{Needs: []string{}}
	if e := judged.Element; e != nil {
		prepared.Form, prepared.Button = e.Number, e.Number
	}
	if form != nil {
		prepared.Form = form.Element.Number
		for _, field := range form.Fields {
			isNeeded := field.Secret != "" || field.Required()
			if isNeeded && !field.Filled() && field.Lock() == "" {
				prepared.Needs = append(prepared.Needs, field.Label())
			}
		}
	}
	object := result.Result(result.Prepared).
		With("message", "Nothing was sent. Ask the person to finish this on the page and press "+forms.Quote(c.plan.Button)+".").
		Maybe("needs", prepared.Needs).Maybe("values", c.filler.readBack())
	return finish{result: object, prepared: prepared, last: remember(c.plan, c.in, result.Prepared)}
}
