package synth_test

import (
	"strings"
	"testing"
)

const (
	emptyNote = `<form id=form method=post action=/notes data-agent-name=note><label>Title <input id=title name=title></label><button id=save>Save</button></form>`
	sendNote  = `{"title":"Milk","submit":"Save"}`
	button    = `<button id=go type=button onclick=go()>Approve</button>`
	approved  = `report {"outcome":{"decision":"approved","navigation":"/notes"}}`
	post      = `request {"request":{"kind":"fetch","method":"POST","url":"/api","body":"colour=red&password=hunter22"}}`
)

var (
	filledNote = strings.Replace(emptyNote, "name=title", "name=title value=Milk", 1)
	fillsNote  = step{send: "start", want: "fill", has: texts(`"value":"Milk"`)}
	asksToSend = step{send: "filled", html: filledNote, want: "ask click", has: texts(`"destination":"/notes"`, `"label":"Title","value":"Milk"`, `"cleared":true`)}
)

func ruleFor(selector, verdict string) string {
	return "rules: [{match: {selector: '" + selector + "'}, verdict: " + verdict + "}]"
}

func TestStartChecksArguments(t *testing.T) {
	var all []scenario
	for _, c := range [][3]string{
		{"find_on_page", `{}`, "query: is required."},
		{"find_on_page", ``, "query: is required."},
		{"find_on_page", `{"query":null}`, "query: is required."},
		{"find_on_page", `{"query":3}`, "query: must be of type string."},
		{"find_on_page", `{"query":"a","kind":"cat"}`, "kind: must be one of any, action, field, content."},
		{"find_on_page", `{"qery":"a"}`, `"field":"qery","options":["query","kind","cursor"]`},
		{"set_field", `{"ref":"@title","value":{}}`, "Title: must be a string."},
		{"set_field", `{"ref":"@save","value":"a"}`, "that is not a field"},
		{"activate_target", `{"ref":"@form"}`, "cannot be clicked"},
		{"note", `{"colour":"red"}`, `"options":["title","submit"]`},
		{"note", `{"submit":"Burn"}`, `"options":["Save"]`},
	} {
		all = append(all, scenario{name: c[0] + c[1], html: emptyNote, tool: c[0], args: c[1], steps: []step{{send: "start", want: "invalid", has: texts(c[2])}}})
	}
	play(t, all)
}

func TestReads(t *testing.T) {
	const last = `start {"last":{"tool":"note","status":"navigating","writes":true,"time":5},"arrival":{"time":6,"status":`
	play(t, []scenario{
		{name: "null is left out", html: emptyNote, tool: "find_on_page", args: `{"query":"save","kind":null}`, steps: []step{{send: "start", want: "ok", has: texts(`"prints"`, `"touched"`)}}},
		{name: "unknown tool", html: emptyNote, tool: "gone", steps: []step{{send: "start", want: "stale"}}},
		{name: "unknown step", html: emptyNote, tool: "note", steps: []step{{send: "dance", want: "unavailable undo"}}},
		{name: "changed ref", html: button, tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{{send: `start {"print":"other."}`, want: "stale"}}},
		{name: "the next page settles the last action", html: "<p>Hello", tool: "get_page_context", steps: []step{
			{send: last + "200}}", want: "ok", has: texts(`"last_action":{"tool":"note","status":"done"}`, `"last":{`)},
			{send: last + "500}}", want: "ok", has: texts(`"status":"unknown"`)},
		}},
	})
}

func TestAFormUnderEachVerdict(t *testing.T) {
	note := func(name, policy string, steps ...step) scenario {
		return scenario{name: name, policy: policy, html: emptyNote, tool: "note", args: sendNote, steps: steps}
	}
	simulated := note("simulate", "", fillsNote, step{send: "filled", html: filledNote, want: "ask drop", lacks: texts(`"cleared"`)},
		step{send: `report {"outcome":{"decision":"approved"}}`, want: "simulated", has: texts(`"would_send":"POST /notes"`)})
	simulated.simulate = true
	play(t, []scenario{
		note("confirm", "", fillsNote, asksToSend, step{send: approved, want: "navigating", has: texts(`"verdict":"confirm"`, `"decision":"approved"`, `"sent":[`)}),
		note("allow", ruleFor("form", "allow"), fillsNote, step{send: "filled", html: filledNote, want: "click", has: texts(`"cleared":true`, `"writes":true`)}),
		note("prepare", ruleFor("form", "prepare"), fillsNote, step{send: "filled", html: filledNote, want: "prepared", has: texts(`"prepared":{`, `"Title":"Milk"`)}),
		note("deny", ruleFor("#save", "deny"), step{send: "start", want: "refused", has: texts(`"verdict":"deny"`)}),
		note("deny a field", ruleFor("#title", "deny"), step{send: "start", want: "refused", has: texts("does not let agents set it", `"verdict":"deny"`)}),
		simulated,
		note("decline", "", fillsNote, asksToSend, step{send: `report {"outcome":{"decision":"declined"}}`, want: "declined undo", lacks: texts(`"last"`)}),
		note("time out", "", fillsNote, asksToSend, step{send: `report {"outcome":{"decision":"timeout"}}`, want: "declined undo"}),
		note("changed meanwhile", "", fillsNote, asksToSend, step{send: `report {"outcome":{"decision":"changed"}}`, want: "stale"}),
		note("the site's own question", "", fillsNote, asksToSend, step{send: `report {"outcome":{"refusal":"Sure?"}}`, want: "declined undo", has: texts("Sure?")}),
		note("value not taken", "", fillsNote, step{send: "filled", want: "invalid undo", has: texts("did not take")}),
		note("field removed", "", fillsNote, step{send: "filled", html: "<p>Gone", want: "stale undo"}),
	})
}

func TestAFillAlone(t *testing.T) {
	set := func(name string, steps ...step) scenario {
		return scenario{name: name, html: emptyNote, tool: "set_field", args: `{"ref":"@title","value":"Milk"}`, steps: append([]step{fillsNote}, steps...)}
	}
	holds := step{send: `filled {"holding":true}`, html: filledNote, want: "nothing"}
	play(t, []scenario{
		set("read back", step{send: "filled", html: filledNote, want: "filled", has: texts(`"Title":"Milk"`), lacks: texts("call again")}),
		set("nothing was sent after all", holds, step{send: "report", want: "filled"}),
		set("the page saves it", holds, step{send: post, want: "ask release"}, step{send: `report {"outcome":{"statuses":[200]}}`, want: "done"}),
		{name: "a form's tool", html: emptyNote, tool: "note", args: `{"title":"Milk"}`, steps: []step{fillsNote, {send: "filled", html: filledNote, want: "filled", has: texts("call again")}}},
	})
}

func TestAClickItsRequestsAndItsReport(t *testing.T) {
	click := func(name, policy string, then step) scenario {
		return scenario{name: name, policy: policy, html: button, tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{{send: "start", want: "ask click"}, then}}
	}
	with := func(member string) string { return strings.Replace(post, `"kind"`, member+`,"kind"`, 1) }
	const background = "background: [{action: /api}]"
	play(t, []scenario{
		click("a write asks", "", step{send: post, want: "ask release", has: texts(`"value":"red"`), lacks: texts("hunter22")}),
		click("approved", "", step{send: with(`"approved":true`), want: "release"}),
		click("denied though approved", "rules: [{match: {action: /api}, verdict: deny}]", step{send: with(`"approved":true`), want: "refused undo"}),
		click("background", background, step{send: post, want: "release"}),
		click("background with the agent's value", background, step{send: with(`"carries":true`), want: "park"}),
		click("another site's beacon", "", step{send: `request {"request":{"kind":"beacon","method":"POST","url":"https://other.test/"}}`, want: "drop"}),
		click("no request", "", step{send: "request", want: "invalid undo"}),
		click("accepted", "", step{send: `report {"outcome":{"statuses":[200]}}`, want: "done", has: texts("accepted")}),
		click("accepted, and still loading", "", step{send: `report {"outcome":{"statuses":[200],"isLoading":true}}`, want: "done",
			has: texts("accepted", "still loading"), lacks: texts("Nothing")}),
		click("refused", "", step{send: `report {"outcome":{"statuses":[422]}}`, want: "invalid"}),
		click("no answer", "", step{send: `report {"outcome":{"statuses":[0]}}`, want: "unknown"}),
		click("blocked", "", step{send: `report {"outcome":{"blocked":true}}`, want: "refused undo"}),
		{name: "a plain link", html: `<nav><a id=go href=/help>Help</a></nav>`, tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{
			{send: "start", want: "click"}, {send: `report {"outcome":{"navigation":"/help"}}`, want: "navigating", has: texts(`"url":"/help"`)},
		}},
	})
}

func TestAPagesOwnTools(t *testing.T) {
	const tool = `{"name":"ping","description":"Pings.","inputSchema":{"type":"object","required":["n"]},"annotations":{"readOnlyHint":false}}`
	const ran = `report {"outcome":{"output":{"status":"up"}}}`
	play(t, []scenario{
		{name: "confirm", registered: tool, args: `{"n":1}`, steps: []step{{send: "start", want: "ask run"}, {send: ran, want: "done", has: texts(`"tool_status":"up"`)}}},
		{name: "read", registered: strings.Replace(tool, "false", "true", 1), args: `{"n":1}`, steps: []step{{send: "start", want: "run"}, {send: ran, want: "ok"}}},
		{name: "no arguments", registered: tool, steps: []step{{send: "start", want: "invalid", has: texts("missing")}}},
		{name: "no schema", registered: `{"name":"ping"}`, steps: []step{{send: "start", want: "ask run"}}},
		{name: "prepare", policy: "rules: [{match: {path: /}, verdict: prepare}]", registered: tool, args: `{"n":1}`, steps: []step{{send: "start", want: "refused"}}},
		{name: "simulate", simulate: true, registered: tool, args: `{"n":1}`, steps: []step{{send: "start", want: "ask drop"}, {send: "report", want: "simulated"}}},
	})
}

func TestReadTools(t *testing.T) {
	read := func(verdict string, steps ...step) scenario {
		policy := "tools: [{name: stock, description: Stock., verdict: " + verdict + ", read: {url: /stock.json, format: json, fields: {a: a}}}]"
		return scenario{name: verdict, policy: policy, tool: "stock", steps: steps}
	}
	play(t, []scenario{
		read("allow", step{send: "start", want: "fetch", has: texts("/stock.json")},
			step{send: `report {"outcome":{"fetched":[{"status":200,"contentType":"application/json","body":"W3siYSI6N31d"}]}}`, want: "ok", has: texts(`[{"a":7}]`)}),
		read("confirm", step{send: "start", want: "ask fetch"}, step{send: `report {"outcome":{"fetched":[{"status":403}]}}`, want: "refused undo"}),
		read("deny", step{send: "start", want: "refused"}),
	})
}

func TestARelistKeepsWhatFormsCannotShow(t *testing.T) {
	const policy = "journeys: [{name: browse, match: {selector: h1}, tools: [other]}]"
	play(t, []scenario{{name: "journey", policy: policy, html: emptyNote, steps: []step{
		{send: "tools", has: texts(`"name":"note"`)},
		{send: `tools {"journeys":["browse"]}`, has: texts(`"journeys":["browse"]`), lacks: texts(`"name":"note"`)},
	}}})
}
