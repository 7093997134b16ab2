// Package synth is the engine. It turns a page into tools, and a tool call into
// an answer or a plan for the page script to carry out. It does no I/O and keeps
// no state between calls, so any replica can answer any step.
package synth

import (
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/page"
)

// Engine serves one site under one policy. It is safe for concurrent use.
type Engine struct {
	policy   *policy.Policy
	simulate bool
	// builtins are offered on every page.
	builtins      []Tool
	builtinTokens int
	// callable holds every tool that starts without a form: the builtins, the tasks, and what only tasks may call.
	callable []Tool
}

// New returns an engine that works under the policy.
func New(rules *policy.Policy) *Engine {
	e := &Engine{policy: rules, builtins: builtinTools(rules)}
	e.callable = callableTools(rules)
	for _, tool := range e.builtins {
		e.builtinTokens += tool.Tokens()
	}
	return e
}

// Simulating returns an engine like e whose consequential actions are described instead of sent.
func (e *Engine) Simulating() *Engine {
	simulating := *e
	simulating.simulate = true
	return &simulating
}

// Builtins returns the tools that every page has.
func (e *Engine) Builtins() []Tool { return slices.Clone(e.builtins) }

// TabTools returns the built-in tools that act on the site and the task tools, which only a browser can run.
func (e *Engine) TabTools() []Tool {
	acting := slices.DeleteFunc(e.Builtins(), func(t Tool) bool { return t.browserless != nil || t.Module == displayModule })
	return append(acting, taskTools(e.policy, func(*policy.Tool) bool { return true })...)
}

// readTool returns the site-wide read tool of this name, or nil.
func (e *Engine) readTool(name string) *policy.Tool {
	for i := range e.policy.Tools {
		if tool := &e.policy.Tools[i]; tool.Read != nil && tool.Name == name {
			return tool
		}
	}
	return nil
}

// callableTool returns the built-in tool or task tool of this name, or nil.
func (e *Engine) callableTool(name string) *Tool {
	if i := slices.IndexFunc(e.callable, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return &e.callable[i]
	}
	return nil
}

// Tools returns all of a page's tools: the builtins, then the page's own.
func (e *Engine) Tools(p *page.Page) []Tool {
	tools := append(e.Builtins(), e.Manifest(p).Tools...)
	for i := range tools {
		tools[i].Key, tools[i].Module = "", ""
	}
	return tools
}

// Manifest is what the boot script needs to know of a page.
type Manifest struct {
	// Tools are the page's own, without the builtins.
	Tools []Tool `json:"tools"`
	// Secret names the fields whose values must never leave the browser.
	Secret []string `json:"secret,omitempty"`
	// Journeys names the active journeys that a relist cannot judge. The shim sends them back with one.
	Journeys []string `json:"journeys,omitempty"`
	// Shown counts the visible controls, so that boot can tell whether scripts or
	// stylesheets have made the page differ from its HTML.
	Shown int `json:"shown"`
}

// Manifest lists a page's own tools.
func (e *Engine) Manifest(p *page.Page) Manifest {
	return listTools(e, e.read(p), previousList{}).manifest()
}

func (l *toolList) manifest() Manifest {
	manifest := Manifest{Tools: append(l.tasks(), l.definitions...), Journeys: l.heldJourneys}
	for _, field := range l.Fields {
		name := field.Element.Attr("name")
		if field.Secret != "" && name != "" && !slices.Contains(manifest.Secret, name) {
			manifest.Secret = append(manifest.Secret, name)
		}
	}
	for _, e := range l.Page.Elements {
		isShown := e.Visibility == page.Visible || e.Visibility == page.Withheld
		if isShown && e.IsNative() && e.Type() != "hidden" && isCountedByBoot(e) {
			manifest.Shown++
		}
	}
	return manifest
}

// isCountedByBoot reports a control of a form, or a field that may be part of a panel.
func isCountedByBoot(e *page.Element) bool {
	inForm := e.Form != nil || e.Closest(func(a *page.Element) bool { return a.Tag != "form" && page.WithRole("form", "search")(a) }) != nil
	return inForm || e.Tag != "button" && e.Type() != "checkbox" && e.Type() != "radio"
}
