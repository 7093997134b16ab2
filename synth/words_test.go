package synth_test

import (
	"testing"

	"webmcpd/synth"
)

const bookings = `<nav><a href=/bookings id=menu>Bookings</a> <a href=/issues id=issues>Issues <span>3</span></a> <a href=/c>C#</a> <a href=/cpp>C++</a>
<ul><li><a href=/users>Users</a><ul class=submenu hidden><li><a href=/users/new>Add new</a></ul>
<li><a href=/pages>Pages</a><ul class=submenu hidden><li><a href=/pages/new>Add new</a></ul></ul></nav>
<main><table><tr><th>Boat<th>State<th>
<tr><td><a href=/boats/heron>Heron</a><td><select aria-label=State name=a><option>Open<option>Paid</select><td><a href="/delete?id=1">Delete</a>
<tr><td>Tern II<td><select aria-label=State name=b><option>Open<option>Paid</select><td><a href="/delete?id=2">Delete</a>
<tr><td>Tern III<td><select aria-label=State name=c><option>Open<option>Paid</select><td><a href="/delete?id=3">Delete</a></table>
<form method=post action=/note><label>Title <input name=t></label><button>Save</button></form>
<form method=post action=/berth><label>Berth <input name=b></label><button>Save</button></form>
<a href=/ada/charts>ada/charts</a> <button id=card aria-expanded=false><div>Unshared</div><div>Manuals</div></button> <button>Sink <b>Ajax</b></button>
<a href=/secret data-agent-hide>Vault</a></main><footer><a href=/bookings>Bookings</a></footer>`

func TestWordsActOnlyIfTheyMeanOneThing(t *testing.T) {
	click := func(words, want string, has ...string) scenario {
		return scenario{name: words, html: bookings, tool: "activate_target", args: `{"ref":"` + words + `"}`, steps: []step{{send: "start", want: want, has: has}}}
	}
	play(t, []scenario{
		click("bookings", "click", `/bookings"`),
		click("link: Bookings", "click", `/bookings"`),
		click("Issues", "click", `/issues"`),
		click("C++", "click", `/cpp"`),
		click("Pages Add new", "click", `/pages/new"`),
		click("Add new", "invalid", "several things"),
		click("delete Heron", "ask click", `id=1"`),
		click("Heron delete", "ask click", `id=1"`),
		click("Heron", "click", `/boats/heron"`),
		click("Delete for Tern II", "ask click", `id=2"`),
		click("delete Tern", "invalid", "several things", `"results":[{`),
		click("Delete", "invalid", "several things"),
		click("delete Gull", "invalid", "exactly those words"),
		click("Book", "invalid", "exactly those words", `"name":"Bookings"`),
		click("Vault", "invalid", `"results":[]`),
		click("charts", "click", `/ada/charts"`),
		click("Manuals", "click", "Unshared Manuals"),
		click("Ajax", "invalid", "exactly those words"),
		click("zzz12", "stale"),
		{name: "a field in each row", html: bookings, tool: "set_field", args: `{"ref":"State","value":"Paid"}`, steps: []step{{send: "start", want: "invalid", has: texts("several things")}}},
		{name: "one row's field", html: bookings, tool: "set_field", args: `{"ref":"State Heron","value":"Paid"}`, steps: []step{{send: "start", want: "fill"}}},
		{name: "values pick the form", html: bookings, tool: "submit_form", args: `{"ref":"Save","values":{"Berth":"12"}}`, steps: []step{{send: "start", want: "fill", has: texts(`"fields":["b"]`)}}},
		{
			name: "a script's button", html: `<div><div><label>Find <input></label></div><div><div><label>To <input name=to></label></div><a href=# onclick=go()>Go</a></div></div>`,
			tool: "submit_form", args: `{"ref":"Go","values":{"To":"Ada"}}`, steps: []step{{send: "start", want: "fill", has: texts(`"fields":["to"]`)}},
		},
		{name: "no values to pick by", html: bookings, tool: "submit_form", args: `{"ref":"Save"}`, steps: []step{{send: "start", want: "invalid"}}},
		{
			name: "a denied form is not filled", html: bookings, tool: "submit_form", args: `{"ref":"Save","values":{"Title":"x"}}`,
			policy: "version: 1\nrules: [{match: {action: /note}, verdict: deny}]", steps: []step{{send: "start", want: "refused"}},
		},
	})
}

func TestOpenPageIsJudgedAsALink(t *testing.T) {
	open := func(name, url, memory, want string) scenario {
		return scenario{name: name, html: bookings, tool: "open_page", args: `{"url":"` + url + `"}`, steps: []step{{send: `start {"memory":{` + memory + `}}`, want: want}}}
	}
	denied := open("denied", "/x/7/frob", `"places":[{"url":"/x/7/frob"}]`, "refused")
	denied.policy = "version: 1\nrules: [{match: {action: /x/**}, verdict: deny}]"
	play(t, []scenario{
		open("a link in sight", "/bookings", "", "click"),
		open("a link in a closed menu", "/users/new", "", "open"),
		open("a link that acts", "/delete?id=2", "", "ask open"),
		open("made up", "/x/7/frob", "", "ask open"),
		open("offered before", "/x/7/frob", `"places":[{"url":"/x/7/frob"}]`, "open"),
		open("opened by the person", "/x/7/frob", `"visited":["/x/7/frob"]`, "open"),
		open("opened with approval", "/x/7/frob", `"visited":["/x/7/frob"],"places":[{"url":"/x/7/frob","asks":true}]`, "ask open"),
		open("visited, but acting", "/item.php?id=7&op=delete", `"visited":["/item.php?id=7&op=delete"]`, "ask open"),
		open("back", "back", `"previous":"/help"`, "back"),
		open("nowhere to go back to", "back", "", "invalid"),
		open("another site", "//other.test/", "", "invalid"),
		open("a script", "javascript:alert(1)", "", "invalid"),
		open("the connect page", "/a/../_webmcpd/connect", "", "refused"),
		denied,
	})
}

func TestTheBrowserIsGivenOnlyPlainPlacesWithoutSecrets(t *testing.T) {
	const menu = `<nav><a href=/tides>Tide tables</a><a href="/logout?token=Zx81kQp0Lm27Vb45Tt">Leave</a><a href="/delete?id=1">Delete</a></nav><p>Hello`
	play(t, []scenario{{
		name: "learning", html: menu, tool: "find_on_page", args: `{"query":"hello"}`,
		steps: []step{{send: `start {"isNewAddress":true}`, want: "ok", has: texts(`{"url":"/tides","name":"Tide tables"}`), lacks: texts("logout", "delete")}},
	}, {
		name: "offering", html: "<p>Hello", tool: "find_on_page", args: `{"query":"tide"}`,
		steps: []step{{
			send: `start {"memory":{"places":[{"url":"/tides","name":"Tide tables"},{"url":"/fees","name":"Fees"}]}}`, want: "ok",
			has: texts(`"elsewhere":[{"name":"Tide tables","url":"/tides"}]`),
		}},
	}})
}

func TestStepsAreCheckedBeforeAnyRuns(t *testing.T) {
	run := func(name, steps, has string) scenario {
		args := `{"steps":[{"tool":"activate_target","args":{"ref":"Bookings"}},` + steps + `]}`
		return scenario{name: name, html: bookings, tool: "run_steps", args: args, steps: []step{{send: "start", want: "invalid", has: texts("Step 2", has)}}}
	}
	play(t, []scenario{
		run("nested", `{"tool":"run_steps","args":{"steps":[]}}`, "steps of its own"),
		run("a missing argument", `{"tool":"set_field","args":{"ref":"Title"}}`, "value: is required"),
		run("arguments beside the tool", `{"tool":"activate_target","ref":"Save"}`, "write it as"),
	})
}

func TestOpeningThisPageClicksNoScriptButton(t *testing.T) {
	p := pageOf(t, `<nav><a href="">Sign out</a></nav>`)
	call := &synth.Call{Step: synth.Start, Tool: "open_page", Args: map[string]any{"url": p.URL.String()}, Memory: &synth.Memory{}}
	reply := synth.New(policyOf(t, "")).Call(p, call)
	if reply.Act == nil || reply.Act.Element != 0 || reply.Plan.Button == "Sign out" {
		t.Errorf("got %+v for the button %q", reply.Act, reply.Plan.Button)
	}
}

func TestTheLinksOfTwoRowsAreNotTakenForOne(t *testing.T) {
	for _, link := range []string{`href="JavaScript:void(0)"`, `href=" javascript:;"`, `href=" #"`, `href="?"`, `href="/boats" onclick="drop(this)"`} {
		drop := `<a ` + link + `>Drop</a>`
		for _, html := range []string{
			`<table><tr><th>Boat<th><tr><td>North Heron<td>` + drop + `<tr><td>North Tern<td>` + drop + `</table>`,
			`<ul><li>North Heron ` + drop + `<li>North Tern ` + drop + `</ul>`,
		} {
			const bySelector = `start {"run":{"task":{"name":"job"},"aim":{"selector":"a","row":"North"}}}`
			play(t, []scenario{{name: html, html: html, tool: "activate_target", args: `{"ref":"Drop"}`, steps: []step{
				{send: "start", want: "invalid", has: texts("fit several things")},
				{send: bySelector, want: "invalid", has: texts("Several rows")},
			}}})
		}
	}
}
