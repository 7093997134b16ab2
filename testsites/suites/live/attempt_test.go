//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/testsites/harness/browser"
)

const (
	maxCalls = 40
	// glance is how often the person looks for a question.
	glance = 200 * time.Millisecond
)

var codeTools = []string{"browser_evaluate", "browser_run_code_unsafe"}

// attempt is one task on one side.
type attempt struct {
	side
	t    *testing.T
	task Task
	// listed maps the names of the tools now on offer to their definitions.
	listed map[string]string
	// printed holds what the model has been shown in this run, and need not be shown again.
	printed map[string]bool

	calls, questions     int
	results, definitions []string
	transcript           strings.Builder
}

// introduction gives the task, the server's instructions and its tools.
func (a *attempt) introduction() string {
	text := "TASK: " + a.task.Wording + "\n"
	if instructions := a.session.InitializeResult().Instructions; instructions != "" {
		a.definitions = append(a.definitions, instructions)
		text += "The server says: " + instructions + "\n"
	}
	return text + a.toolChanges()
}

// toolChanges lists the tools again, as a client does, and says what is new and what is gone.
func (a *attempt) toolChanges() string {
	list, err := a.session.ListTools(a.t.Context(), nil)
	if err != nil {
		return "The tools could not be listed: " + err.Error() + "\n"
	}
	var text strings.Builder
	now := map[string]string{}
	for _, tool := range list.Tools {
		if slices.Contains(codeTools, tool.Name) {
			continue
		}
		definition := browser.Result{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema}.JSON()
		now[tool.Name] = definition
		if a.listed[tool.Name] == definition {
			continue
		}
		if !slices.Contains(a.definitions, definition) {
			a.definitions = append(a.definitions, definition)
		}
		if a.printed[definition] {
			fmt.Fprintf(&text, "Tool, as defined before: %s\n", tool.Name)
		} else {
			fmt.Fprintf(&text, "Tool: %s\n", definition)
		}
		a.printed[definition] = true
	}
	for _, name := range slices.Sorted(maps.Keys(a.listed)) {
		if now[name] == "" {
			fmt.Fprintf(&text, "No longer offered: %s\n", name)
		}
	}
	a.listed = now
	return text.String()
}

// call runs one tool while the person approves whatever is asked.
func (a *attempt) call(name, input string) string {
	if a.calls == maxCalls {
		return "This task has used all its calls. End it with done.\n"
	}
	var arguments map[string]any
	if err := json.Unmarshal([]byte(input), &arguments); err != nil {
		return "The arguments are no JSON object: " + err.Error() + "\n"
	}
	a.calls++
	if slices.Contains(codeTools, name) {
		return "There is no such tool.\n"
	}
	answered := make(chan string, 1)
	go func() {
		reply, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		if err != nil {
			answered <- "Error: " + err.Error()
			return
		}
		answered <- textOf(reply)
	}()
	text, _ := approveUntil(a, answered, nil)
	a.results = append(a.results, text)
	return text + "\n" + a.toolChanges()
}

// approveUntil answers the person's questions until a value comes, or the time is over.
func approveUntil[T any](a *attempt, values <-chan T, over <-chan time.Time) (value T, came bool) {
	for glances := time.Tick(glance); ; {
		select {
		case value = <-values:
			return value, true
		case <-over:
			return value, false
		case <-glances:
			a.approve()
		}
	}
}

// approve keeps a picture of the panel, if there is one, and presses Approve once that can be done.
func (a *attempt) approve() {
	if a.tab == nil || !a.tab.HasPanel() {
		return
	}
	text := a.tab.Panel().Text()
	a.tab.Screenshot(filepath.Join(*outFolder, fmt.Sprintf("%s-%d.png", a.task.ID, a.questions+1)))
	if a.tab.TryAnswer("Approve") {
		a.questions++
		fmt.Fprintf(&a.transcript, "? %s\n", strings.Join(strings.Fields(text), " "))
	}
}
