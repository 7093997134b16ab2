// Package report holds what a scan found, and writes it in each format.
package report

import (
	"encoding/json"
	"slices"

	"webmcpd/policy"
	"webmcpd/proxy/scan/readiness"
	"webmcpd/synth"
)

// Version is the version of the JSON format. Keys may be added within a version.
const Version = 1

// Report is the outcome of a scan. Every text in it that came from the site is redacted and on one line.
type Report struct {
	Version int `json:"version"`
	// Site is the address that the scan started from, or the folder's name.
	Site  string `json:"site"`
	Title string `json:"title"`
	Date  string `json:"date"`
	// Origin is empty for saved pages.
	Origin string `json:"origin,omitempty"`
	// Generator is the software that the first page says it was made with.
	Generator string `json:"generator,omitempty"`
	LoggedIn  bool   `json:"logged_in"`
	// Partial is set if a limit or a failure kept pages out. Notices say which.
	Partial bool     `json:"partial"`
	Notices []Notice `json:"notices"`
	readiness.Result
	Unseen    []string   `json:"unseen"`
	Tools     []Tool     `json:"tools"`
	Secrets   []Secret   `json:"secrets"`
	Approvals []Approval `json:"approvals"`
	Templates []Template `json:"templates"`
	Pages     []string   `json:"pages"`
	Skipped   []Skipped  `json:"skipped"`
	Changes   *Changes   `json:"changes,omitempty"`
}

// Notice is something about the scan that its reader should know.
type Notice struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Kind is the sort of a tool.
type Kind string

// The kinds of tool.
const (
	Search  Kind = "search"
	Form    Kind = "form"
	Read    Kind = "read"
	Builtin Kind = "builtin"
)

// Tool is a tool that the site would get. Different forms may have tools of the same name.
type Tool struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	InputSchema json.RawMessage   `json:"inputSchema"`
	Annotations synth.Annotations `json:"annotations"`
	Kind        Kind              `json:"kind"`
	// Verdict is that of the form's default button.
	Verdict policy.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`
	// Pages are those that offer it. A builtin has none listed, since it is on all.
	Pages []string `json:"pages"`
	// Why says how the tool beats guessing.
	Why   []string `json:"why,omitempty"`
	Today Effort   `json:"today,omitzero"`
	With  Effort   `json:"with_webmcpd,omitzero"`
	Match Match    `json:"match,omitzero"`
	// Task is set if the form is a job at a stable address.
	Task *Task `json:"-"`
}

// Effort is what an agent spends on one use of a form.
type Effort struct {
	Steps  int `json:"steps"`
	Tokens int `json:"tokens"`
}

// Match tells a tool's form from the site's others.
type Match struct {
	Selector string `json:"selector,omitempty"`
	Method   string `json:"method,omitempty"`
	// Ambiguous is set if Selector was seen to match another form.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// Traits holds every test that a selector could make of the form.
	Traits string `json:"-"`
	// Sends is the same on every page where the form does the same.
	Sends string `json:"-"`
	// Actions are globs for the paths that it is sent to.
	Actions []string `json:"actions,omitempty"`
	// Renamed maps a field's name to its parameter's, where they differ.
	Renamed map[string]string `json:"renamed,omitempty"`
}

// Sighting says where something was first seen, and on how many pages.
type Sighting struct {
	Page  string `json:"page"`
	Pages int    `json:"pages"`
}

// Secret is a field or token that agents would not see.
type Secret struct {
	Label string `json:"label"`
	Kind  string `json:"kind"`
	Sighting
}

// Approval is a link or button that an agent could not use on its own.
type Approval struct {
	Name    string         `json:"name"`
	Kind    string         `json:"kind"`
	Verdict policy.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`
	Sighting
}

// Template is a group of pages that are built alike.
type Template struct {
	Title string   `json:"title"`
	Pages []string `json:"pages"`
	Tools []string `json:"tools"`
}

// Skipped lists the addresses that were not read for one reason.
type Skipped struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Addresses holds the first of them.
	Addresses []string `json:"addresses"`
}

// OwnTools returns the tools that were made from the site's forms and policy.
func (r *Report) OwnTools() []Tool {
	return slices.DeleteFunc(slices.Clone(r.Tools), func(t Tool) bool { return t.Kind == Builtin })
}

// Builtins returns the tools that every page gets.
func (r *Report) Builtins() []Tool {
	return slices.DeleteFunc(slices.Clone(r.Tools), func(t Tool) bool { return t.Kind != Builtin })
}

// Remaining returns the checks that still fail behind webmcpd, the costliest first.
func (r *Report) Remaining() []readiness.Check {
	lost := func(c readiness.Check) int { return 1000 * c.Weight * (c.Total - c.Passed.With) / max(c.Total, 1) }
	checks := slices.DeleteFunc(slices.Clone(r.Checks), func(c readiness.Check) bool { return c.Passed.With == c.Total })
	slices.SortStableFunc(checks, func(a, b readiness.Check) int { return lost(b) - lost(a) })
	return checks
}

// HasNotice reports whether there is a notice of this kind.
func (r *Report) HasNotice(kind string) bool {
	return slices.ContainsFunc(r.Notices, func(n Notice) bool { return n.Kind == kind })
}

// AppendNew appends the texts that a list does not have yet.
func AppendNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}
