package gate_test

import "testing"

const syncScript = `<script>function ask(method, url, body) {
	const request = new XMLHttpRequest(); request.open(method, url, false); request.send(body); return request.responseText }</script>`

func TestARequestThatCannotWaitIsJudgedAtOnce(t *testing.T) {
	t.Parallel()
	tab, site := open(t, syncScript+`<label>Archived <input type=checkbox onclick="ask('GET', '/items/delete?id=7')"></label>
		<label>Hidden <input type=checkbox onclick="window.open('/items/delete?id=8')"></label>
		<label>Country <input onchange="towns.innerHTML = ask('GET', '/other?country=' + this.value)"></label><div id=towns></div>
		<button onclick="ask('POST', '/write', 'a=1')">Transfer</button>`)
	tab.Expect("refused", "set_field", args{"ref": tab.Find("archived"), "value": true})
	tab.Expect("refused", "set_field", args{"ref": tab.Find("hidden"), "value": true})
	if tab.Is("!!document.querySelector(':checked')") {
		t.Error("a box shows a state that the site never received")
	}
	tab.Expect("filled", "set_field", args{"ref": tab.Find("country"), "value": "Chad"})
	if got := site.ReceivedAt("/items/delete"); len(got) > 0 || len(site.ReceivedAt("/other")) != 1 {
		t.Fatalf("the site received %v", site.Received())
	}
	tab.Approve("done", "activate_target", args{"ref": tab.Find("transfer")})
	expectWrites(t, tab, site, "/write a=1")
}

func TestPuttingAValueBackReadsButDoesNotAct(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<label>Owner <select onchange="for (const path of ['/other', '/saveOwner.do']) fetch(path + '?id=4&to=' + this.value).catch(() => {})">
		<option>Al<option>Bo</select></label>`)
	tab.Decline("set_field", args{"ref": tab.Find("owner"), "value": "Bo"})
	tab.WaitUntil("a read for each value", func() bool { return len(site.ReceivedAt("/other")) == 2 })
	expectWrites(t, tab, site, "")
	if got := site.ReceivedAt("/saveOwner.do"); len(got) > 0 {
		t.Errorf("the site received %v", got)
	}
}

func TestAnActionThatOpensAFrameKeepsItsResult(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<script>const show = () => document.body.append(Object.assign(document.createElement('iframe'), {src: '/other'}))</script>
		<button role=tab onclick="show()">Details</button><label>Preview <input type=checkbox onclick="show()"></label>`)
	tab.Expect("done", "activate_target", args{"ref": tab.Find("details")})
	tab.Expect("filled", "set_field", args{"ref": tab.Find("preview"), "value": true})
}
