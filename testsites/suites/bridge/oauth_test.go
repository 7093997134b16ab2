package bridge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// callbackServer is where an OAuth client on this machine has the person sent back to.
func callbackServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Back</title>") }))
	t.Cleanup(server.Close)
	return server.URL + "/callback"
}

// answerConsent presses a button of the consent page, and returns what the client is sent.
func answerConsent(tab *browser.Tab, button string) url.Values {
	tab.Click(button)
	tab.WaitFor(`document.title === 'Back'`)
	back, _ := url.Parse(tab.URL())
	return back.Query()
}

func (c *client) consentAddress() (address string) {
	c.send("consentAddress", nil).decode(&address)
	return address
}

func TestTheSDKConnectsFromTheBareAddressAndWrites(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), front.Policy(policy), withHub(t, mcp.Options{}))
	callback := callbackServer(t)
	agent := connect(t, browser.Args{"url": site.URL + mcp.EndpointPath, "callback": callback})
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(agent.consentAddress())
	if answer := answerConsent(tab, "#cancel"); answer.Get("error") != "access_denied" || answer.Has("code") {
		t.Errorf("Cancel sent %v", answer)
	}

	tab.Goto(agent.consentAddress())
	if page := tab.Text("main"); !strings.Contains(page, "Test agent") || !strings.Contains(callback, tab.Text("#destination b")) {
		t.Errorf("the consent page says %s", page)
	}
	agent.send("authorize", browser.Args{"code": answerConsent(tab, "#connect").Get("code")}).decode(new(any))
	// The one press has also opened a tab for the agent.
	agent.awaitTool("search_notes")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)

	// The harness cannot steer that tab, so the person moves the agent to another.
	tab = tab.NewTab()
	tab.Goto(site.URL + mcp.ResumePath)
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.activate("New note").expect("done")
	agent.send("spoilAccessToken", nil).decode(new(any))
	sending := sendNote(agent, "by OAuth")
	tab.Panel().Approve()
	sending.expect("done", "Your note was saved.")
	wantWrites(t, site, "by OAuth")
	if received := fmt.Sprintf("%#v", site.Received()); strings.Contains(received, "wmcp_") || strings.Contains(received, "client_id") {
		t.Errorf("the site received %s", received)
	}

	tab.ClickInShadow(notices, "Disconnect")
	tab.WaitForShadowText(notices, "is disconnected")
	if failure := agent.call("get_page_context", nil).failure(); !strings.Contains(failure, "Unauthorized") {
		t.Errorf("after Disconnect the client got %q", failure)
	}
}

func TestAClientThatReadsPublicPagesConnectsWhenItNeedsMore(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), front.Policy(policy+"public: [/saved]"), withHub(t, mcp.Options{}))
	agent := connect(t, browser.Args{"url": site.URL + mcp.EndpointPath, "callback": callbackServer(t)})
	agent.call("get_page_context", browser.Args{"path": "/saved"}).expect("ok", `"title":"Saved"`)
	if failure := agent.call("connect_browser", nil).failure(); !strings.Contains(failure, "Unauthorized") {
		t.Fatalf("got %q", failure)
	}
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(agent.consentAddress())
	agent.send("authorize", browser.Args{"code": answerConsent(tab, "#connect").Get("code")}).decode(new(any))
	agent.call("connect_browser", nil).result()
	agent.awaitTool("submit_form")
}
