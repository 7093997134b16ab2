package synth_test

import (
	"strings"
	"testing"
)

func TestWordsThatAreNotQuiteAName(t *testing.T) {
	const (
		crew = `<table><tr><th>Name<th>Post<tr onclick=go()><td>Byron, Ada<td>Mate<tr onclick=go()><td>Holm, Ivar<td>Cook<tr onclick=go()><td>Holm, Siri<td>Cook</table>`
		list = `<ul><li>Byron, Ada <button id=ada>×</button><li>Holm, Ivar <button>×</button></ul>`
		tags = `<ul><li>Night Watch <span>2</span> <button aria-label=Edit>tag</button><li>Galley <span>1</span> <button>Edit</button></ul>
			<ul><li>Ada Byron, Night Watch <button>Edit</button><li>Ivar Holm, Night Watch, Galley <button>Edit</button></ul>`
		panels = `<div><div>Hull</div><div><label>Colour <input name=hull></label></div><div><label>Coats <input type=number></label></div></div>
			<section><div>Sail</div><label>Colour <input name=sail></label></section>`
	)
	var all []scenario
	add := func(html, tool, args, want string, has ...string) {
		all = append(all, scenario{name: args + html[:min(len(html), 40)], html: html, tool: tool, args: args, steps: []step{{send: "start", want: want, has: has}}})
	}
	click := func(html, words, want string, has ...string) {
		add(html, "activate_target", `{"ref":"`+words+`"}`, want, has...)
	}
	for _, words := range []string{"Byron", "Byron, Ada", "Ada Byron", "Ada"} {
		click(crew, words, "click", "Byron, Ada")
	}
	click(crew, "Holm", "invalid")
	click(crew, "Cook", "invalid", "several things")
	click(crew, "Ada Holm", "invalid")
	click(crew, "Byron Mate", "invalid")
	click(`<table><tr><th>Name<th>Count<tr onclick=go()><td>Order 17<td>12<tr onclick=go()><td>Order 18<td>3</table>`, "Order 12", "invalid")
	add(`<label><input type=checkbox> Mute alerts</label>`, "set_field", `{"ref":"alerts","value":true}`, "invalid")
	add(`<label><input type=checkbox> Alerts disabled</label>`, "set_field", `{"ref":"Alerts","value":true}`, "invalid")
	click(`<button><span class=material-icons>add</span> New boat</button>`, "add New boat", "click")
	click(`<button>Boats <mat-icon>expand_more</mat-icon></button>`, "Boats expand_more", "click")
	click(`<button data-action=remove-member>×</button>`, "× close", "ask click")
	add(`<div><div><div>Fog horn</div><div class=description>Sounds at dusk</div></div><input type=checkbox></div>`,
		"set_field", `{"ref":"Fog horn Sounds at dusk","value":true}`, "fill")
	click(list, "Remove Ada Byron", "click", "Byron, Ada")
	click(list, "Remove", "invalid")
	click(strings.ReplaceAll(list, "×", "Close"), "Remove Ada Byron", "invalid")
	click(`<div><div>Heron</div><div>Tern <button>Drop</button></div></div>`, "Drop Heron", "invalid")
	click(`<ul><li>Heron<li>Tern <button>Drop</button></ul>`, "Drop Heron", "invalid")
	click(`<div onclick=go()>Night Watch<br>4 sailors<br>1 cook<br>Led by Ada Byron</div>`, "Night Watch", "click")
	click(tags, "Edit Night Watch", "click")
	click(tags, "Edit Galley", "invalid", "several things")
	for name, words := range map[string]string{"+ Add Winter Berth": "Add Berth", "Edit berth": "Edit", "12 Tide Tables": "Tide Tables"} {
		click("<button>"+name+"</button>", words, "click", `"matched":"`+name)
	}
	for name, words := range map[string]string{
		"Delete all": "Delete", "Do not publish": "Publish", "Delete all boats": "Delete boats", "Cancel booking": "Cancel", "Save as draft": "Save",
		"Delete boat photos": "Delete boat", "Save and send note": "Save note", "Scuttle Heron": "Heron", "Version 2.1": "Version 2", "Sign out": "Sign",
		"Boot nicht verkaufen": "Boot verkaufen", "Move Heron to Tern": "Move Tern to Heron", "Delete parent folder": "Delete folder",
	} {
		click("<button>"+name+"</button>", words, "invalid")
	}
	click("<button>Add Winter Berth</button><button>Add all to Berth</button>", "Add Berth", "invalid")
	click(`<div><div><div>Fog horn</div><div>Sounds at dusk</div></div><div class=toggle onclick=go() title=horn></div></div>`, "Fog horn", "click", `"button":"horn"`)
	add(`<input name=q placeholder="Search boats by name or flag">`, "set_field", `{"ref":"Search","value":"x"}`, "fill")
	add(`<label><input type=checkbox> Do not allow replies</label>`, "set_field", `{"ref":"allow replies","value":true}`, "invalid")
	add(`<label>Dues not paid <input></label>`, "set_field", `{"ref":"Dues","value":"1"}`, "invalid")
	click(`<div><div>Charts</div><div class=tree-toggle onclick=go()></div></div>`, "Charts", "click", `"button":"Charts"`)
	add(panels, "set_field", `{"ref":"Sail Colour","value":"red"}`, "fill", `"fields":["sail"]`)
	add(panels, "set_field", `{"ref":"Hull","value":"red"}`, "fill", `"fields":["hull"]`)
	add(panels, "set_field", `{"ref":"Hull","value":"2"}`, "invalid")
	add(`<h2>Moored (1)</h2><p>Heron <button>Mark moored</button>`, "read_target", `{"ref":"Moored"}`, "ok", "Heron")
	add(`<div><div class=section-header><div><h2>Fleet</h2><p>All the boats that pay harbour dues</div><button>Add a boat</button></div><p>Heron</div><h2>Crew</h2>`,
		"read_target", `{"ref":"Fleet"}`, "ok", `Heron"`)
	add(`<div><h2>Dues</h2><p>Paid yearly</p><div><label>Year <input></label><label>Boat <input></label><button>Save</button></div><p>Heron owes 12</div>`,
		"read_target", `{"ref":"Dues"}`, "ok", "Heron owes")
	for _, html := range []string{
		`<div><h3>Heron</h3><p>Locked</p><h3>Tern</h3><p><button>Drop</button></div>`,
		`<dl><dt>Heron<dd>Locked<dt>Tern<dd><button>Drop</button></dl>`,
		`<div><span class=boat>Heron</span><span>Locked</span><span class=boat>Tern</span><button>Drop</button></div>`,
	} {
		click(html, "Drop Heron", "invalid")
	}
	click(`<div><h3>Heron</h3><p><button>Drop</button><h3>Tern</h3><p><button>Drop</button></div>`, "Drop Heron", "click")
	click(`<table><tr><th>From<th>To<th><tr><td>Oslo<td>Bergen<td><button>Drop</button><tr><td>Oslo<td>Molde<td><button>Drop</button></table>`, "Drop Bergen Oslo", "invalid")
	click(`<table><tr><th>Mail<th>Post<tr onclick=go()><td>ada.holm@x.test<td>Mate<tr onclick=go()><td>ivar@x.test<td>Cook</table>`, "ada@x.test", "invalid")
	click(`<table><tr><th>Name<th>Skipper<tr><td>Ada Byron<td><input type=checkbox role=switch><tr><td>Ivar Holm<td><input type=checkbox role=switch></table>`,
		"Ada Byron", "click", `"isOnText":true`)
	click(`<div><h2>Privacy</h2><p>Who can see you</p><label><input type=checkbox role=switch> Show my berth</label></div>`, "Privacy", "invalid")
	add(`<div><div>Newsletter</div><label><input type=checkbox> Do not send me any</label></div>`, "set_field", `{"ref":"Newsletter","value":true}`, "invalid")
	add(`<label>Price net <input type=number></label><label>Price note <input></label>`, "set_field", `{"ref":"Price","value":"12,50"}`, "invalid")
	click(`<nav><a href=/a>Boats</a><a href=/b>Crew</a><a href=/s/x><i class=material-icons>archive</i> Ada</a></nav>`, "Ada", "ask click", "archive Ada")
	play(t, all)
}

func TestATokenInMarkupDoesNotBecomeAName(t *testing.T) {
	const token = "3f2a9c1e77b44d0a"
	for _, control := range []string{`<div contenteditable role=textbox data-session-id=` + token + `></div>`, `<button type=button data-testid=` + token + `></button>`} {
		html := `<form method=post><input type=hidden name=session_id value=` + token + `>` + control + `<button>Save</button></form>`
		play(t, []scenario{{name: control, html: html, tool: "get_page_context", steps: []step{{send: "start", want: "ok", lacks: texts("3 f 2", "3f2")}}}})
	}
}

func TestLooseWordsWaitForThePageAndAreNotForTasks(t *testing.T) {
	play(t, []scenario{{name: "berth", html: "<button>Add Winter Berth</button>", tool: "activate_target", args: `{"ref":"Add Berth"}`, steps: []step{
		{send: `start {"reader":{"mayWait":true}}`, has: texts(`"again":"change"`)},
		{send: `start {"run":{"task":{"name":"job"}}}`, want: "invalid"},
	}}})
}

func TestAClickOnPlainTextMustDoSomething(t *testing.T) {
	const html = `<ul><li><p id=cooks>Cooks</p><button>Add</button><li><p>Mates</p><button>Add</button></ul>`
	click := func(ref, after, want string, has ...string) scenario {
		return scenario{name: ref + want, html: html, tool: "activate_target", args: `{"ref":"` + ref + `"}`, steps: []step{
			{send: "start", want: "click"}, {send: "report", html: html + after, want: want, has: has},
		}}
	}
	play(t, []scenario{click("Cooks", "", "invalid", "plain text", `"name":"Add"`), click("Cooks", "<p>Ivar", "done"), click("@cooks", "", "done")})
}
