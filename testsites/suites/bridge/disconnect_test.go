package bridge

import (
	"net/http"
	"strings"
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// isAccepted reports whether a server's entry in a configuration still opens anything.
func isAccepted(t *testing.T, server browser.Args) bool {
	t.Helper()
	request, _ := http.NewRequest(http.MethodPost, server["url"].(string), strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set("Authorization", server["headers"].(map[string]any)["Authorization"].(string))
	res, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	res.Body.Close()
	return res.StatusCode != http.StatusUnauthorized
}

func TestDisconnectInAnyTabEndsTheLatestConnection(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), withHub(t, mcp.Options{}))
	first := browser.Open(t, browser.Fallback)
	earlier := pair(t, first, site.URL)
	second := first.NewTab()
	open(second, site.URL)
	later := pair(t, first, site.URL)
	if isAccepted(t, earlier) || !isAccepted(t, later) {
		t.Fatal("connecting again has not replaced the token")
	}

	second.WaitForShadowText(notices, "has no tab yet")
	// Many sites do this at each logout.
	second.Eval(`localStorage.clear(); sessionStorage.clear()`, nil)
	second.ClickInShadow(notices, "Disconnect")
	second.WaitForShadowText(notices, "is disconnected")
	if isAccepted(t, later) {
		t.Error("the agent is said to be disconnected, and its token works")
	}
	first.WaitFor(`document.getElementById('after').hidden && document.getElementById('status').textContent.includes('is disconnected')`)
}

func TestDisconnectWithoutTheServerIsRetriedAndNotAnnounced(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	server := pair(t, tab, site.URL)
	open(tab, site.URL)
	tab.CDP("Network.setBlockedURLs", map[string]any{"urls": []string{"*/_webmcpd/report"}}, nil)
	tab.ClickInShadow(notices, "Disconnect")
	tab.WaitForShadowText(notices, "Disconnecting")
	tab.Goto(site.URL + "/new")
	tab.WaitForShadowText(notices, "Disconnecting")
	if !isAccepted(t, server) {
		t.Fatal("the server was reached after all")
	}

	tab.CDP("Network.setBlockedURLs", map[string]any{"urls": []string{}}, nil)
	tab.WaitForShadowText(notices, "is disconnected")
	if isAccepted(t, server) {
		t.Error("the token still works")
	}
}

func TestOtherTabsTellOfAQuestionAndCanEndIt(t *testing.T) {
	t.Parallel()
	site, driven, agent := paired(t, mcp.Options{}, "/new")
	asking := sendNote(agent, "never")
	driven.Panel()
	other := driven.NewTab()
	other.Goto(site.URL)
	other.WaitForShadowText(notices, "a question is waiting")
	other.ClickInShadow(notices, "Disconnect")

	asking.expect("unavailable", "Nothing was sent")
	driven.WaitForShadowText(notices, "is disconnected")
	if driven.HasPanel() {
		t.Error("the question is still up")
	}
	wantWrites(t, site)
}

func TestThePanelOffersDisconnect(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, mcp.Options{}, "/new")
	asking := sendNote(agent, "never")
	agent.awaitProgress("approve")
	tab.ClickInShadow(browser.PanelTag, "Disconnect agent")
	asking.expect("unavailable", "Nothing was sent")
	tab.WaitForShadowText(notices, "is disconnected")
	wantWrites(t, site)
}

func TestATabThatWasOpenBeforeLearnsOfTheConnection(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL + "/new")
	agent := connect(t, pair(t, tab.NewTab(), site.URL))
	tab.ClickInShadow(notices, "Use this tab")
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"New note"`)
}

func TestTheNoticeKeepsOutOfTheWayAndInReach(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, front.Pages(map[string]string{"/": `<!doctype html><title>Editor</title><dialog>Busy</dialog>` +
		`<button id="save" style="position: fixed; left: 30px; bottom: 20px" onclick="document.querySelector('dialog').showModal()">Save</button>`,
	}), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	server := pair(t, tab, site.URL)
	open(tab, site.URL)
	tab.ClickInShadow(notices, "Minimise")
	tab.Reload()
	tab.ClickInShadow(notices, "An agent is attached to this tab.")

	tab.Click("#save")
	tab.WaitFor(`document.querySelector('dialog:modal webmcpd-notices')`)
	tab.ClickInShadow(notices, "Disconnect")
	tab.WaitForShadowText(notices, "is disconnected")
	if isAccepted(t, server) {
		t.Error("the token still works")
	}
}
