package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf16"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestAVisitorWithoutAnAgentSeesAndSendsNothing(t *testing.T) {
	t.Parallel()
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(front.Serve(t, front.Pages(map[string]string{"/": contactPage})).URL)
		tab.Type("[name=note]", "typed")
		tab.Tool("write_to_us")
		for _, request := range tab.Requests() {
			if strings.Contains(request.URL, "_webmcpd") && !strings.HasSuffix(request.URL, "/boot.js") {
				t.Errorf("loaded %s", request.URL)
			}
		}
		lacks(t, tab.EvalString("document.documentElement.outerHTML + JSON.stringify([sessionStorage, localStorage])"), "webmcpd")
	})
}

func TestWhatAnAgentTouchesIsShownUntilThePersonActs(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<div style="height:3000px"></div><label>Town <input name=town></label>`)
	tab.Expect("filled", "set_field", args{"ref": tab.Find("town"), "value": "Leeds"})
	contains(t, tab.ShadowText("webmcpd-marks"), "set_field")
	if !tab.Is("document.querySelector('input').getBoundingClientRect().bottom <= innerHeight") {
		t.Error("the field is out of view")
	}
	tab.Click("input")
	tab.WaitFor("!document.querySelector('webmcpd-marks')")
}

func TestAWrongArgumentIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<form method=post toolname=save><input name=first><input name=no value=A7 readonly>
		<fieldset disabled><input name=x value=1></fieldset><input name=zip maxlength=5><input type=number name=qty max=9>
		<input type=password name=pin><button>Save</button></form>`)
	for field, value := range map[string]any{"no": "B", "x": "2", "zip": "1234567", "qty": 10, "colour": "red", "submit": "Delete"} {
		result := tab.Expect("invalid", "save", args{"first": "set", "submit": "Save", field: value})
		if result.String("field") != field || result["isError"] != true {
			t.Errorf("%s: %s", field, result.JSON())
		}
	}
	tab.Expect("refused", "save", args{"first": "set", "pin": "1234"})
	tab.Expect("refused", "set_field", args{"ref": tab.Find("pin"), "value": "1234"})
	contains(t, tab.Expect("invalid", "find_on_page", args{"query": 7}).String("message"), "query")
	contains(t, tab.Expect("invalid", "read_target", args{}).String("message"), "ref")
	tab.Expect("stale", "read_target", args{"ref": "zzz99999"})
	tab.Expect("invalid", "read_target", args{"ref": "no such words"})
	if values := tab.EvalString("[...document.querySelectorAll('input')].map((input) => input.value).join()"); values != ",A7,1,,," || len(site.Writes()) > 0 {
		t.Errorf("the form holds %q after %v", values, site.Writes())
	}
}

func TestAValueThatDoesNotTakeIsAFailure(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<form method=post toolname=save><input name=a value=old><input name=b oninput="this.value=this.value.replace(/\D/g,'')">
		<button>Save</button></form>`)
	contains(t, tab.Expect("invalid", "save", args{"a": "new", "b": "12 Elm Row", "submit": "Save"}).String("field"), "b")
	contains(t, tab.EvalString("document.forms[0].a.value"), "old")
}

func TestLongContentIsPagedWholeWithinTheBudget(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for line := range 200 {
		fmt.Fprintf(&text, "Line %d says \"😀\" \\ twice\n", line)
	}
	tab, _ := open(t, "<meta charset=utf-8><label>Story <textarea>"+text.String()+"</textarea></label>")
	ref, read, second := tab.Find("story"), "", ""
	for call := (args{"ref": ref}); call != nil; {
		raw := tab.EvalString("AgentReady.executeTool('read_target', " + browser.Result(call).JSON() + ").then(JSON.stringify)")
		if size := len(utf16.Encode([]rune(raw))); size > 1500 {
			t.Fatalf("a result of %d units", size)
		}
		page := tab.Expect("ok", "read_target", call)
		if read, call = read+page.String("value"), nil; page.String("next") != "" {
			call, second = args{"ref": ref, "cursor": page.String("next")}, page.String("next")
		}
	}
	if read != text.String() {
		t.Errorf("the pages join to %q", read)
	}
	tab.Type("textarea", "more")
	tab.Expect("stale", "read_target", args{"ref": ref, "cursor": second})
}

func TestRefsAreStableAndMeanNothingOnAnotherPage(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<label>Town <input name=town></label>`)
	ref := tab.Find("town")
	tab.Eval("document.body.prepend(document.createElement('input'))", nil)
	if again := tab.Find("town"); again != ref {
		t.Errorf("the ref went from %s to %s", ref, again)
	}
	tab.Reload()
	tab.Expect("stale", "set_field", args{"ref": ref, "value": "Leeds"})
}

func TestARefFollowsItsRowAndNeverActsOnAnother(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<table><tbody></tbody></table><script>
		const row = (name) => '<tr><td>' + name + '<td><form method=post action=/delete><input type=hidden name=who value=' + name + '><button>Delete</button></form>';
		const draw = (...names) => document.querySelector('tbody').innerHTML = names.map(row).join('');
		draw('Apples', 'Pears', 'Plums')</script>`)
	apples, pears, plums := tab.Find("delete Apples"), tab.Find("delete Pears"), tab.Find("delete Plums")

	tab.Eval(`document.querySelector('td').textContent = document.querySelector('input').value = 'Figs'`, nil)
	tab.Expect("stale", "activate_target", args{"ref": apples})

	tab.Eval(`draw('Plums', 'Plums', 'Pears')`, nil)
	tab.Expect("stale", "activate_target", args{"ref": plums})
	tab.Approve("navigating", "activate_target", args{"ref": pears})
	tab.AwaitNavigation()
	if writes := site.Writes(); len(writes) != 1 || writes[0].Body != "who=Pears" {
		t.Errorf("the site received %v", writes)
	}
}

func TestSubmitFormListsButtonsThatDiffer(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<form method=post action=/doc><label>Title <input name=title></label>
		<button name=op value=save>Save</button><button name=op value=del>Delete</button></form>`)
	form := tab.Expect("ok", "get_page_context", nil).List("forms")[0].String("ref")
	tab.Expect("filled", "fill_form", args{"ref": form, "values": args{"Title": "Notes"}})
	buttons := tab.Expect("invalid", "submit_form", args{"ref": form}).List("buttons")
	saving := tab.Start("submit_form", args{"ref": buttons[0].String("ref"), "summary": "<b>Only a preview</b>"})
	contains(t, tab.Panel().Text(), "Save", "Title", "Notes", "<b>Only a preview</b>")
	tab.Navigation(tab.Panel().Approve)
	contains(t, saving.Wait().Status(), "navigating")
	if writes := site.Writes(); len(writes) != 1 || writes[0].Body != "title=Notes&op=save" {
		t.Errorf("the site received %v", writes)
	}
}

func TestTheNextPageTellsHowASubmissionEnded(t *testing.T) {
	t.Parallel()
	const form = `<!doctype html><form method=post action=/order toolname=order><input name=code><button>Order</button></form>`
	mux := http.NewServeMux()
	mux.Handle("GET /", front.Pages(map[string]string{"/": form, "/done": `<!doctype html><p role=status>Order 81 placed</p>`}))
	mux.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.FormValue("code") {
		case "good":
			http.Redirect(w, r, "/done", http.StatusSeeOther)
		case "bad":
			_, _ = fmt.Fprint(w, form+`<p class=error>Bad postcode</p>`)
		default:
			w.WriteHeader(http.StatusGatewayTimeout)
			_, _ = fmt.Fprint(w, `<!doctype html><h1>Time-out</h1>`)
		}
	})
	tab, site := openSite(t, mux)
	for code, want := range map[string][2]string{"good": {"done", "Order 81 placed"}, "bad": {"invalid", "Bad postcode"}, "slow": {"unknown", "504"}} {
		tab.Goto(site.URL)
		// A caller in the page is the one that a navigation can cut off.
		ordering := tab.StartInPage("order", args{"code": code, "submit": "Order"})
		tab.Navigation(tab.Panel().Approve)
		contains(t, ordering.Wait().Status(), "navigating")
		context := tab.Expect("ok", "get_page_context", nil)
		contains(t, context.Object("last_action").String("status"), want[0])
		contains(t, context.JSON(), want[1])
	}
	if len(site.Writes()) != 3 {
		t.Errorf("the site received %v", site.Writes())
	}

	tab.Goto(site.URL)
	repeating := tab.Start("order", args{"code": "slow", "submit": "Order"})
	contains(t, tab.Panel().Text(), "already")
	tab.Panel().Decline()
	repeating.Wait()
}

func TestAnActionThatStaysSaysWhatChanged(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<details><summary>Delivery</summary><p>Three working days</p></details>
		<form toolname=join onsubmit="event.preventDefault(); fetch('/join', {method: 'POST', body: this.who.value})
			.then(() => this.outerHTML = '<p>Welcome aboard</p>')" method=post><input name=who><button>Join</button></form>`)
	contains(t, tab.Expect("done", "activate_target", args{"ref": tab.Find("delivery")}).String("changed"), "Three working days")
	contains(t, tab.Approve("done", "join", args{"who": "me", "submit": "Join"}).String("changed"), "Welcome aboard")
	if len(site.Writes()) != 1 {
		t.Errorf("the site received %v", site.Writes())
	}
	tab.WaitUntil("the form's tool to go", func() bool { return !strings.Contains(strings.Join(tab.ToolNames(), " "), "join") })
}

func TestTheSitesOwnDialogsBecomeResults(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<form method=post><button onclick="return confirm('Sure?') && confirm('Remove 3 records?')">Purge</button></form>
		<form method=post action=/other><button onclick="alert('Name missing'); return false">Store</button></form>`)
	contains(t, tab.Approve("invalid", "activate_target", args{"ref": tab.Find("store")}).JSON(), "Name missing")
	tab.OnDialog(false)
	contains(t, tab.Approve("declined", "activate_target", args{"ref": tab.Find("purge")}).JSON(), "Remove 3 records?")
	if len(site.Writes()) != 0 || fmt.Sprint(tab.Dialogs()) != "[{confirm Remove 3 records?}]" {
		t.Fatalf("dialogs %v, writes %v", tab.Dialogs(), site.Writes())
	}
	tab.OnDialog(true)
	tab.Approve("navigating", "activate_target", args{"ref": tab.Find("purge")})
	tab.AwaitNavigation()
	tab.Click("[action] button")
	tab.WaitUntil("a person's click to show the alert", func() bool { return len(tab.Dialogs()) == 3 })
	if len(site.Writes()) != 1 {
		t.Errorf("the site received %v", site.Writes())
	}
}

func TestToolsDoNothingWhileTheProxyIsOutOfReach(t *testing.T) {
	t.Parallel()
	tab, site := openSite(t, front.Pages(map[string]string{"/": contactPage}))
	tab.Tool("write_to_us")
	for _, blocked := range []string{"*/_webmcpd/*", "*/_webmcpd/call"} {
		tab.CDP("Network.setBlockedURLs", args{"urls": []string{blocked}}, nil)
		tab.Expect("unavailable", "write_to_us", args{"note": "Hi", "submit": "Send"})
	}
	if !tab.Is("document.forms[0].note.value === ''") || len(site.Writes()) > 0 {
		t.Error("something was done")
	}
	tab.CDP("Network.setBlockedURLs", args{"urls": []string{}}, nil)
	tab.Expect("filled", "write_to_us", args{"note": "Hi"})
}
