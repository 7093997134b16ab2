// Package tasks holds everyday tasks on real applications, each with a scripted
// path through our tools and a check of the application's own state. The paths
// have no wrong turns: they measure what a good agent pays, not whether a model succeeds.
package tasks

import "webmcpd/testsites/harness/browser"

// Agent is one way of reaching a page's tools. Its methods fail the test on an error.
type Agent interface {
	// Tools lists the tools of the present page.
	Tools() []browser.Tool
	// Call calls a tool. The person approves whatever they are asked.
	Call(name string, args browser.Args) browser.Result
	// AwaitPage waits for the page to which the last call led.
	AwaitPage()
}

// InTab returns the agent that calls a tab's tools directly.
func InTab(tab *browser.Tab) Agent {
	tab.OnDialog(true)
	return tabAgent{tab}
}

type tabAgent struct{ tab *browser.Tab }

func (a tabAgent) Tools() []browser.Tool { return a.tab.Tools() }

func (a tabAgent) Call(name string, args browser.Args) browser.Result {
	result, _ := a.tab.CallApproving(name, args)
	return result
}

func (a tabAgent) AwaitPage() { a.tab.AwaitNavigation() }
