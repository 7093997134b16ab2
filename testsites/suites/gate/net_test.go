package gate_test

import (
	"testing"

	"webmcpd/testsites/harness/front"
)

// A control with no sign of acting is clicked unasked. What it then sends must be held.
func TestAWriteThatAHarmlessControlStartsIsHeld(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"fetch":           `fetch('/write', {method: 'POST', body: 'a=1'})`,
		"saved fetch":     `saved(new Request('/write', {method: 'PUT', body: 'a=1'}))`,
		"XHR":             `const x = new XMLHttpRequest(), body = new URLSearchParams('a=1'); x.open('POST', '/write'); x.send(body); body.set('a', 2)`,
		"beacon":          `navigator.sendBeacon('/write', 'a=1')`,
		"submit()":        `form.submit()`,
		"requestSubmit()": `form.requestSubmit()`,
		"stopped event":   `form.onsubmit = (event) => event.stopPropagation(); form.target = 'side'; form.requestSubmit()`,
		"saved submit()":  `form.target = 'side'; form.savedSubmit()`,
		"saved beacon":    `beacon('/write', 'a=1')`,
		"after a read":    `fetch('/other').then(() => fetch('/write', {method: 'POST', body: 'a=1'}))`,
		"soon":            `setTimeout(() => fetch('/write', {method: 'POST', body: 'a=1'}), 200)`,
		"after a frame":   `requestAnimationFrame(() => fetch('/write', {method: 'POST', body: 'a=1'}))`,
		"in a new frame":  `document.documentElement.appendChild(document.createElement('iframe')).contentWindow.fetch('/write', {method: 'POST', body: 'a=1'})`,
		"in a worker":     `(window.worker ??= new Worker(URL.createObjectURL(new Blob(['onmessage = ({data}) => fetch(origin + "/write", {method: "POST", body: data})'])))).postMessage('a=1')`,
		"in a frame":      `frames.side.fetch('/write', {method: 'POST', body: 'a=1'})`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, `<button>Details</button><iframe name=side></iframe>
				<form id=form method=post action=/write hidden><input type=hidden name=a value=1></form>
				<script>const saved = fetch, beacon = navigator.sendBeacon.bind(navigator); form.savedSubmit = form.submit;
				document.querySelector('button').addEventListener('click', () => {`+script+`})</script>`)
			click := args{"ref": tab.Find("details")}
			tab.Decline("activate_target", click)
			expectWrites(t, tab, site, "")
			result, asked := tab.CallApproving("activate_target", click)
			if !asked || result["isError"] != nil {
				t.Fatalf("asked=%v, %s", asked, result.JSON())
			}
			if result.Status() == "navigating" {
				tab.AwaitNavigation()
			}
			expectWrites(t, tab, site, "/write a=1")
		})
	}
}

func TestAnActingGetAndALateWriteAreHeldToo(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<button role=tab id=a>First</button><button role=tab id=b>Second</button><button role=tab id=c>Third</button>
		<button role=tab id=d>Fourth</button><script>
		a.addEventListener('click', () => fetch('/items/delete?id=7'));
		b.addEventListener('click', () => location.assign('/logout'));
		c.addEventListener('click', () => { const x = new XMLHttpRequest(); x.open('POST', '/write', false); x.send('a=1') });
		d.addEventListener('click', () => setTimeout(() => fetch('/write', {method: 'POST', body: 'late'}), 1500));
		</script>`)
	tab.Decline("activate_target", args{"ref": tab.Find("first")})
	tab.Decline("activate_target", args{"ref": tab.Find("second")})
	tab.Decline("activate_target", args{"ref": tab.Find("third")})
	tab.Call("activate_target", args{"ref": tab.Find("fourth")})
	panel := tab.Panel()
	if len(site.ReceivedAt("/items/delete"))+len(site.ReceivedAt("/logout"))+len(site.Writes()) > 0 {
		t.Fatalf("the site received %v", site.Received())
	}
	panel.Approve()
	expectWrites(t, tab, site, "/write late")
}

const autosavePage = `<form method=post action=/publish toolname=draft onsubmit="return false"><label>Title <input name=title value=Old></label>
	<label>Tags <input name=tags></label><button>Publish</button></form><script>
	const post = (path, body) => void fetch(path, {method: 'POST', body}).catch(() => window.failed = true);
	const autosave = () => post('/autosave', JSON.stringify({text: '<p>' + document.forms[0].title.value + '</p>'}));
	</script>`

func TestAnAutosaveOfAnAgentsValueWaitsForThePerson(t *testing.T) {
	t.Parallel()
	const saved = `/autosave {"text":"<p>Zoë's new title</p>"}`
	for _, ending := range []string{"approves", "takes over", "declines"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, autosavePage)
			tab.Expect("filled", "draft", args{"title": "Zoë's new title"})
			tab.Eval("autosave()", nil)
			expectWrites(t, tab, site, "")
			if tab.HasPanel() {
				t.Fatal("the person was asked about an autosave")
			}
			switch ending {
			case "approves":
				tab.Approve("done", "draft", args{"submit": "Publish"})
				expectWrites(t, tab, site, saved)
			case "takes over":
				tab.Click("[name=tags]")
				expectWrites(t, tab, site, saved)
			case "declines":
				tab.Decline("draft", args{"submit": "Publish"})
				tab.WaitFor("window.failed")
				tab.Eval("autosave()", nil)
				expectWrites(t, tab, site, "")
			}
		})
	}
}

func TestOtherBackgroundTrafficGoesOn(t *testing.T) {
	t.Parallel()
	tab, site := open(t, autosavePage)
	tab.Expect("filled", "draft", args{"title": "Something new"})
	tab.Eval("post('/heartbeat', 'tick=1')", nil)
	expectWrites(t, tab, site, "/heartbeat tick=1")

	tab, site = open(t, `<button role=tab id=a>Details</button><script>a.addEventListener('click', () => fetch('/ajax', {method: 'POST', body: 'action=ping'}))</script>`,
		front.Policy("background:\n  - {action: /ajax, params: {action: ping}}"))
	tab.Expect("done", "activate_target", args{"ref": tab.Find("details")})
	expectWrites(t, tab, site, "/ajax action=ping")
}

func TestAFailedScriptedWriteIsNotCalledDone(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<button onclick="fetch('http://unreachable.invalid/', {method: 'POST'}).catch(() => {})">Transfer</button>`)
	tab.Approve("unknown", "activate_target", args{"ref": tab.Find("transfer")})
}
