package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
)

// Tool is a tool's definition as document.modelContext lists it.
type Tool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description"`
	InputSchema Result          `json:"inputSchema"`
	Annotations map[string]bool `json:"annotations,omitempty"`
}

const listTools = `(async () => [...await document.modelContext.getTools()].map(
	({name, title, description, inputSchema, annotations}) => ({name, title, description, inputSchema, annotations})))()`

// Tools returns the tools that are registered now.
func (tab *Tab) Tools() []Tool {
	tab.t.Helper()
	var tools []Tool
	tab.Eval(listTools, &tools)
	return tools
}

// ToolNames returns the names of the tools that are registered now.
func (tab *Tab) ToolNames() []string {
	tab.t.Helper()
	return names(tab.Tools())
}

// Tool waits until a tool is registered and returns its definition.
func (tab *Tab) Tool(name string) Tool {
	tab.t.Helper()
	var tool Tool
	tab.await("the tool "+name, func() error {
		var tools []Tool
		if err := tab.TryEval(listTools, &tools); err != nil {
			return err
		}
		i := slices.Index(names(tools), name)
		if i < 0 {
			return fmt.Errorf("the page has only %v", names(tools))
		}
		tool = tools[i]
		return nil
	})
	return tool
}

func names(tools []Tool) []string {
	list := make([]string, len(tools))
	for i, tool := range tools {
		list[i] = tool.Name
	}
	return list
}

// Args is a tool's input. Calls also accept nil, JSON text, or anything else that encodes as a JSON object.
type Args = map[string]any

// Call waits until a tool is registered, calls it and returns its result.
func (tab *Tab) Call(name string, args any) Result {
	tab.t.Helper()
	return tab.Start(name, args).Wait()
}

// Start begins a call without waiting for its result. In Native mode it goes through the DevTools
// protocol's WebMCP domain, and otherwise through document.modelContext.
func (tab *Tab) Start(name string, args any) *Pending {
	tab.t.Helper()
	if tab.mode != Native {
		return tab.StartInPage(name, args)
	}
	input := tab.prepareCall(name, args)
	var reply struct{ InvocationID string }
	// Chromium 156 wants toolName, which cdproto's typed command no longer has.
	tab.CDP("WebMCP.invokeTool", map[string]any{"frameId": tab.position().frame, "toolName": name, "input": input}, &reply)
	return &Pending{
		tab: tab, name: name,
		poll: func() *outcome { return tab.nativeOutcome(reply.InvocationID) },
		cancel: func() {
			tab.CDP("WebMCP.cancelInvocation", map[string]any{"invocationId": reply.InvocationID}, nil)
		},
	}
}

func (tab *Tab) nativeOutcome(invocation string) *outcome {
	tab.events.Lock()
	defer tab.events.Unlock()
	response := tab.events.responses[invocation]
	switch {
	case response == nil:
		return nil
	case response.Status == "Completed":
		// Chromium hands over some JSON results parsed and others as text.
		var text string
		if json.Unmarshal(response.Output, &text) == nil {
			return &outcome{output: []byte(text)}
		}
		return &outcome{output: response.Output}
	case response.Exception != nil:
		return &outcome{err: errors.New(describe(response.Exception))}
	default:
		return &outcome{err: fmt.Errorf("%s %s", response.Status, response.ErrorText)}
	}
}

const executeInPage = `(async () => {
	const tool = [...await document.modelContext.getTools()].find(tool => tool.name === %s);
	return document.modelContext.executeTool(tool, %s, {signal: (%s = new AbortController()).signal});
})()`

var callsInPage atomic.Int64

// StartInPage is Start through document.modelContext in either mode, as Playwright's MCP server
// does it. Such a call loses its result if the page navigates first.
func (tab *Tab) StartInPage(name string, args any) *Pending {
	tab.t.Helper()
	input := tab.prepareCall(name, args)
	controller := fmt.Sprintf("window[Symbol.for('test call %d')]", callsInPage.Add(1))
	script := fmt.Sprintf(executeInPage, Quote(name), input, controller)
	var finished atomic.Pointer[outcome]
	go func() {
		var reply evaluation
		var text string
		err := tab.sendContext(tab.ctx, "Runtime.evaluate", map[string]any{"expression": script, "awaitPromise": true}, &reply)
		if err == nil {
			err = reply.decode(&text)
		}
		finished.Store(&outcome{[]byte(text), err})
	}()
	// Calls must reach the page in the order in which they were started.
	tab.WaitUntil(name+" to start", func() bool {
		var started bool
		return finished.Load() != nil || tab.TryEval("!!"+controller, &started) == nil && started
	})
	return &Pending{tab: tab, name: name, poll: finished.Load, cancel: func() { tab.Eval(controller+"?.abort()", nil) }}
}

func (tab *Tab) prepareCall(name string, args any) json.RawMessage {
	tab.t.Helper()
	tab.Tool(name)
	tab.documentAtLastCall = tab.position().document
	if text, ok := args.(string); ok {
		return json.RawMessage(text)
	}
	input, err := json.Marshal(args)
	tab.check("encoding the input of "+name, err)
	if string(input) == "null" {
		return json.RawMessage("{}")
	}
	return input
}
