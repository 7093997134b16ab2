package policies_test

import (
	"os"
	"path/filepath"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const noticesTag = "webmcpd-notices"

var simulate = front.Config(func(c *proxy.Config) { c.Simulate = true })

func simulated(t *testing.T) visit {
	t.Helper()
	const order = `<form id=order method=post action=/order data-agent-name=order enctype=multipart/form-data>
<input type=hidden name=csrf_token value=9f8e7d6c5b4a39281706f5e4d3c2b1a0><label>Item <input name=item></label>
<input type=file name=drawing><button>Order</button></form>`
	return open(t, pages(map[string]string{
		"/": order + `<a id=drop href="/item.php?action=delete&id=3">Bin</a> <a href="/vote.php?id=3">Applaud</a>
<button id=like onclick="fetch('/like', {method: 'POST', body: 'id=3'}).then((r) => r.json()).then((r) => self.answer = r)">Like</button>
<form method=post action=/find data-agent-name=find><label>Words <input name=words></label><button>Find</button></form>`,
		"/applet": order,
		"/in": `<form id=in method=post action=/login data-agent-name=enter><input name=f1 value=sam><input type=password name=f2><button>Enter</button></form>
<form id=new method=post action=/register><input name=f1 value=sam><input type=password name=f2><button>Register</button></form>`,
	}), `
exclude: /applet
rules: [{match: {action: /vote.php}, verdict: allow}]
simulate: {pass: [{action: /find, method: POST}]}`, simulate)
}

func TestAnAgentsActionsAreSimulated(t *testing.T) {
	v := simulated(t)
	v.WaitForShadowText(noticesTag, "Simulation")
	pending := v.Start("order", args{"item": "Hat", "submit": "Order"})
	wantText(t, v.Panel().Text(), "Simulation: nothing will be sent")
	wantNone(t, v.Panel().Text(), "This sends")
	v.shoot("panel")
	v.Panel().Approve()
	result := pending.Wait().JSON()
	wantText(t, result, `"simulated"`)
	wantText(t, result, "POST /order", "Hat")
	wantNone(t, result, "9f8e7d")
	wantText(t, v.Approve("simulated", "activate_target", v.ref("Bin")).JSON(), "GET /item.php")
	wantText(t, v.Approve("simulated", "activate_target", v.ref("Like")).JSON(), "POST /like")
	v.Expect("simulated", "activate_target", v.ref("Applaud"))
	v.Approve("navigating", "find", args{"words": "hat", "submit": "Find"})
	v.AwaitNavigation()
	v.open("/in")
	v.Fill("#in [name=f2]", "hunter22")
	v.Approve("navigating", "enter", args{"submit": "Enter"})
	v.AwaitNavigation()
	v.wantWrites("/find words=hat", "/login f1=sam&f2=hunter22")
	v.wantUnvisited("/item.php")
	v.wantUnvisited("/vote.php")
}

func TestAScriptsToolIsSimulated(t *testing.T) {
	v := visit{browser.Open(t, browser.Fallback), t, front.Serve(t, pages(map[string]string{"/": "Hats"}), withScript(t, ownScript), simulate)}
	v.open("/")
	v.Approve("simulated", "order_hats", args{"n": 2})
	v.wantWrites()
}

func TestAPersonsActionsAreSimulated(t *testing.T) {
	v := simulated(t)
	v.WaitForShadowText(noticesTag, "Simulation")
	v.Eval(`new Promise((seen) => {
		new PerformanceObserver((list) => list.getEntriesByName(origin + '/beat').length && seen()).observe({type: 'resource'});
		fetch('/beat', {method: 'POST'}).then((r) => r.text())
	}).then(() => new Promise(requestAnimationFrame))`, nil)
	wantNone(t, v.ShadowText(noticesTag), "/beat")
	v.Eval(`void (window.URL = '/cgi-bin/')`, nil) // old pages have a URL of their own
	v.Click("#like")
	v.WaitFor(`self.answer?.status === 'simulated' && self.answer.would_send === 'POST /like'`)
	v.WaitForShadowText(noticesTag, "stopped a request to /like")
	v.shoot("banner")
	v.WaitFor(`new Promise((end) => Object.assign(new WebSocket('/socket'), {onerror: end}))`)
	v.wantUnvisited("/socket")
	v.Navigation(func() { v.Click("#drop") })
	wantText(t, v.Text("body"), "Nothing was sent", "GET /item.php", "delete")
	v.wantUnvisited("/item.php")

	v.open("/applet")
	v.Fill("[name=item]", "A hat <b>")
	v.Eval(`{const files = new DataTransfer(); files.items.add(new File([new Uint8Array(5e6)], 'hat.png')); order.drawing.files = files.files}`, nil)
	v.Navigation(func() { v.Click("#order button") })
	wantText(t, v.Text("body"), "POST /order", "A hat <b>", "hat.png")
	wantNone(t, v.Text("body"), "9f8e7d")
	v.shoot("stopped")
	v.Click("button")
	v.WaitFor(`location.pathname === '/applet'`)
	v.wantWrites()
}

func TestAPersonLogsInUnderSimulationButDoesNotRegister(t *testing.T) {
	v := simulated(t)
	for _, form := range []string{"#in", "#new"} {
		v.open("/in")
		v.WaitForShadowText(noticesTag, "Simulation")
		v.Fill(form+" [name=f2]", "hunter22")
		v.Navigation(func() { v.Click(form + " button") })
	}
	wantText(t, v.Text("body"), "POST /register", "sam", "secret, not shown")
	wantNone(t, v.Text("body"), "hunter22")
	v.wantWrites("/login f1=sam&f2=hunter22")
	wantNone(t, v.site.Writes()[0].Header.Get("Cookie"), "webmcpd")
}

// shoot keeps a screenshot for a person to look at, if WEBMCPD_SCREENSHOTS names a folder.
func (v visit) shoot(name string) {
	if folder := os.Getenv("WEBMCPD_SCREENSHOTS"); folder != "" {
		v.Screenshot(filepath.Join(folder, "simulation-"+name+".png"))
	}
}
