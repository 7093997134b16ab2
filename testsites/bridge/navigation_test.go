package bridge

import (
	"testing"
	"time"

	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/browser"
)

func TestACallReturnsTheOutcomeOfTheNextPage(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, mcp.Options{}, "/?may-fetch")

	agent.activate("New note").expect("done", `"title":"New note"`, `"tool":"send_note"`)
	if !agent.hasTool("send_note") {
		t.Errorf("the next page's tools are not listed: %v", agent.tools())
	}

	tab.Back()
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.call("search_notes", browser.Args{"q": "restore"}).expect("done", `"title":"Results"`, "Ask Carol")

	open(tab, site.URL+"/")
	agent.activate("Old address").expect("done", `"title":"New note"`)

	open(tab, site.URL+"/app")
	agent.activate("Inbox").expect("done", `"title":"Inbox view"`)

	open(tab, site.URL+"/new-broken")
	broken := sendNote(agent, "once")
	tab.Panel().Approve()
	broken.expect("unknown", "500")
	wantWrites(t, site, "once")
}

func TestACallEndsWhenNoPageComes(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, impatient(func(p *relay.Patience) *time.Duration { return &p.Departure }), "/")
	tab.CDP("Page.setDownloadBehavior", map[string]any{"behavior": "deny"}, nil)
	agent.activate("Yearly report").expect("done", "download")

	open(tab, site.URL+"/new-quiet")
	quiet := sendNote(agent, "once")
	tab.Panel().Approve()
	quiet.expect("unknown", "No new page came")
	wantWrites(t, site, "once")
}

func TestACallEndsOnAPageWithoutOurScript(t *testing.T) {
	t.Parallel()
	_, tab, agent := paired(t, impatient(func(p *relay.Patience) *time.Duration { return &p.Absence }), "/")
	agent.activate("Bare page").expect("done", `"url":"/bare"`, "without this site's tools")
	agent.call("get_page_context", nil).expect("unavailable")

	tab.Back()
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)
}
