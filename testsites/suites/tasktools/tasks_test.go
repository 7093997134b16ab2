package tasktools_test

import (
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

var desk = front.Pages(map[string]string{
	"/": `<title>Desk</title><h1>Desk</h1>`,
	"/new": `<title>New ticket</title><form method=post action=/created><label>Title <input name=title></label>
		<label>Owner <input name=owner value=Kim></label>
		<label>Priority <select name=priority><option>Low<option>High</select></label><button>Create</button></form>`,
	"/created": `<title>Created</title><h2>Receipt</h2><p>Ticket 57 is open.<h2>Next</h2>
		<form method=post action=/assigned><button>Assign</button></form>`,
	"/tickets": `<title>Tickets</title><form method=post action=/closed><table><tr><th>Ticket<th>
		<tr><td>Printer jam<td><button name=id value=1>Close</button>
		<tr><td>Printer ink<td><button name=id value=2>Close</button></table></form>`,
})

const deskTasks = `
strict: true
journeys: [{name: elsewhere, match: {path: /created}, tools: [close_ticket]}]
tools:
  - name: create_ticket
    params: &params
      title: {required: true}
      owner: {}
      priority: {enum: [Low, High], default: Low}
    steps:
      - open_page: {url: /new}
      - &create {submit_form: {ref: Create, values: {Title: "{title}", Owner: "{owner}", Priority: "{priority}"}}}
      - read_target: Receipt
  - name: create_and_assign
    params: *params
    steps: [open_page: /new, *create, submit_form: Assign]
  - name: close_ticket
    params: {ticket: {}}
    steps: [open_page: /tickets, activate_target: "Close {ticket}"]
  - name: outdated
    params: {title: {}}
    steps: [open_page: /new, submit_form: {ref: Create, values: {Subject: "{title}", Priority: High}}]
`

func TestATaskGoesOnByItselfInAPage(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		t.Parallel()
		site := front.Serve(t, desk, front.Policy(deskTasks))
		tab.Goto(site.URL)
		tab.Expect("navigating", "create_ticket", args{"title": "{owner}", "priority": "High"})
		wantText(t, tab.Panel().Text(), "{owner}", "High")
		tab.Navigation(tab.Panel().Approve)
		wantText(t, outcome(tab, "create_ticket").JSON(), `"status":"done"`, "Ticket 57 is open.")

		tab.Expect("navigating", "close_ticket", args{"ticket": "ink"})
		tab.Navigation(tab.Panel().Approve)
		wantText(t, outcome(tab, "close_ticket").JSON(), `"status":"done"`)
		wantWrites(t, site, "/created owner=Kim&priority=High&title=%7Bowner%7D", "/closed id=2")
	})
}

func TestAWriteIsNeverRepeated(t *testing.T) {
	t.Parallel()
	site, tab := front.Serve(t, desk, front.Policy(deskTasks)), browser.Open(t, browser.Fallback)
	tab.Goto(site.URL)
	tab.Expect("navigating", "create_and_assign", args{"title": "Milk"})
	tab.Navigation(tab.Panel().Approve)
	tab.WaitForShadowText(browser.PanelTag, "Assign")
	tab.Back()
	wantText(t, outcome(tab, "create_and_assign").JSON(), "step 3 of 3", "sent")
	tab.Reload()
	wantText(t, outcome(tab, "create_and_assign").JSON(), "step 3 of 3")

	// Another tab that has a copy of the storage from the moment at which the page left.
	tab.Eval(`addEventListener('pagehide', () => localStorage.copy = sessionStorage['webmcpd:task'])`, nil)
	tab.Expect("navigating", "close_ticket", args{"ticket": "jam"})
	tab.Panel()
	copied := tab.NewTab()
	copied.BeforeLoad(`{const task = JSON.parse(localStorage.copy); task.handover.time = Date.now(); sessionStorage['webmcpd:task'] = JSON.stringify(task)}`)
	copied.Goto(site.URL + "/tickets")
	wantText(t, outcome(copied, "close_ticket").JSON(), `"status":"unknown"`, "step 1 of 2")
	wantWrites(t, site, "/created owner=Kim&priority=Low&title=Milk")
}

func TestATaskIsOneCallOverMCP(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, desk, front.Policy(deskTasks), withMCP(t))
	agent := pair(t, browser.Open(t, browser.Fallback), site, "/")
	wantText(t, agent.do("outdated", args{"title": "Milk"}, "invalid", 0), "Stopped at step 2 of 2", "Nothing was sent", "Subject", `"view":`)
	wantText(t, agent.do("close_ticket", args{"ticket": "Printer"}, "invalid", 0), "Several rows", "Printer jam", `"view":`)
	wantText(t, agent.do("create_ticket", args{"title": "Milk", "owner": "Sam"}, "done", 1), "Ticket 57 is open.")
	wantWrites(t, site, "/created owner=Sam&priority=Low&title=Milk")
}

func TestATaskInSimulation(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, desk, front.Policy(deskTasks), withMCP(t), front.Config(func(config *proxy.Config) { config.Simulate = true }))
	agent := pair(t, browser.Open(t, browser.Fallback), site, "/")
	wantText(t, agent.do("create_ticket", args{"title": "Milk"}, "simulated", 1), "POST /created", "Milk")
	wantWrites(t, site)
}
