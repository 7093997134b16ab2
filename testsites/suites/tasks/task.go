package tasks

import (
	"strings"
	"testing"

	"webmcpd/testsites/sites/realapp"
)

// Task is one thing that a person asks for. It starts logged in, on the data
// that the application is started with.
type Task struct {
	ID   string
	Kind realapp.Kind
	// Start is the path and query of the first page.
	Start   string
	Wording string
	// Answer holds what the last result must show, if the task is a question.
	Answer []string
	// Done reports whether the application's state shows the task done. It is nil for a question.
	Done func(*realapp.App) bool

	path func(*walk)
}

// Record is what one run of a task showed the agent.
type Record struct {
	// Calls holds each call's tool and arguments, and Results its result as text.
	Calls, Results []string
	// Definitions holds the tool list, as JSON, each time that it had changed.
	Definitions []string
}

// Run walks the task's path with an agent whose page is at Start, and fails the test unless the task is solved.
func (task Task) Run(t testing.TB, app *realapp.App, agent Agent) Record {
	t.Helper()
	return task.solve(t, app, func() Record {
		w := &walk{t: t, agent: agent}
		task.path(w)
		return w.Record
	})
}

func (task Task) solve(t testing.TB, app *realapp.App, attempt func() Record) Record {
	t.Helper()
	if task.Done != nil && task.Done(app) {
		t.Fatalf("%s is done before it has begun", task.ID)
	}
	record := attempt()
	last := record.Results[len(record.Results)-1]
	if task.Done != nil && !task.Done(app) {
		t.Fatalf("%s: the application's state does not show it done. The last result was %s", task.ID, last)
	}
	for _, part := range task.Answer {
		if !strings.Contains(last, part) {
			t.Fatalf("%s: the last result lacks %q: %s", task.ID, part, last)
		}
	}
	return record
}

// On returns the tasks of one application. In this order they can share an instance of it.
func On(kind realapp.Kind, tasks []Task) []Task {
	var chosen []Task
	for _, task := range tasks {
		if task.Kind == kind {
			chosen = append(chosen, task)
		}
	}
	return chosen
}

// Kinds lists the applications that have tasks.
var Kinds = []realapp.Kind{realapp.DokuWiki, realapp.MediaWiki, realapp.WordPress, realapp.Adminer}
