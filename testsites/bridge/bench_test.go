//go:build bench

package bridge

import (
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/browser"
	"webmcpd/testsites/front"
	"webmcpd/testsites/realapp"
	"webmcpd/testsites/tasks"
)

const mostCalls = 32

// overMCP is the TypeScript SDK as an agent, with a person who approves.
type overMCP struct {
	*client
	tab *browser.Tab
}

func (a overMCP) Tools() []browser.Tool { return a.tools() }

func (a overMCP) Call(name string, args browser.Args) browser.Result {
	call := a.call(name, args)
	waitUntil(a.t, "the result of "+name, func() bool {
		if a.tookProgress("approve") {
			a.tab.Panel().Approve()
		}
		return call.done()
	})
	return call.result()
}

func (a overMCP) AwaitPage() { a.t.Fatal("the relay did not hold a call until the next page") }

func TestTwelveTasksTakeFewCalls(t *testing.T) {
	calls, solved := 0, 0
	for _, kind := range tasks.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			site, tab := front.URL(t, app.URL, withHub(t, mcp.Options{})), browser.Open(t, browser.Fallback)
			app.Login(tab, site.URL)
			agent := overMCP{connect(t, pair(t, tab, site.URL)), tab}
			for _, task := range tasks.On(kind, tasks.Twelve) {
				open(tab, site.URL+task.Start)
				record := task.Run(t, app, agent)
				calls, solved = calls+len(record.Calls), solved+1
				for i, call := range record.Calls {
					t.Logf("%s %s\n    %s", task.ID, call, record.Results[i])
				}
			}
		})
	}
	if t.Logf("%d tasks solved in %d calls", solved, calls); calls > mostCalls {
		t.Errorf("that is more than %d calls", mostCalls)
	}
}
