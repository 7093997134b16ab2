package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Pending is a tool call that has been started.
type Pending struct {
	tab    *Tab
	name   string
	poll   func() *outcome // nil while the call runs
	cancel func()
}

type outcome struct {
	output []byte
	err    error
}

var errStillRunning = errors.New("the call is still running")

// Done reports whether the call has ended.
func (p *Pending) Done() bool { return p.poll() != nil }

// Cancel aborts the call, as its caller would.
func (p *Pending) Cancel() {
	p.tab.t.Helper()
	p.cancel()
}

// Wait returns the call's result. It fails the test if the call ends without one.
func (p *Pending) Wait() Result {
	p.tab.t.Helper()
	result, err := p.Outcome()
	p.tab.check("calling "+p.name, err)
	return result
}

// Outcome is Wait for a call that may throw, be cancelled or lose its page.
func (p *Pending) Outcome() (Result, error) {
	p.tab.t.Helper()
	p.tab.await("the result of "+p.name, func() error {
		if p.Done() {
			return nil
		}
		return errStillRunning
	})
	ended := p.poll()
	if ended.err != nil {
		return nil, ended.err
	}
	var result Result
	if err := json.Unmarshal(ended.output, &result); err != nil {
		return nil, fmt.Errorf("the result %q is not a JSON object: %w", ended.output, err)
	}
	return result, nil
}

// Result is a decoded JSON object. Its accessors give zero values for what is missing.
type Result map[string]any

// Status returns the result's status.
func (r Result) Status() string { return r.String("status") }

// String returns a string member.
func (r Result) String(key string) string {
	value, _ := r[key].(string)
	return value
}

// Object returns a member that is an object.
func (r Result) Object(key string) Result {
	value, _ := r[key].(map[string]any)
	return value
}

// List returns the objects in an array member.
func (r Result) List(key string) []Result {
	var list []Result
	for _, object := range items[map[string]any](r[key]) {
		list = append(list, object)
	}
	return list
}

// Strings returns the strings in an array member.
func (r Result) Strings(key string) []string { return items[string](r[key]) }

func items[T any](array any) []T {
	var list []T
	values, _ := array.([]any)
	for _, value := range values {
		if item, ok := value.(T); ok {
			list = append(list, item)
		}
	}
	return list
}

// JSON returns the result as compact JSON with sorted keys. As in JSON.stringify, <, > and & stay as they are.
func (r Result) JSON() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		panic(err) // it was decoded from JSON
	}
	return strings.TrimSuffix(text.String(), "\n")
}
