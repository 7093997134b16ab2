package browser

import (
	"slices"
	"strings"
)

// Primitives names the tools that every page has.
var Primitives = []string{
	"get_page_context", "find_on_page", "read_target", "activate_target", "set_field", "fill_form", "submit_form", "press_key",
	"open_page", "run_steps",
}

// Expect calls a tool that needs no approval, and fails the test unless the result has this status.
func (tab *Tab) Expect(status, name string, args any) Result {
	tab.t.Helper()
	result, asked := tab.CallDeclining(name, args)
	if asked || result.Status() != status {
		tab.t.Fatalf("%s(%v): want %s without a question, got asked=%v and %s", name, args, status, asked, result.JSON())
	}
	return result
}

// Approve calls a tool, approves, and fails the test unless the person was asked and the result has this status.
func (tab *Tab) Approve(status, name string, args any) Result {
	tab.t.Helper()
	result, asked := tab.CallApproving(name, args)
	if !asked || result.Status() != status {
		tab.t.Fatalf("%s(%v): want a question and %s, got asked=%v and %s", name, args, status, asked, result.JSON())
	}
	return result
}

// Decline calls a tool, declines, and fails the test unless the person was asked and the result says so.
func (tab *Tab) Decline(name string, args any) Result {
	tab.t.Helper()
	result, asked := tab.CallDeclining(name, args)
	if !asked || result.Status() != "declined" {
		tab.t.Fatalf("%s(%v): want a question and declined, got asked=%v and %s", name, args, asked, result.JSON())
	}
	return result
}

// Find returns the ref of the best match for the words, and fails the test if there is none.
func (tab *Tab) Find(query string) string {
	tab.t.Helper()
	result := tab.Call("find_on_page", map[string]any{"query": query})
	if len(result.List("results")) == 0 {
		tab.t.Fatalf("find_on_page(%q): %s", query, result.JSON())
	}
	return result.List("results")[0].String("ref")
}

// ToolLike waits for a tool, other than a primitive, whose name holds one of the words, and returns that name.
func (tab *Tab) ToolLike(words ...string) (name string) {
	tab.t.Helper()
	tab.WaitUntil("a tool named like "+strings.Join(words, " or "), func() bool {
		for _, name = range tab.ToolNames() {
			if !slices.Contains(Primitives, name) && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
				return true
			}
		}
		return false
	})
	return name
}
