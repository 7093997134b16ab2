package controls_test

import (
	"testing"
)

func TestKeysHaveTheirDefaultActions(t *testing.T) {
	p := open(t, `<label>Town <input id=town value=Bat maxlength=6></label> <input disabled> <label>Size <select id=size><option>S<option>M<option>L</select></label>
		<label>Volume <input id=volume type=range value=5 max=10></label> <label><input id=gift type=checkbox> Gift</label>
		<button type=button onclick="ask.showModal()">Preview</button> <dialog id=ask><button>Fine</button></dialog>
		<div id=terms style="height:50px;overflow:auto"><p>Conditions apply</p><div style="height:900px"></div></div>
		<script>addEventListener('keydown', (e) => e.ctrlKey && e.key === 'k' && log.push(e.code, e.keyCode, e.which))</script>`)
	p.pressIn("Town", "'hurst'")
	p.press("ArrowLeft*2")
	p.expectIn(p.press("Backspace"), `"value":"Batur"`)
	p.expectIn(p.press("Tab"), `"name":"Size"`)
	p.press("ArrowDown")
	p.pressIn("Volume", "ArrowRight*2")
	p.press("Tab")
	p.do("filled", "press_key", args{"key": "Space"})
	p.expectValue("[town.value, size.value, volume.value, gift.checked]", "Batur,M,7,true")
	p.pressIn("Preview", "Enter")
	p.expectValue("ask.open", "true")
	p.press("Escape")
	p.expectValue("ask.open", "false")
	p.pressIn("Conditions apply", "End")
	p.expectValue("terms.scrollTop > 800", "true")
	p.press("Control+K")
	p.expectLog("KeyK 75 75")
}

func TestEnterGoesThroughThePagesHandlers(t *testing.T) {
	p := open(t, `<form><input id=box type=search placeholder="Search fruit" onkeydown="if (event.key === 'Enter') { log.push('filter'); return false }"></form>
		<form method=post action=/notes><label>Tags <input name=tags onkeydown="if (event.key === 'Enter') { log.push('chip'); return false }"></label>
		<label>Title <input name=title></label><button name=do value=save>Save</button></form>`)
	p.Expect("done", p.ToolLike("search"), args{p.onlyParameter(p.ToolLike("search")): "pe"})
	p.pressIn("Tags", "Enter")
	p.expectLog("filter chip")
	p.pressIn("Title", "'Milk'")
	p.Decline("press_key", args{"key": "Enter", "ref": p.Find("Title")})
	p.expectWrites()
	p.do("navigating", "press_key", args{"key": "Enter", "ref": p.Find("Title")})
	p.expectWrites("/notes tags=&title=Milk&do=save")
}

func (p *page) onlyParameter(tool string) string {
	for name := range p.Tool(tool).InputSchema.Object("properties") {
		return name
	}
	return ""
}

func TestAShortcutThatWritesIsAskedAbout(t *testing.T) {
	p := open(t, `<label>Reply <textarea onkeydown="if (event.ctrlKey && event.key === 'Enter') fetch('/reply', {method: 'POST', body: this.value})">Yes</textarea></label>`)
	p.Decline("press_key", args{"key": "Control+Enter", "ref": p.Find("Reply")})
	p.expectWrites()
}

func TestTypingNeverReachesASecretField(t *testing.T) {
	p := open(t, `<label>Name <input id=name1 oninput="secret.focus()"></label> <label>Password <input id=secret type=password></label>`)
	p.pressIn("Name", "'abc'")
	p.Expect("refused", "press_key", args{"key": "x"})
	p.expectValue("[name1.value, secret.value]", "a,")
}

func TestKeysForASlidersTrackReachItsHandle(t *testing.T) {
	p := open(t, `<script src=/npm/jquery/dist/jquery.js></script><script src=/npm/jquery-ui-dist/jquery-ui.js></script>
		<style>.ui-slider { position: relative; width: 200px; height: 12px } .ui-slider-handle { position: absolute; width: 12px; height: 12px }</style>
		<div id=volume title=Volume></div><p>Next</p><div id=hours title=Hours></div>
		<script>$('#volume').slider({value: 5}); $('#hours').slider({values: [10, 20]})</script>`)
	p.pressIn("Volume", "ArrowRight*3")
	p.expectValue("$('#volume').slider('value')", "8")
	p.pressIn("Hours", "ArrowLeft")
	p.press("Tab")
	p.pressIn("Hours", "ArrowRight")
	p.expectValue("$('#hours').slider('values')", "9,21")
}
