// Package result shapes what agents receive: results, failures, and the budget
// that longer content is paged through.
package result

import (
	"fmt"
	"slices"
	"unicode/utf16"
)

// Status says how a call ended.
type Status string

// The statuses of a call that worked.
const (
	OK         Status = "ok"
	Filled     Status = "filled"
	Done       Status = "done"
	Navigating Status = "navigating"
	Prepared   Status = "prepared"
	Simulated  Status = "simulated"
)

// The statuses of a failure.
const (
	Invalid     Status = "invalid"
	Refused     Status = "refused"
	Declined    Status = "declined"
	Stale       Status = "stale"
	Unavailable Status = "unavailable"
	Unknown     Status = "unknown"
)

// IsFailure reports whether a result with this status has isError set.
func (s Status) IsFailure() bool {
	return slices.Contains([]Status{Invalid, Refused, Declined, Stale, Unavailable, Unknown}, s)
}

// Member is one key of an Object and its value.
type Member struct {
	Key   string
	Value any
}

// Object is a JSON object that keeps its keys in order, so that what matters is read first.
type Object []Member

// Result starts a result.
func Result(status Status) Object {
	if status.IsFailure() {
		return Object{{"status", status}, {"isError", true}}
	}
	return Object{{"status", status}}
}

// With returns a copy of o with the key set.
func (o Object) With(key string, value any) Object {
	if i := slices.IndexFunc(o, func(m Member) bool { return m.Key == key }); i >= 0 {
		o = slices.Clone(o)
		o[i].Value = value
		return o
	}
	return append(slices.Clip(o), Member{key, value})
}

// Maybe is With, except that an empty value costs nothing.
func (o Object) Maybe(key string, value any) Object {
	switch v := value.(type) {
	case string:
		if v == "" {
			return o
		}
	case bool:
		if !v {
			return o
		}
	case []string:
		if len(v) == 0 {
			return o
		}
	case Object:
		if len(v) == 0 {
			return o
		}
	}
	return o.With(key, value)
}

// Without returns a copy of o that lacks these keys.
func (o Object) Without(keys ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return slices.Contains(keys, m.Key) })
}

// Get returns the value of a key, or nil.
func (o Object) Get(key string) any {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// Text returns the value of a key if that is a text, or else "".
func (o Object) Text(key string) string {
	text, _ := o.Get(key).(string)
	return text
}

// List returns the value of a key if that is a list, or else nil.
func (o Object) List(key string) []any {
	list, _ := o.Get(key).([]any)
	return list
}

// Status returns the status of a result.
func (o Object) Status() Status {
	status, _ := o.Get("status").(Status)
	return status
}

// Length counts UTF-16 units, as browsers do.
func Length(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// Failure is an error that an agent is told about.
type Failure struct { //nolint:errname // the contract's word for it
	Status  Status
	Message string
	// Details become further members of the result.
	Details Object
}

// Fail returns a Failure whose message should say what to do next.
func Fail(status Status, format string, args ...any) *Failure {
	return &Failure{Status: status, Message: fmt.Sprintf(format, args...)}
}

// With adds a detail, unless it is empty.
func (f *Failure) With(key string, value any) *Failure {
	f.Details = f.Details.Maybe(key, value)
	return f
}

func (f *Failure) Error() string { return f.Message }

// Result returns the failure as a result.
func (f *Failure) Result() Object {
	return append(Result(f.Status).With("message", f.Message), f.Details...)
}
