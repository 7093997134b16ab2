package synth_test

import (
	"strings"
	"testing"

	"webmcpd/synth"
)

func TestTheRuleOfferedForAButtonAllowsThatButtonAlone(t *testing.T) {
	const html = `<form method="post" action="/notes/17"><input type="hidden" name="action" value="update"><input name="text" value="private words">
		<button id="save" name="save" value="1">Save</button><button id="publish" name="publish">Publish</button><button id="delete" name="delete">Delete</button></form>`
	press := func(yaml, html, id string) synth.Reply {
		p := pageOf(t, html)
		call := &synth.Call{Step: synth.Start, Tool: "activate_target"}
		decode(t, withRefs(p, `{"ref":"@`+id+`"}`), &call.Args)
		return synth.New(policyOf(t, yaml)).Call(p, call)
	}
	rule := press("", html, "save").Plan.Write.Rule
	if rule == "" || strings.Contains(rule, "private") || press("", html, "delete").Plan.Write.Rule != "" {
		t.Fatalf("the rule for Save is %q; Delete must have none", rule)
	}
	yaml := "rules:\n  " + rule
	for _, c := range []struct{ html, id, want string }{
		{strings.Replace(html, "17", "18", 1), "save", "click"},
		{html, "publish", "ask click"},
		{html, "delete", "ask click"},
		{strings.Replace(html, "update", "purge", 1), "save", "ask click"},
	} {
		if got := summary(press(yaml, c.html, c.id)); got != c.want {
			t.Errorf("%s under %s: got %q, want %q", c.id, rule, got, c.want)
		}
	}
}

func TestAQuestionNamesTheRowThatWasSelectedBeforeTheClick(t *testing.T) {
	list := func(selected, other string) string {
		return `<button id="it" onclick="file()">Somewhere</button><table><tr><th>From<th>Subject<tr aria-selected="true"><td>Shop<td>` + selected + `<tr><td>Shop<td>` + other + `</table>`
	}
	play(t, []scenario{{
		name: "the page moves on at once", html: list("Glaze", "Clay"), tool: "activate_target", args: `{"ref":"@it"}`,
		steps: []step{
			{send: "start", want: "click"},
			{send: `request {"request":{"kind":"fetch","method":"POST","url":"/move","body":"id=4"}}`, html: list("Clay", "Kiln"), want: "ask release",
				has: texts(`"selected":["Shop · Glaze"]`), lacks: texts("Shop · Clay")},
		},
	}})
}

func TestAQuestionShowsEveryDocumentOfABatch(t *testing.T) {
	const batch = `request {"request":{"kind":"fetch","method":"POST","url":"/batch","body":"{\"keep\":\"glaze\"}\n{\"move\":\"kiln\",\"password\":\"hunter22\"}\n"}}`
	play(t, []scenario{{
		name: "one document on each line", html: button, tool: "activate_target", args: `{"ref":"@go"}`,
		steps: []step{{send: "start", want: "ask click"}, {send: batch, want: "ask release", has: texts("glaze", "kiln"), lacks: texts("hunter22")}},
	}})
}

func TestARuleAboutAMethodHoldsForALinkThatNamesItTwice(t *testing.T) {
	for _, methods := range []string{`data-method=delete data-turbo-method=delete`, `data-method=get data-turbo-method=delete`, `data-turbo-method=delete`} {
		play(t, []scenario{{
			name: methods, policy: "rules: [{match: {method: DELETE}, verdict: deny}]", html: `<a id=go href=/boats/7 ` + methods + `>Sink</a>`,
			tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{{send: "start", want: "refused"}},
		}})
	}
}

func TestTheRuleOfferedForARequestAllowsItsLikeAlone(t *testing.T) {
	send := func(yaml, address, body string) synth.Reply {
		request := &synth.Request{Kind: "fetch", Method: "POST", URL: address, Body: body}
		return synth.New(policyOf(t, yaml)).Call(pageOf(t, ""), &synth.Call{Step: synth.Intercepted, Request: request})
	}
	rule := send("", "/tasks/4", "action=star&on=1").Act.Remember.Rule
	for body, want := range map[string]string{"action=star&on=0": "release", "action=archive&on=1": "ask release"} {
		if got := summary(send(rule, "/tasks/5", body)); got != want {
			t.Errorf("%s under %s: got %q, want %q", body, rule, got, want)
		}
	}
}

func TestARequestThatIsCutOffIsJudgedByItsStartButNeverMoreLoosely(t *testing.T) {
	cut := func(name, policy, members string, then step) scenario {
		then.send = `request {"request":{"kind":"fetch","method":"POST","url":"/admin/pages","partial":true,` + members + `}}`
		return scenario{name: name, policy: policy, html: button, tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{{send: "start", want: "ask click"}, then}}
	}
	const (
		form     = `"approved":true,"body":"op=import&text=Lorem"`
		publish  = "{match: {action: /admin/**, params: {op: publish}}, verdict: confirm}"
		purge    = "{match: {action: /admin/**, params: {op: purge}}, verdict: deny}"
		deletion = `"body":"{\"delete\":true,\"password\":\"hunter22\",\"text\":\"Lorem"`
	)
	play(t, []scenario{
		cut("a later denial", "rules: ["+publish+", {match: {action: /admin/**}, verdict: deny}]", form, step{want: "refused undo"}),
		cut("a later denial by parameter", "rules: ["+publish+", "+purge+"]", form, step{want: "refused undo"}),
		cut("an earlier rule without parameters", "rules: [{match: {action: /admin/pages}, verdict: confirm}, "+purge+"]", form, step{want: "release"}),
		cut("a remembered answer", "", form+`,"remembered":true`, step{want: "ask release"}),
		cut("JSON", "", deletion, step{want: "ask release", has: texts(`"stake":"deletion"`, `"value":"Lorem"`), lacks: texts("hunter22")}),
		cut("a last version", "", `"before":"{\"a\":1,\"b\":[{}]}","body":"{\"a\":1"`, step{want: "ask release", lacks: texts(`"changes"`)}),
	})
}
