package bridge

import (
	"testing"
	"time"

	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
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

func TestADownloadOrAnEmptyAnswerEndsTheCall(t *testing.T) {
	t.Parallel()
	patient := mcp.Options{Timeouts: relay.DefaultTimeouts}
	patient.Timeouts.Departure = time.Hour
	site, tab, agent := paired(t, patient, "/")
	tab.CDP("Page.setDownloadBehavior", map[string]any{"behavior": "deny"}, nil)
	tab.Eval(`document.cookie = 'login=carol'`, nil)
	agent.activate("Yearly report").expect("done", "a file to download")
	agent.activate("Latest archive").expect("done", "a file to download")

	open(tab, site.URL+"/new-quiet")
	for _, text := range []string{"first", "second"} {
		quiet := sendNote(agent, text)
		tab.Panel().Approve()
		quiet.expect("done", "no content")
	}
	if last := agent.call("get_page_context", nil).expect("ok").Object("last_action"); last.Status() != "done" {
		t.Errorf("the last action is %s", last.JSON())
	}

	open(tab, site.URL+"/new-printed")
	printed := sendNote(agent, "third")
	tab.Panel().Approve()
	printed.expect("done", "a file to download")
	wantWrites(t, site, "first", "second", "third")

	for _, request := range append(site.Writes(), site.ReceivedAt("/notes.zip")...) {
		if cookies := request.Header.Get("Cookie"); cookies != "login=carol" {
			t.Errorf("%s came with the cookies %q", request, cookies)
		}
	}
	if cookies := tab.EvalString(`document.cookie`); cookies != "login=carol" {
		t.Errorf("the browser is left with the cookies %q", cookies)
	}
}

func TestACallEndsWhenTheSiteDoesNotAnswer(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, shortTimeout(func(p *relay.Timeouts) *time.Duration { return &p.Departure }), "/new-slow")
	slow := sendNote(agent, "once")
	tab.Panel().Approve()
	slow.expect("unknown", "No new page came")
	await.Until(t, "the write to reach the site", func() bool { return len(site.Writes()) > 0 })
	wantWrites(t, site, "once")
}

func TestACallEndsOnAPageWithoutOurScript(t *testing.T) {
	t.Parallel()
	_, tab, agent := paired(t, shortTimeout(func(p *relay.Timeouts) *time.Duration { return &p.Absence }), "/")
	agent.activate("Bare page").expect("done", `"url":"/bare"`, "without this site's tools")
	agent.call("get_page_context", nil).expect("unavailable")

	tab.Back()
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)
}
