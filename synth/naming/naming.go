// Package naming makes the names of tools and parameters.
package naming

import (
	"strconv"
	"strings"

	"webmcpd/safety/words"
)

// Clues is what a form says about its purpose.
type Clues struct {
	Search, HasPassword bool
	// Buttons holds the submit buttons' labels, the default first.
	Buttons []string
	// Titles holds the aria-label, legend, heading, and a search box's label or placeholder.
	Titles []string
	// Hints holds the form's id, name and class, and its buttons' names.
	Hints []string
	// Action is the path and query that the form is sent to.
	Action string
	// Hidden holds short hidden values that are not secret.
	Hidden map[string]string
	// Fields holds the fields' names and labels.
	Fields []string
}

// Tool names a form's tool.
func Tool(c Clues) string {
	switch {
	case c.Search:
		return "search"
	case c.HasPassword:
		return "log_in"
	}
	return "send_form"
}

// Param names a field's parameter.
func Param(name, label string) string {
	for _, source := range []string{name, label} {
		if cleaned := Clean(source); cleaned != "" {
			return cleaned[:min(len(cleaned), 27)]
		}
	}
	return "field"
}

// Clean makes a valid tool name of one that markup gives.
func Clean(markupName string) string {
	name := strings.Join(words.Split(markupName), "_")
	if !words.IsASCII(name) {
		return ""
	}
	return name[:min(len(name), 30)]
}

// Unique returns the first of name, name_2, name_3... that is not taken.
func Unique(name string, taken func(string) bool) string {
	unique := name
	for n := 2; taken(unique); n++ {
		unique = name + "_" + strconv.Itoa(n)
	}
	return unique
}
