package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// evaluation is the reply to Runtime.evaluate and Runtime.callFunctionOn.
type evaluation struct {
	Result struct {
		Value    json.RawMessage
		ObjectID string
	}
	ExceptionDetails *struct {
		Text      string
		Exception struct {
			Description string
			Value       json.RawMessage
		}
	}
}

func (e *evaluation) decode(out any) error {
	if details := e.ExceptionDetails; details != nil {
		return errors.New(cmp.Or(details.Exception.Description, string(details.Exception.Value), details.Text))
	}
	if out == nil || e.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(e.Result.Value, out)
}

// Eval runs a script in the top document, awaits its value if that is a promise, and decodes it
// into out as JSON. out may be nil; undefined leaves it unchanged.
func (tab *Tab) Eval(script string, out any) {
	tab.t.Helper()
	tab.check(fmt.Sprintf("evaluating %.200q", script), tab.TryEval(script, out))
}

// TryEval is Eval for scripts that may throw: it returns the error and does not fail the test.
func (tab *Tab) TryEval(script string, out any) error {
	var reply evaluation
	params := map[string]any{"expression": script, "awaitPromise": true, "returnByValue": out != nil}
	if err := tab.send("Runtime.evaluate", params, &reply); err != nil {
		return err
	}
	return reply.decode(out)
}

// EvalString returns the value of a script that gives a string.
func (tab *Tab) EvalString(script string) string {
	tab.t.Helper()
	var value string
	tab.Eval(script, &value)
	return value
}

// Is reports whether an expression is truthy now.
func (tab *Tab) Is(expression string) bool {
	tab.t.Helper()
	var value bool
	tab.Eval(truthy(expression), &value)
	return value
}

// Text returns the rendered text of the first element that matches a selector.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return tab.EvalString(query(selector) + ".innerText")
}

// WaitFor waits until an expression is truthy. It outlasts exceptions and navigations.
func (tab *Tab) WaitFor(expression string) {
	tab.t.Helper()
	tab.await(expression, func() error {
		var value bool
		if err := tab.TryEval(truthy(expression), &value); err != nil || value {
			return err
		}
		return errors.New("it stayed false")
	})
}

// BeforeLoad runs a script in every later document, ahead of the document's own scripts.
func (tab *Tab) BeforeLoad(script string) {
	tab.t.Helper()
	tab.CDP("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": script}, nil)
}

// object returns a handle on the object that an expression gives.
func (tab *Tab) object(expression string) (string, error) {
	var reply evaluation
	if err := tab.send("Runtime.evaluate", map[string]any{"expression": expression}, &reply); err != nil {
		return "", err
	}
	if err := reply.decode(nil); err != nil || reply.Result.ObjectID != "" {
		return reply.Result.ObjectID, err
	}
	return "", errNoElement
}

var errNoElement = errors.New("there is no such element")

// apply calls a JavaScript function with an object as its argument.
func (tab *Tab) apply(function, object string, out any) error {
	var reply evaluation
	err := tab.send("Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": function,
		"objectId":            object,
		"arguments":           []any{map[string]any{"objectId": object}},
		"awaitPromise":        true,
		"returnByValue":       out != nil,
	}, &reply)
	if err != nil {
		return err
	}
	return reply.decode(out)
}

// Quote returns text as a JavaScript string literal.
func Quote(text string) string {
	literal, _ := json.Marshal(text) // a string always encodes
	return string(literal)
}

func query(selector string) string { return "document.querySelector(" + Quote(selector) + ")" }

func truthy(expression string) string { return "(async () => !!(await (" + expression + "\n)))()" }
