package controls_test

import (
	"strings"
	"testing"
)

func (p *page) expectView(parts ...string) string {
	p.t.Helper()
	view := p.Call("get_page_context", nil).String("view")
	for _, part := range parts {
		if !strings.Contains(view, part) {
			p.t.Errorf("no %s in\n%s", part, view)
		}
	}
	return view
}

func TestASwitchOfPlainElementsIsAField(t *testing.T) {
	p := open(t, `<style>.switch{position:relative;width:40px;height:20px;border-radius:10px;background:#ccc;cursor:pointer}
		.switch div{position:absolute;left:2px;top:2px;width:16px;height:16px;background:white;transition:left .1s}
		.on div,.lit div{left:22px}</style>
		<div><div><div class=row-title>Frost alerts</div><div class=row-hint>Sent the evening before</div></div>
			<div id=frost class="switch on" onclick="this.classList.toggle('on')"><div></div></div></div>
		<div><span>Night lamp</span><div id=lamp class=switch onclick="this.classList.toggle('lit')"><div></div></div></div>
		<button class=menu-toggle style="width:40px;height:20px" title=Menu></button>`)
	p.expectView("[switch: Frost alerts = true]", "[switch: Night lamp = false]", "[button: Menu")
	for _, isOn := range []bool{false, false, true} {
		p.do("filled", "set_field", args{"ref": "Frost alerts", "value": isOn})
		p.do("filled", "set_field", args{"ref": "Night lamp", "value": !isOn})
		if p.Is(`frost.matches('.on')`) != isOn || p.Is(`lamp.matches('.lit')`) == isOn {
			t.Errorf("the switches are not %v and %v", isOn, !isOn)
		}
	}
}

func TestControlsOfAnEditorAreNamed(t *testing.T) {
	p := open(t, `<style>.menu{display:none}.open .menu{display:block;position:absolute}[data-action]{cursor:pointer}</style>
		<button><i class=material-icons>settings</i> Options</button> <button><i class=material-icons>more_vert</i></button>
		<button title=Shapes>■</button> <button data-action=removeGuest>×</button>
		<div data-action=pickColour style="width:20px;height:20px;background:#FF6B6B"></div>
		<div class=poll data-action=select onclick="log.push(event.target.localName)" style="padding:20px"><button>Oak</button><button>Ash</button></div>
		<div><div class=group-title>Fill</div><label>Colour <input></label></div>
		<div><div class=group-title>Outline</div><label>Colour <input></label></div>
		<div class=dropdown id=sortOrder onclick="this.classList.toggle('open')"><div>Newest</div>
			<div class=menu><div data-value=n>Newest</div><div data-value=o>Oldest</div></div></div>`)
	p.expectView("[button: Options]", "[button: more vert]", "[button: ■ Shapes]", "[button: × remove guest]", "[button: red #FF6B6B (pick colour)]",
		"[button: poll]", "[button: Oak]", "Colour (Fill)", "Colour (Outline)", `[combobox: sort order = "Newest"]`)
	p.do("done", "activate_target", args{"ref": p.Find("poll")})
	p.expectLog("div")
	p.expectIn(p.do("done", "activate_target", args{"ref": "sort order"}), "[option: Oldest]")
}

func TestASuggestionIsTakenFromAListAfterItsBox(t *testing.T) {
	p := open(t, `<label for=who>Keeper</label><input id=who><div id=found class=suggestions></div><input type=hidden id=whoId>
		<script>who.oninput = () => found.innerHTML = '<div>Ada Reed <span>ada@example.org</span></div><div>Ada Reedy</div>';
		found.onclick = (event) => { whoId.value = [...found.children].indexOf(event.target.closest('div')); found.innerHTML = ''; }</script>`)
	p.do("filled", "set_field", args{"ref": "Keeper", "value": "Ada Reed"})
	p.expectValue("whoId.value", "0")
	p.Eval(`found.onclick = (event) => who.outerHTML = '<p>' + event.target.textContent + ' <button>Change</button></p>'`, nil)
	p.do("filled", "set_field", args{"ref": "Keeper", "value": "Ada Reedy"})
	p.expectView("Ada Reedy [button: Change]")
}

func TestADoubleClickReachesWhatItsFirstClickSelected(t *testing.T) {
	p := open(t, `<div id=stage><div style="position:relative;cursor:pointer"><p>Caption</p></div></div>
		<script>stage.onclick = () => stage.innerHTML = '<div style="position:relative"><p>Caption</p><div style="position:absolute;inset:0"></div></div>';
		stage.ondblclick = () => log.push('edit')</script>`)
	p.use("double", "Caption")
	p.expectLog("edit")
}

func TestAnApprovalFollowsOnlyARowThatIsDrawnAgainUnchanged(t *testing.T) {
	p := open(t, `<ul id=list></ul><script>
		const draw = (...ids) => list.innerHTML = ids.map((id, at) => '<li>' + ['Heron', 'Wren'][at] + ' <button data-id=' + id + '>Delete</button>').join('');
		list.onclick = (event) => log.push(event.target.dataset.id);
		draw(1, 2)</script>`)
	call := p.Start("activate_target", args{"ref": "Delete Wren"})
	panel := p.Panel()
	p.Eval("draw(1, 2)", nil)
	panel.Approve()
	p.expectIn(call.Wait(), `"done"`)
	p.expectLog("2")

	call = p.Start("activate_target", args{"ref": "Delete Wren"})
	p.Panel()
	p.Eval("draw(1, 3)", nil)
	p.expectIn(call.Wait(), `"stale"`)
	p.expectLog("")
}

func TestAFormThatIsDrawnAgainWhileItIsFilledIsSent(t *testing.T) {
	p := open(t, `<div id=app></div><script>
		const draw = (kind) => app.innerHTML = '<div role=dialog><label>Kind <input id=kind value="' + kind + '" onchange="draw(this.value)"></label>' +
			'<label>Note <input id=note></label><button onclick="save()">Save</button><button>Cancel</button></div>';
		const save = () => fetch('/save', {method: 'POST', body: kind.value + ',' + note.value});
		draw('')</script>`)
	p.Approve("done", "submit_form", args{"ref": "Save", "values": args{"Kind": "Oak", "Note": "Dry"}})
	p.expectWrites("/save Oak,Dry")
}
