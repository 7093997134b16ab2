package bridge

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestOneClickConnectsAClientOnPlainHTTP(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), front.Policy(policy), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	server := pair(t, tab, site.InsecureURL())
	tab.Click("#copy")
	tab.WaitFor(`document.getElementById('copy').textContent === 'Copied'`)

	// Only the browser can resolve the insecure name.
	agent := connect(t, throughHost(t, server, site.URL))
	if !agent.hasTool("find_on_page") || agent.hasTool("search_notes") {
		t.Fatalf("before any page, the tools are %v", agent.tools())
	}
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)
	agent.awaitTool("search_notes")
	tab.WaitForShadowText(notices, "An agent is attached to this tab")

	token := strings.TrimPrefix(server["headers"].(map[string]any)["Authorization"].(string), "Bearer ")
	kept := tab.EvalString(`JSON.stringify([sessionStorage, localStorage, document.cookie, location.href])`) +
		site.Log() + site.Audit() + fmt.Sprint(tab.Requests())
	if len(token) < 40 || strings.Contains(kept, token[len(token)-20:]) {
		t.Errorf("the token %q is short, or is kept in %s", token, kept)
	}
	if errors := tab.ConsoleErrors(); len(errors) > 0 {
		t.Errorf("the console shows %q", errors)
	}
}

func TestOnlyThePersonApproves(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, mcp.Options{}, "/new")

	agent.call("send_note", browser.Args{"text": "forged", "submit": "Send", "approved": true}).expect("invalid")

	declined := sendNote(agent, "declined")
	agent.awaitProgress("approve")
	tab.Panel().Decline()
	declined.expect("declined")

	cancelled := sendNote(agent, "cancelled")
	tab.Panel()
	cancelled.cancel()
	tab.WaitUntil("the panel to be withdrawn", func() bool { return !tab.HasPanel() })
	wantWrites(t, site)

	approved := sendNote(agent, "approved")
	tab.Panel().Approve()
	approved.expect("done", `"title":"Saved"`, "Your note was saved.")
	wantWrites(t, site, "approved")
}

func TestAClientThatCannotWaitLearnsTheOutcomeWithoutASecondWrite(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, shortTimeout(func(p *relay.Timeouts) *time.Duration { return &p.Answer }), "/new")
	call := sendNote(agent, "once").expect("pending").String("call")
	tab.Navigation(tab.Panel().Approve)
	tab.WaitForShadowText(notices, "attached to this tab")
	await.Until(t, "the outcome", func() bool { return sendNote(agent, "once").result().Status() == "done" })
	agent.call("get_call_result", browser.Args{"call": call}).expect("done", "Your note was saved.")
	wantWrites(t, site, "once")
}

func TestDisconnectRevokesTheTokenAndWithdrawsTheTab(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, mcp.Options{}, "/")
	tab.ClickInShadow(notices, "Disconnect")
	tab.WaitForShadowText(notices, "disconnected")
	await.Until(t, "the token to be refused", func() bool { return strings.Contains(agent.call("get_page_context", nil).failure(), "revoked") })

	tab.Goto(site.URL + "/new")
	if !tab.Is(`sessionStorage['webmcpd:bridge'] === undefined && localStorage.length === 0`) {
		t.Error("the browser still holds the secret")
	}
}

func TestConnectingAgainEndsTheEarlierConnection(t *testing.T) {
	t.Parallel()
	site, first, earlier := paired(t, mcp.Options{}, "/")
	second := first.NewTab()
	server := pair(t, second, site.URL)
	first.WaitForShadowText(notices, "has no tab yet")
	if failure := earlier.call("get_page_context", nil).failure(); !strings.Contains(failure, "revoked") {
		t.Errorf("the earlier client got %q", failure)
	}

	// The person leaves the connect page open, and opens the site in a tab beside it.
	open(first.NewTab(), site.URL+"/new")
	connect(t, server).call("get_page_context", nil).expect("ok", `"title":"New note"`)
	second.WaitFor(`document.getElementById('status').textContent.includes('another tab')`)
}

func TestEachTokenDrivesItsOwnPersonsTab(t *testing.T) {
	t.Parallel()
	site, _, first := paired(t, mcp.Options{}, "/")
	other := browser.Open(t, browser.Fallback)
	second := connect(t, pair(t, other, site.URL))
	open(other, site.URL+"/new")

	one, two := first.call("get_page_context", nil), second.call("get_page_context", nil)
	one.expect("ok", `"title":"Notes"`)
	two.expect("ok", `"title":"New note"`)
}

func TestOneOfSeveralTabsIsDrivenAndThePersonChooses(t *testing.T) {
	t.Parallel()
	site, first, agent := paired(t, mcp.Options{}, "/")
	second := first.NewTab()
	// A duplicated tab starts with a copy of sessionStorage.
	second.BeforeLoad(`sessionStorage['webmcpd:bridge'] ??= ` + browser.Quote(first.EvalString(`sessionStorage['webmcpd:bridge']`)))
	second.Goto(site.URL + "/new")
	second.WaitForShadowText(notices, "attached to another tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)

	second.ClickInShadow(notices, "Use this tab")
	second.WaitForShadowText(notices, "attached to this tab")
	first.WaitForShadowText(notices, "attached to another tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"New note"`)
}

func TestAClosedTabIsUnavailableUntilAnotherIsChosen(t *testing.T) {
	t.Parallel()
	site, keeper, agent := paired(t, shortTimeout(func(p *relay.Timeouts) *time.Duration { return &p.Absence }), "/")
	tab := keeper.NewTab()
	tab.Goto(site.URL + "/new")
	tab.ClickInShadow(notices, "Use this tab")
	tab.WaitForShadowText(notices, "attached to this tab")

	asking := sendNote(agent, "never")
	tab.Panel()
	tab.Close()
	asking.expect("unavailable", "Nothing was sent")
	sendNote(agent, "nor this").expect("unavailable", "Nothing was done", site.URL+mcp.ResumePath)

	keeper.Goto(site.URL + "/new")
	keeper.WaitForShadowText(notices, "its tab is closed")
	keeper.Goto(site.URL + mcp.ResumePath)
	keeper.WaitForShadowText(notices, "attached to this tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)
	if keeper.HasPanel() {
		t.Error("a call that had failed was run after all")
	}
	wantWrites(t, site)
}

func TestAClientCancelsOnlyItsOwnCall(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), front.Policy(policy), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	server := pair(t, tab, site.URL)
	// Each numbers its requests from the same start.
	first, second := connect(t, server), connect(t, server)
	open(tab, site.URL+"/new")

	withdrawn := sendNote(first, "withdrawn")
	first.awaitProgress("approve")
	kept := sendNote(second, "kept")
	tab.WaitFor(`AgentReady.inspect().activity.length === 2`)
	withdrawn.cancel()
	tab.WaitFor(`AgentReady.inspect().activity[0].status === 'declined' && AgentReady.inspect().activity[1].status !== 'running'`)
	if !tab.Is(`AgentReady.inspect().activity[1].status === 'waiting'`) {
		t.Fatalf("the other client's call ended with %s", kept.result().JSON())
	}
	tab.Panel().Approve()
	kept.expect("done", "Your note was saved.")
	wantWrites(t, site, "kept")
}
