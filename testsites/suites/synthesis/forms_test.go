package synthesis

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/front"
)

func TestFieldNamesMayHideTheFormsProperties(t *testing.T) {
	v := open(t, `<form action=/save method=post><input type=hidden name=action value=edit><input name=method><input name=id><input name=elements>
		<input name=matches><input type=hidden name=localName><input type=hidden name=nodeType><input type=hidden name=shadowRoot><input type=hidden name=firstChild>
		<input type=submit name=submit value=Go></form>`)
	equal(t, v.send(v.only("elements id matches method submit"), args{"method": "a", "id": "b", "elements": "c", "matches": "d", "submit": "Go"}),
		"/save action=edit&method=a&id=b&elements=c&matches=d&localName=&nodeType=&shadowRoot=&firstChild=&submit=Go")
}

func TestDecoysAreLeftOutAndSentEmpty(t *testing.T) {
	v := open(t, `<style>.a{position:absolute;left:-9000px} .c{height:0;overflow:hidden} .d{opacity:0;position:absolute}</style>
		<form method=post action=/join><div class=a><input name=email tabindex=-1></div><input name=url style="display:none">
		<div class=c><input name=fax></div><input name=site class=d><input name=tel style="width:0;height:0;border:0;padding:0">
		<label>Email <input name=e7></label><button>Join</button></form>`)
	tool := v.own()[0]
	if properties := tool.InputSchema.Object("properties"); len(properties) != 2 {
		t.Fatalf("got %s", properties.JSON())
	}
	form := v.Call("get_page_context", nil).List("forms")[0].String("ref")
	v.Expect("invalid", "fill_form", args{"ref": form, "values": args{"fax": "1"}})
	v.Expect("filled", "fill_form", args{"ref": form, "values": args{"e7": "a@b.test"}})
	equal(t, v.send(tool.Name, args{"submit": "Join"}), "/join email=&url=&fax=&site=&tel=&e7=a%40b.test")
}

func TestEachButtonSendsWhatItsClickWould(t *testing.T) {
	v := open(t, `<form id=f action=/doc onsubmit="this.sig.value='ok'"><input type=hidden name=sig><input type=hidden name=pub value=0>
		<input type=checkbox name=pub value=1><button name=op value=view>View</button>
		<button name=op value=del formmethod=post formaction=/del>Delete</button></form><label>Why <input name=why form=f></label>`)
	tool := v.only("pub submit why")
	holds(t, v.Expect("invalid", "submit_form", args{"ref": v.Find("why")}), "View", "Delete")
	equal(t, v.send(tool, args{"pub": true, "why": "old", "submit": "Delete"}), "/del sig=ok&pub=0&pub=1&op=del&why=old")
}

func TestEveryKindOfControlReachesTheServer(t *testing.T) {
	v := open(t, `<table><form method=post action=/all><tr><td>Day<td><input type=date name=day><tr><td>Level<td><input type=range name=level>
		<tr><td>Size<td><input type=radio name=size value=0>Small <input type=radio name=size value=1>Large
		<tr><td>Extras<td><input type=checkbox name="extras[]" value=a checked>Ash <input type=checkbox name="extras[]" value=e>Elm
		<tr><td>Tags<td><select name=tags multiple><option value=1>Red<option value=2>Blue</select>
		<tr><td><td><input type=image alt=Order width=40 height=20></tr></form></table>`)
	sent := v.send(v.only("day extras level size submit tags"),
		args{"day": "2024-02-29", "level": 7, "size": "Large", "extras": []string{"Elm"}, "tags": []string{"Red", "2"}, "submit": "Order"})
	if !strings.HasPrefix(sent, "/all day=2024-02-29&level=7&size=1&extras%5B%5D=e&tags=1&tags=2&x=") {
		t.Errorf("got %s", sent)
	}
}

func TestAWebFormsPageIsFilledByItsLabels(t *testing.T) {
	v := open(t, `<form method=post action=/Default.aspx id=aspnetForm><input type=hidden name=__VIEWSTATE value=dDwtMTA4MTY2NjQ2Ozs>
		<table><tr><td><span id=ctl00_Main_lblCity>Ort:</span><td><input name="ctl00$Main$txtCity"><span style="color:red;visibility:hidden">Pflichtfeld</span>
		</table><input type=submit name="ctl00$Main$btnSave" value=Speichern></form>`)
	equal(t, v.send(v.only("city submit"), args{"city": "Köln", "submit": "Speichern"}),
		"/Default.aspx __VIEWSTATE=dDwtMTA4MTY2NjQ2Ozs&ctl00%24Main%24txtCity=K%C3%B6ln&ctl00%24Main%24btnSave=Speichern")
}

func TestFormsAreSentInThePagesCharset(t *testing.T) {
	v := openSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=windows-1252")
		io.WriteString(w, "<!doctype html><form method=post><label>Pr\xe9nom <input name=name></label><button>Save</button></form>")
	}))
	tool := v.only("name submit")
	holds(t, v.Tool(tool).InputSchema, "Prénom")
	holds(t, v.Expect("invalid", tool, args{"name": "Ж", "submit": "Save"}), "cannot represent")
	equal(t, v.send(tool, args{"name": "é", "submit": "Save"}), "/ name=%E9")
}

func TestFieldsInAClosedTabAreKept(t *testing.T) {
	v := open(t, `<style>.tab-pane:not(.active){display:none} .box input{opacity:0;position:absolute}</style><form method=post action=/prefs>
		<div class="tab-pane active"><label>Name <input name=name></label></div>
		<div class=tab-pane><label>Time zone <select name=zone><option>UTC<option>Europe/Berlin</select></label>
		<p class=box><input type=checkbox id=c name=digest><label for=c>Weekly digest</label></div><button>Save</button></form>`)
	v.Expect("filled", "set_field", args{"ref": v.Find("timezone"), "value": "Berlin"})
	equal(t, v.send(v.only("digest name submit zone"), args{"digest": true, "submit": "Save"}), "/prefs name=&zone=Europe%2FBerlin&digest=on")
}

func TestLongTextIsReadExactlyAndChangedInPart(t *testing.T) {
	text := strings.Repeat("A  line, with\ttabs.\n\n", 200) + "Run nightly."
	v := open(t, `<form method=post action=/edit><textarea name=text aria-label=Text>`+text+`</textarea><button>Save</button></form>`)
	ref, read := v.Find("text"), ""
	for input := (args{"ref": ref}); input["cursor"] != ""; {
		part := v.Expect("ok", "read_target", input)
		read, input["cursor"] = read+part.String("value"), part.String("next")
	}
	equal(t, read, text)
	v.Expect("filled", "set_field", args{"ref": ref, "replace": "nightly", "value": "hourly"})
	v.send(v.only("edit submit text"), args{"edit": args{"field": "text", "append": true, "value": "\nEnd"}, "submit": "Save"})
	equal(t, strings.ReplaceAll(v.Writes()[0].Form.Get("text"), "\r\n", "\n"), strings.Replace(text, "nightly", "hourly", 1)+"\nEnd")
}

func TestTextWithASecretCannotBeSavedBackAsShown(t *testing.T) {
	v := open(t, `<form method=post action=/edit><textarea name=text aria-label=Text>Card 4242 4242 4242 4242, old note</textarea><button>Save</button></form>`)
	ref := v.Find("text")
	v.Expect("invalid", "set_field", args{"ref": ref, "value": v.Expect("ok", "read_target", args{"ref": ref}).String("value")})
	v.Expect("filled", "set_field", args{"ref": ref, "replace": "old note", "value": "new note"})
	v.send("submit_form", args{"ref": ref})
	equal(t, v.Writes()[0].Form.Get("text"), "Card 4242 4242 4242 4242, new note")
}

const markedUp = `<script>AgentReadyConfig = {maxResults: 2}</script><p data-agent-hide>Staff note: owl</p><p>owl one<p>owl two<p>owl three
	<form method=post action=/a data-agent-name=book_table data-agent-description="Book a table." data-agent-submit=auto>
		<input name=guests><input name=code data-agent-hide><button>Book</button></form>
	<form method=post action=/b data-agent-tool=sign_lease data-agent-submit=never><input name=name><button>Sign</button></form>`

func TestAgentReadyMarkupNamesHidesAndRestrains(t *testing.T) {
	v := open(t, markedUp)
	if tool := v.Tool("book_table"); !strings.Contains(tool.Description, `"Book a table."`) || tool.InputSchema.Object("properties")["code"] != nil {
		t.Errorf("got %+v", tool)
	}
	if found := v.Call("find_on_page", args{"query": "owl"}); len(found.List("results")) != 2 || strings.Contains(found.JSON(), "Staff") {
		t.Errorf("got %s", found.JSON())
	}
	v.Expect("prepared", "sign_lease", args{"name": "Ada", "submit": "Sign"})
	equal(t, v.send("book_table", args{"guests": "2", "submit": "Book"}), "/a guests=2&code=")
}

func TestMarkupSubmitsUnaskedOnlyIfTheOperatorTrustsIt(t *testing.T) {
	v := open(t, markedUp, front.Policy("version: 1\ntrust_markup: true"))
	equal(t, v.Tool("book_table").Description, "Book a table.")
	v.Expect("navigating", "book_table", args{"guests": "2", "submit": "Book"})
	v.AwaitNavigation()
	equal(t, v.Writes()[0].Body, "guests=2&code=")
}

func TestADeclarativeFormBecomesAGatedToolWithoutItsPassword(t *testing.T) {
	v := open(t, `<form method=post action=/save toolname=update_profile tooldescription="Update it" toolautosubmit>
		<input name=city toolparamdescription="Where you live"><input type=password name=pin value=secret-pin><button>Save</button></form>`)
	equal(t, v.only("city submit"), "update_profile")
	holds(t, v.Tool("update_profile").InputSchema, "Where you live")
	equal(t, v.send("update_profile", args{"city": "Oslo", "submit": "Save"}), "/save city=Oslo&pin=secret-pin")
}
