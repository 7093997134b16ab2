// Package synth is the engine. It turns a page into tools, and a tool call into
// an answer or a plan for the page script to carry out. It does no I/O and keeps
// no state between calls, so any replica can answer any step.
package synth

import (
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// Engine serves one site under one policy. It is safe for concurrent use.
type Engine struct {
	policy   *policy.Policy
	simulate bool
	// builtins are offered on every page.
	builtins      []Tool
	builtinTokens int
}

// New returns an engine that works under the policy.
func New(rules *policy.Policy) *Engine {
	e := &Engine{policy: rules}
	for _, tool := range append(primitives(), displayTools(rules)...) {
		if !rules.Strict || tool.Annotations.ReadOnly {
			e.builtins = append(e.builtins, tool)
			e.builtinTokens += tool.Tokens()
		}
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

func (e *Engine) builtin(name string) *Tool {
	if i := slices.IndexFunc(e.builtins, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return &e.builtins[i]
	}
	return nil
}

// Tools returns all of a page's tools: the builtins, then the page's own.
func (e *Engine) Tools(p *page.Page) []Tool {
	tools := append(e.Builtins(), e.Manifest(p).Tools...)
	for i := range tools {
		tools[i].Key = ""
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
func (e *Engine) Manifest(p *page.Page) Manifest { return e.open(p, &Call{}).manifest() }

// session is one page, read for one step of one call.
type session struct {
	*Engine
	*forms.Index
	call  *Call
	plan  *Plan
	reply Reply
	// listing is made on first use.
	listing *listing
}

func (e *Engine) open(p *page.Page, call *Call) *session {
	s := &session{Engine: e, Index: forms.Read(p, e.policy), call: call, plan: call.Plan}
	if s.plan == nil {
		s.plan = &Plan{Tool: call.Tool, Verdict: policy.Allow}
	}
	return s
}

func (s *session) manifest() Manifest {
	manifest := Manifest{Tools: s.list().definitions, Journeys: s.list().heldJourneys}
	for _, field := range s.Fields {
		if name := field.Element.Attr("name"); field.Secret != "" && name != "" && !slices.Contains(manifest.Secret, name) {
			manifest.Secret = append(manifest.Secret, name)
		}
	}
	for _, form := range s.Forms {
		for _, e := range form.Controls {
			if e.IsNative() && e.Type() != "hidden" && (e.Visibility == page.Visible || e.Visibility == page.Withheld) {
				manifest.Shown++
			}
		}
	}
	return manifest
}
