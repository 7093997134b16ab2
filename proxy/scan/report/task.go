package report

import "strings"

// Task is the way to fill and send a form from any page. A pack makes a task tool of it.
type Task struct {
	URL string
	// Presses name the controls that bring the form up.
	Presses       []string
	Title, Button string
	Fields        []TaskField
}

// TaskField is a field, by the key that finds it, and its parameter.
type TaskField struct {
	Key, Param, Type, Description string
	Enum                          []string
	Required                      bool
}

// StepText keeps a page's words from being read as a step's placeholders.
func StepText(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }
