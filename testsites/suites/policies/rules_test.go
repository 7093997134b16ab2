package policies_test

import (
	"testing"
)

func TestRulesByPathAndSelector(t *testing.T) {
	const form = `<form method=post action=/save data-agent-name=note><label>Note <input name=note></label><button>Save</button></form>`
	v := open(t, pages(map[string]string{
		"/":           form + `<nav><a href=/admin/note>Office</a><span class=danger><a href=/ledger>Ledger</a></span></nav>`,
		"/admin/note": form,
		"/open":       form,
	}), `
rules:
  - {match: {path: "/admin/**"}, verdict: deny}
  - {match: {selector: .danger}, verdict: confirm}
  - {match: {path: /open, selector: form}, verdict: allow}
  - {match: {selector: form}, verdict: prepare}`)
	save := args{"note": "hi", "submit": "Save"}
	v.Expect("prepared", "note", save)
	v.Decline("activate_target", v.ref("Ledger"))
	v.wantUnvisited("/ledger")
	v.Expect("navigating", "activate_target", v.ref("Office"))
	v.AwaitNavigation()
	v.Expect("refused", "note", save)
	v.Expect("refused", "activate_target", v.ref("Save"))
	v.wantWrites()
	v.open("/open")
	v.Expect("navigating", "note", save)
	v.AwaitNavigation()
	v.wantWrites("/save note=hi")
	wantText(t, v.site.Audit(), `"verdict":"deny"`, "policy.yaml:3", "policy.yaml:5")
}

func TestRulesByMethodAndParameter(t *testing.T) {
	v := open(t, pages(map[string]string{"/": `
<form method=post action=/rows data-agent-name=rows><label>Op <select name=op><option>count<option>copy<option>purge</select></label><button>Run</button></form>
<button onclick="fetch('/rows/7', {method: 'DELETE'})">Tidy</button>
<button onclick="fetch('/rpc', {method: 'POST', body: JSON.stringify({op: 'purge-all'})})">Sweep</button>`}), `
rules:
  - {match: {method: DELETE}, verdict: deny}
  - {match: {method: POST, params: {op: "purge*"}}, verdict: deny}
  - {match: {action: /rows, params: {op: count}}, verdict: allow}`)
	v.Expect("refused", "rows", args{"op": "purge", "submit": "Run"})
	v.Decline("rows", args{"op": "copy", "submit": "Run"})
	v.Expect("refused", "activate_target", v.ref("Tidy"))
	v.Expect("refused", "activate_target", v.ref("Sweep"))
	v.Expect("navigating", "rows", args{"op": "count", "submit": "Run"})
	v.AwaitNavigation()
	v.wantWrites("/rows op=count")
}

func TestBackgroundRequestsGoUnasked(t *testing.T) {
	v := open(t, pages(map[string]string{"/": `
<label>Town <input onchange="fetch('/ajax', {method: 'POST', body: 'call=keepalive'})"></label>
<label>Street <input onchange="fetch('/ajax', {method: 'POST', body: 'call=store'})"></label>`}),
		`background: [{action: /ajax, params: {call: keepalive}}]`)
	if result, asked := v.CallDeclining("set_field", args{"ref": v.Find("Town"), "value": "Leeds"}); asked || result["isError"] == true {
		t.Errorf("asked is %v, and the result %s", asked, result.JSON())
	}
	v.Decline("set_field", args{"ref": v.Find("Street"), "value": "High Street"})
	v.wantWrites("/ajax call=keepalive")
}

func TestMarkupIsBelievedOnlyIfTrusted(t *testing.T) {
	site := pages(map[string]string{"/": `<form method=post action=/rate data-agent-name=rate data-agent-description="Rates this page."
data-agent-submit=auto><label>Stars <input name=stars></label><button>Rate</button></form>`})
	rate := args{"stars": "5", "submit": "Rate"}

	v := open(t, site, "")
	wantText(t, v.Tool("rate").Description, "Fill the form", "person approves")
	v.Decline("rate", rate)
	v.wantWrites()

	v = open(t, site, "trust_markup: true")
	if got := v.Tool("rate").Description; got != "Rates this page." {
		t.Errorf("the description is %q", got)
	}
	v.Expect("navigating", "rate", rate)
	v.AwaitNavigation()
	v.wantWrites("/rate stars=5")
}
