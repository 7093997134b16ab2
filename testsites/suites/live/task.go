// Package live gives tasks on real applications to a model of your choice, through webmcpd or
// through Playwright MCP, and counts its calls, its tokens and the questions that it causes.
package live

import (
	"regexp"
	"strings"

	"webmcpd/testsites/sites/realapp"
)

// Task is one thing that a person asks for. It starts on the home page, logged in.
// The tasks of one application share an instance of it, so none may depend on another.
type Task struct {
	ID      string
	Wording string
	// Writes is how many times a person doing the task would save or send something.
	Writes int
	// Answer holds patterns that the model's answer must match.
	Answer []string

	Kind realapp.Kind `json:"-"`
	// Done reports whether the application's state shows the task done. It is nil for a question.
	Done func(*realapp.App) bool `json:"-"`

	// URL is the first page of a task on a site that is already running, given in a file.
	URL string
	// SetUp and Solved are JavaScript expressions for such a task. The text that SetUp gives is added to the wording.
	SetUp, Solved string
}

func (task Task) accepts(answer string) bool {
	return matchesAll(answer, "(?i)", task.Answer)
}

func matchesAll(text, flags string, patterns []string) bool {
	for _, pattern := range patterns {
		if !regexp.MustCompile(flags + pattern).MatchString(text) {
			return false
		}
	}
	return true
}

// stores returns the check that the application's content matches every pattern.
func stores(patterns ...string) func(*realapp.App) bool {
	return func(app *realapp.App) bool { return matchesAll(app.Content(), "(?m)", patterns) }
}

// gives returns the check that a query gives these rows, a line each, with "|" between columns.
func gives(query, want string) func(*realapp.App) bool {
	return func(app *realapp.App) bool {
		var lines []string
		for _, row := range app.SQL(query) {
			lines = append(lines, strings.Join(row, "|"))
		}
		return strings.Join(lines, "\n") == want
	}
}

// fileMatches returns the check that one of the application's files matches every pattern.
func fileMatches(name string, patterns ...string) func(*realapp.App) bool {
	return func(app *realapp.App) bool { return matchesAll(app.File(name), "(?s)", patterns) }
}
