package tasktools_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

var imageDir = flag.String("images", "", "folder in which to save the documentation's screenshots")

const drawerTag = "webmcpd-drawer"

var withConsole = front.Config(func(config *proxy.Config) { config.Console = true })

// operator does a job by hand while the console records.
type operator struct {
	*browser.Tab
	t *testing.T
}

func startRecording(t *testing.T, tab *browser.Tab) operator {
	t.Helper()
	tab.ClickInShadow(drawerTag, "Record")
	tab.WaitForShadowText(drawerTag, "Do the job")
	return operator{tab, t}
}

// leave runs an action that loads a page, and waits until that page shows that it is recording.
func (o operator) leave(action func()) {
	o.t.Helper()
	o.Navigation(action)
	o.WaitForShadowText(drawerTag, "Do the job")
}

func (o operator) follow(selector string) {
	o.t.Helper()
	o.leave(func() { o.Click(selector) })
}

// enter types into one of the drawer's fields, in place of what it holds.
func (o operator) enter(label, text string) {
	o.t.Helper()
	o.ClickInShadow(drawerTag, label)
	o.Press("Control+a")
	o.CDP("Input.insertText", args{"text": text}, nil)
}

// choose picks an option in one of the drawer's lists.
func (o operator) choose(label, value string) {
	o.t.Helper()
	o.EvalInShadow(drawerTag, `root => { const list = root.querySelector('[aria-label=`+browser.Quote(label)+`]');
		list.value = `+browser.Quote(value)+`; list.dispatchEvent(new Event('input')); }`, nil)
}

func (o operator) yaml() (text string) {
	o.t.Helper()
	o.WaitForShadowText(drawerTag, "Copy YAML")
	o.EvalInShadow(drawerTag, `root => root.querySelector('[aria-label=YAML]').textContent`, &text)
	return text
}

func (o operator) stop() string {
	o.t.Helper()
	o.ClickInShadow(drawerTag, "Stop")
	return o.yaml()
}

func (o operator) saveImage(name string) {
	if *imageDir != "" {
		o.Screenshot(filepath.Join(*imageDir, name))
	}
}

func wantSteps(t *testing.T, yaml, want string) {
	t.Helper()
	_, steps, _ := strings.Cut(yaml, "steps:")
	if strings.Join(strings.Fields(steps), " ") != strings.Join(strings.Fields(want), " ") {
		t.Errorf("recorded\n%s\nwant the steps\n%s", yaml, want)
	}
}

func TestRecordOnTheDemo(t *testing.T) {
	t.Parallel()
	site, tab := front.Serve(t, demo.New(), withConsole, front.Policy(demo.Policy)), browser.Open(t, browser.Fallback)
	tab.Viewport(1320, 800)
	tab.BeforeLoad(`AgentReadyConfig = {siteName: 'The Gadget Cupboard'}`)
	tab.Goto(site.URL + "/login")
	o := startRecording(t, tab)
	o.Fill("[name=username]", demo.User)
	o.Fill("[name=password]", demo.Password)
	o.leave(func() { o.Press("Enter") })
	o.follow("#navbar a[href='/orders']")
	o.follow("#navbar a[href='/contact']")
	token := o.EvalString(`document.querySelector('[name=token]').value`)
	o.Fill("[name=name]", "Kim")
	o.Fill("[name=email]", "kim@example.com")
	o.Click("[value=order]")
	o.Fill("[name=message]", "Where is my order?")
	o.WaitForShadowText(drawerTag, "Message")
	o.follow("[value='Send message']")
	o.stop()

	o.enter("Name of Message", "question")
	o.choose("Use of Your name", "fixed")
	o.choose("Use of Topic", "dropped")
	wantSteps(t, o.yaml(), `- open_page: {url: /contact}
		- submit_form: ref: Send message values: Your name: Kim E-mail: "{email}" Message: "{question}"`)
	if stored := o.EvalString(`JSON.stringify(sessionStorage)`); strings.Contains(stored, demo.Password) || strings.Contains(stored, token) {
		t.Errorf("a secret was recorded: %s", stored)
	}
	o.choose("Use of Your name", "required")
	o.choose("Use of Topic", "optional")
	o.enter("Value of Message", "Is the lamp in stock?")
	o.saveImage("record.png")
	o.ClickInShadow(drawerTag, "Try it")
	o.Navigation(o.Panel().Approve)
	o.WaitForShadowText(drawerTag, "Thank you for your message")
	if writes := site.ReceivedAt("/contact"); writes[len(writes)-2].Form.Get("message") != "Is the lamp in stock?" || len(site.Writes()) != 3 {
		t.Errorf("the try sent %v", site.Writes())
	}

	o.Expect("navigating", "buy_product", args{"product": "desk lamp", "quantity": 2})
	o.Navigation(o.Panel().Approve)
	wantText(t, o.Text("#content"), "Green Desk Lamp")
	wantText(t, site.Writes()[3].Body, "quantity=2")
}

const crew = `<title>Crew</title><style>.menu{position:absolute;background:#fff} [hidden]{display:none}</style>
	<table><tr><th>Name<th>Role<th>
	<tr><td>Ada Byron<td>Cook<td><button type=button onclick="edit(1)">Edit</button>
	<tr><td>Sam Ortiz<td>Mate<td><button type=button onclick="edit(2)">Edit</button></table>
	<div role=dialog aria-label=Member hidden>
		<label>Notes <textarea id=notes></textarea></label>
		<label>API key <input id=key></label>
		<button type=button id=ship role=combobox aria-label=Ship aria-haspopup=listbox aria-controls=ships onclick="ships.hidden = !ships.hidden">Heron</button>
		<button type=button id=save onclick="send()">Save</button>
	</div>
	<ul id=ships class=menu role=listbox hidden onclick="ship.textContent = event.target.textContent; this.hidden = true">
		<li role=option>Heron<li role=option id=tern>Tern<li role=option>Gull</ul>
	<script>
		const box = document.querySelector('[role=dialog]');
		let id;
		function edit(chosen) { id = chosen; notes.value = 'Joined in May.'; box.hidden = false; }
		async function send() {
			await fetch('/crew', {method: 'POST', body: new URLSearchParams({id, notes: notes.value, ship: ship.textContent})});
			box.hidden = true;
		}
	</script>`

func TestARecordingOfARowADialogAndAWidgetReplays(t *testing.T) {
	t.Parallel()
	pages := front.Pages(map[string]string{"/": crew})
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(front.Serve(t, pages, withConsole).URL)
	o := startRecording(t, tab)
	o.Click("tr:nth-child(2) button")
	o.Type("#notes", " {Paid}")
	o.Fill("#key", "k9Xv2mQ7rT4wZp8Lc3Nd")
	o.Click("#ship")
	o.Click("#tern")
	o.Click("#save")
	o.WaitFor(`box.hidden`)
	o.stop()
	o.enter("Tool name", "update member")
	yaml := o.yaml()
	wantSteps(t, yaml, `- open_page: {url: /} - activate_target: {ref: Edit, row: "{name}"}
		- set_field: {ref: Notes, value: "{notes}", append: true} - submit_form: ref: Save values: Ship: "{ship}"`)
	if stored := o.EvalString(`JSON.stringify(sessionStorage)`); strings.Contains(stored, "k9Xv2m") {
		t.Errorf("a secret was recorded: %s", stored)
	}

	site := front.Serve(t, pages, front.Policy(yaml), withMCP(t))
	pair(t, tab, site, "/").do("update_member", args{"name": "Sam", "notes": " Owes 5.", "ship": "Gull"}, "done", 1)
	wantWrites(t, site, "/crew id=2&notes=Joined+in+May.+Owes+5.&ship=Gull")
}

func TestRecordOnAPageThatReplacesBuiltIns(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, front.Pages(map[string]string{
		"/": `<!doctype html><title>Notes</title><script>function Map() {} function Set() {} var URL = '/cgi-bin/'</script>
			<form method=post action=/><label>Note <input name=note></label><button>Save</button></form>`,
	}), withConsole)
	tab := browser.Open(t, browser.Fallback)
	tab.Viewport(1320, 800)
	tab.Goto(site.URL)
	o := startRecording(t, tab)
	o.Fill("[name=note]", "Milk")
	o.follow("button")
	if yaml := o.stop(); !strings.Contains(yaml, `Note: "{note}"`) {
		t.Errorf("recorded\n%s", yaml)
	}
}
