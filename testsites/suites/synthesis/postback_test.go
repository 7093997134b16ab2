package synthesis

import "testing"

const postBackPage = `<form method=post action=/Staff.aspx name=page><input type=hidden name=target>
	<div><input name=find aria-label=Find><input type=image name="ctl00$btnGo" src=go.gif></div>
	<table><tr><td>Name:<td><input name=name><span id=needed style="color:Red;visibility:hidden">A name is required.</span>
	<tr><td>Team:<td><select name=team onchange="__doPostBack('team')"><option>Sales<option>Stores</select><tr><td>Note:<td><input name=note></table>
	<a href="javascript:__doPostBack('save')">Save</a>
	<table><tr><th>Child<th>Born<th><tr><td>Tom<td>2011<td><a href="javascript:__doPostBack('edit')">Edit</a></table></form>
	<script>function __doPostBack(target) {
		const {elements} = document.page;
		if (target === 'save' && !elements.name.value) return void (needed.style.visibility = 'visible');
		elements.target.value = target;
		document.page.submit();
	}</script>`

func TestAPageThatIsOneFormIsSavedByItsLink(t *testing.T) {
	v := open(t, postBackPage)
	tool := v.only("find name note submit team")
	holds(t, v.Tool(tool).InputSchema, `["go icon","Save"]`)
	holds(t, v.Approve("invalid", tool, args{"submit": "Save"}), "A name is required.")
	equal(t, v.send(tool, args{"name": "Ann", "submit": "Save"}), "/Staff.aspx target=save&find=&name=Ann&team=Sales&note=")
}

func TestAPostBackIsPutDownToTheFieldWithTheHandler(t *testing.T) {
	v := open(t, postBackPage)
	v.Approve("navigating", v.only("find name note submit team"), args{"team": "Stores", "note": "Moved"})
	v.AwaitNavigation()
	equal(t, v.Expect("ok", "get_page_context", nil).Object("last_action").String("target"), "Team")
}

func TestAScriptLinkNamedForSendingIsTheFormsButton(t *testing.T) {
	v := open(t, `<form name=f method=post action=/save.asp><table><tr><td>PLZ / Ort<td><input name=f3> <input name=f4></table>
		<input type=button value=Drucken onclick="void 0"> <a href="javascript:hilfe()">Hilfe</a> <a href="javascript:pruefen()">Absenden</a></form>
		<script>function pruefen() { document.f.submit() }</script>`)
	tool := v.only("ort plz submit")
	holds(t, v.Tool(tool).InputSchema, `["Absenden"]`)
	equal(t, v.send(tool, args{"plz": "50667", "ort": "Bonn", "submit": "Absenden"}), "/save.asp f3=50667&f4=Bonn")
}

func TestALinkWhoseScriptNamesTheFormIsItsButton(t *testing.T) {
	v := open(t, `<form id=claim method=post action=/claims><p>Amount <font color=red>(required field)</font> <input name=amount></p>
		<a href=# onclick="command(document.getElementById('claim')); return false">File claim</a>
		<a href=# onclick="document.getElementById('claim').reset(); return false">Start again</a></form>
		<script>const command = (form) => form.submit()</script>`)
	tool := v.only("amount submit")
	holds(t, v.Tool(tool).InputSchema, `["File claim"]`)
	holds(t, v.Expect("ok", "get_page_context", nil), `"messages":[]`)
	equal(t, v.send(tool, args{"amount": "12", "submit": "File claim"}), "/claims amount=12")
}
