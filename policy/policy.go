// Package policy loads, checks and matches the operator's policy file.
//
// The exported types are the file format: their yaml tags name the keys, and
// their doc tags describe them in the JSON Schema. A loaded Policy is never
// changed, so it is safe for concurrent use.
package policy

import "slices"

// DefaultOutputBudget is the size of a tool result, in UTF-16 units, unless the file sets another.
const DefaultOutputBudget = 1500

// defaultMCPBudget is larger, since each call that a longer view saves is a turn of the model.
const defaultMCPBudget = 4000

// Policy is a policy file with its presets merged in after its own entries.
type Policy struct {
	Version      int        `yaml:"version" doc:"The format's version. Only 1 exists."`
	Presets      []Preset   `yaml:"presets,own" doc:"Built-in policies to apply after this file's own entries."`
	Exclude      []PathGlob `yaml:"exclude" doc:"Paths that are served untouched."`
	Hide         []Selector `yaml:"hide" doc:"Elements that agents never see."`
	Secrets      Secrets    `yaml:"secrets" doc:"Secrets beyond those recognised without a policy."`
	Public       []URLGlob  `yaml:"public,own" doc:"Addresses that may be read over MCP without a browser."`
	Rules        []Rule     `yaml:"rules" doc:"Verdicts for actions. The first rule that matches wins."`
	Background   []Match    `yaml:"background" doc:"Requests that a page's scripts may send without approval."`
	Simulate     Simulate   `yaml:"simulate" doc:"Settings for --simulate."`
	Tools        []Tool     `yaml:"tools" doc:"Pinned form tools, site-wide read tools and task tools."`
	Journeys     []Journey  `yaml:"journeys" doc:"Named groups of tools that narrow what a page lists."`
	Display      Display    `yaml:"display" doc:"The tools that change how the site looks. False takes them away."`
	Strict       bool       `yaml:"strict" doc:"Offer only the tools declared here and the read primitives."`
	TrustMarkup  bool       `yaml:"trust_markup" doc:"Believe descriptions and auto-submit attributes in the site's pages."`
	OutputBudget int        `yaml:"output_budget" doc:"The largest tool result, in UTF-16 units. The default is 1500, and 4000 over MCP."`
	Inspector    *bool      `yaml:"inspector" doc:"False hides the inspector. The approval panel always stays."`
	ScriptFile   string     `yaml:"script" doc:"A JavaScript file beside the policy, to run on every page."`
	Sites        []Site     `yaml:"sites,own" doc:"Several sites served by one process, told apart by host name."`

	// Script is the content of ScriptFile, or nil.
	Script []byte `yaml:"-"`

	setsBudget  bool
	fingerprint string
	literals    []string
}

// Secrets lists what to keep from agents beyond the built-in kinds.
type Secrets struct {
	Fields   []Selector `yaml:"fields" doc:"Fields, or elements that hold fields, whose values agents can neither read nor set."`
	Patterns []Pattern  `yaml:"patterns" doc:"Regular expressions (RE2) whose matches are masked in every result."`
}

// Simulate holds the settings that apply under --simulate.
type Simulate struct {
	Pass []Match `yaml:"pass" doc:"Requests that still reach the site."`
}

// Verdict says what happens when an agent asks for an action.
type Verdict string

// The verdicts, from the loosest to the tightest.
const (
	Allow   Verdict = "allow"
	Confirm Verdict = "confirm"
	Prepare Verdict = "prepare"
	Deny    Verdict = "deny"
)

func (Verdict) choices() []string {
	return []string{string(Allow), string(Confirm), string(Prepare), string(Deny)}
}

// IsStricterThan reports whether v comes after other among the verdicts. No verdict at all is the loosest.
func (v Verdict) IsStricterThan(other Verdict) bool {
	order := []Verdict{Allow, Confirm, Prepare, Deny}
	return slices.Index(order, v) > slices.Index(order, other)
}

// Rule gives a verdict to the actions that it matches.
type Rule struct {
	Match   Match   `yaml:"match,required" doc:"The actions that this rule covers."`
	Verdict Verdict `yaml:"verdict,required" doc:"What happens when an agent asks for one of them."`

	// Source is where the rule was written, such as "policy.yaml:12" or "wordpress:4".
	Source string `yaml:"-"`
	// Preset names the preset that the rule came from, and is empty for the operator's own.
	Preset string `yaml:"-"`

	// submitOnly marks the rule that a pinned tool's verdict makes: it leaves the form's links alone.
	submitOnly bool
}

// Journey is a named group of tools that is active on some pages.
type Journey struct {
	Name        string    `yaml:"name,required" doc:"The name that agents are told."`
	Description string    `yaml:"description" doc:"What the visitor is doing here."`
	Match       PageMatch `yaml:"match,required" doc:"The pages on which the journey is active."`
	Tools       []string  `yaml:"tools,required" doc:"The tools to list while it is active."`
}

// Site is one of several sites served by one process.
type Site struct {
	Host         string `yaml:"host,required" doc:"The host name that visitors use."`
	Upstream     string `yaml:"upstream,required" doc:"The address of the site itself."`
	PolicyFile   string `yaml:"policy" doc:"The site's policy file. Policy keys may be written here instead."`
	PreserveHost bool   `yaml:"preserve_host" doc:"The site already believes in its public name."`
	PublicURL    string `yaml:"public_url" doc:"The origin that visitors use, if requests do not show it."`

	// Policy is the site's whole policy, whether written inline or in PolicyFile. It is never nil.
	Policy *Policy `yaml:",inline"`
}

// Default returns the policy in force when there is no file.
func Default() *Policy {
	return &Policy{Version: 1, OutputBudget: DefaultOutputBudget, fingerprint: "default"}
}

// MCPBudget returns the size of a result for an MCP client with a tab.
func (p *Policy) MCPBudget() int {
	if p.setsBudget {
		return p.OutputBudget
	}
	return max(p.OutputBudget, defaultMCPBudget)
}

// MCPRunBudget returns the size of the result of a run that holds this many reads besides its last step.
func (p *Policy) MCPRunBudget(reads int) int {
	const mostResults = 4
	if p.setsBudget {
		return p.OutputBudget
	}
	return p.MCPBudget() * min(1+reads, mostResults)
}

// InspectorOn reports whether pages may show the inspector.
func (p *Policy) InspectorOn() bool { return p.Inspector == nil || *p.Inspector }

// Fingerprint is a short URL-safe text that changes whenever any loaded file does.
func (p *Policy) Fingerprint() string { return p.fingerprint }

// Literals returns what the policy may compare with a page: its globs and selectors, and the names of parameters, each with its "=".
func (p *Policy) Literals() []string { return p.literals }
