package synthesis

import (
	"slices"
	"strings"
	"testing"
)

// settingsApp opens a dialog that has no form element, a closed tab, a side button and a footer.
const settingsApp = `<style>.veil{position:fixed;inset:0;background:#0008} .box{position:fixed;top:20px;left:20px;background:#fff} .tab-pane:not(.active){display:none}</style>
	<form method=post action=/note data-agent-name=note><input name=note><button>Post</button></form>
	<button aria-haspopup=dialog onclick="document.body.append(sheet.content.cloneNode(true))">Options</button>
	<template id=sheet><div id=veil class=veil><div class=box role=dialog aria-modal=true><div class=box-title>Device settings</div>
		<div class="tab-pane active"><div><span>Alias</span> <input id=f1></div><div><span>Slug</span> <input id=f2> <button onclick="f2.value = 'x'">Roll</button></div></div>
		<div class=tab-pane><label><input id=f3 type=checkbox> Relay</label></div>
		<div><button onclick="veil.remove()">Close</button>
		<button onclick="fetch('/api', {method: 'PUT', body: f1.value + ' ' + f3.checked}).then(() => veil.remove())">Keep</button></div>
	</div></div></template>`

func TestADialogIsFilledAndSentInOneCall(t *testing.T) {
	v := open(t, settingsApp)
	v.Expect("done", "activate_target", args{"ref": v.Find("Options")})
	tool := v.ToolLike("settings")
	holds(t, v.Tool(tool).InputSchema, `["Keep"]`)
	if slices.Contains(v.ToolNames(), "note") {
		t.Error("the form behind the dialog is offered")
	}
	pending := v.Start(tool, args{"alias": "Shed", "relay": true, "submit": "Keep"})
	panel := v.Panel()
	if text := panel.Text(); !strings.Contains(text, "Shed") {
		t.Errorf("the panel says %s", text)
	}
	panel.Approve()
	equal(t, pending.Wait().Status(), "done")
	equal(t, v.Writes()[0].Body, "Shed true")
	v.WaitUntil("the tool to go", func() bool { return !slices.Contains(v.ToolNames(), tool) })
	v.Tool("note")
}

func TestTheFirstListHasPanelsAndButtonsOutsideTheirForm(t *testing.T) {
	v := open(t, `<div role=dialog aria-label=Profile><form onsubmit="return false" data-agent-name=profile><label>Alias <input id=alias></label></form>
		<footer><button onclick="fetch('/api', {method: 'PUT', body: alias.value})">Keep</button><button>Dismiss</button></footer></div>
		<main></main><script>document.querySelector('main').innerHTML = '<label>Guest <input></label><button>Send invitation</button>'</script>`)
	holds(t, v.Tool("profile").InputSchema, `["Keep"]`)
	holds(t, v.Tool(v.ToolLike("send")).InputSchema, `"guest"`)
	v.Approve("done", "profile", args{"alias": "Ada", "submit": "Keep"})
	equal(t, v.Writes()[0].Body, "Ada")
}

func TestAPanelThatOpensBeforeAnyCallIsNamedByItsTitleBar(t *testing.T) {
	v := open(t, `<template id=tray><div>
		<div class=tray-header><div class=tray-titlebar>Edit pump</div><div><button>Cancel</button><button>Done</button></div></div>
		<div><form><label>Speed <input name=speed></label></form></div>
	</div></template>`)
	v.Eval("document.body.append(tray.content)", nil)
	equal(t, v.ToolLike("pump", "speed"), "edit_pump")
}
