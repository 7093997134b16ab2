package forms

import (
	"slices"

	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Step says what one field is to hold. It travels with the plan, and so outlives the page's elements.
type Step struct {
	// Element is the control's number. Name and Label find the field again if the page draws it anew.
	Element int    `json:"element"`
	Name    string `json:"name,omitempty"`
	Label   string `json:"label,omitempty"`
	// Row is its rowKey, if other rows have a field of that name.
	Row string `json:"row,omitempty"`
	// Key is the agent's name for the field.
	Key string `json:"key,omitempty"`
	// Value is text, a boolean, or a list of the labels of options.
	Value any `json:"value"`
	// Option is the label of the one box in a group that a boolean is for.
	Option string `json:"option,omitempty"`
	// Files describes what is attached.
	Files []page.File `json:"files,omitempty"`
	// Before is the digest of what the field held.
	Before string `json:"before,omitempty"`
	// Waiting is set while Value is as the agent gave it, because the page does not offer it yet.
	Waiting bool `json:"waiting,omitempty"`
	// Tries counts how often the field has been written.
	Tries int `json:"tries,omitempty"`
	// Writes are what the shim has to do on the present page.
	Writes []Write `json:"-"`
}

// Text returns the step's value if that is text or a label, or else the first of its labels.
func (s Step) Text() string {
	value := s.Value
	if list, isList := value.([]any); isList && len(list) > 0 {
		value = list[0]
	}
	text, _ := value.(string)
	return text
}

// Write sets one control.
type Write struct {
	Element int `json:"element"`
	// Value is text, a boolean, or a list of Picks or of files.
	Value any `json:"value"`
}

// Pick names an option by what it is. Its place may change before it is chosen.
type Pick struct {
	Value string `json:"value"`
	Text  string `json:"text"`
}

// NotYetError is a failure that setting another field may cure, by adding an option or a field or by enabling one.
type NotYetError struct{ *result.Failure }

func (e NotYetError) Unwrap() error { return e.Failure }

func (o Option) pick() Pick { return Pick{Value: o.Value, Text: o.text} }

func (f *Field) step(key string, value any, writes ...Write) Step {
	step := Step{Element: f.Element.Number, Name: f.Name(), Label: f.Label(), Key: key, Value: value, Before: valueDigest(f.Value()), Writes: writes}
	if len(f.index.namesakesOf(f).fields) > 1 {
		step.Row = f.rowKey()
	}
	return step
}

// Postpone returns a step for a value that the field does not take yet.
func (f *Field) Postpone(key string, value any) Step {
	step := f.step(key, value)
	step.Waiting = true
	return step
}

// Again plans a step anew, on the page as it is now.
func (f *Field) Again(step Step) (Step, error) {
	if option := f.optionOfStep(step); option != nil {
		return f.Tick(option.Element, step.Value == true)
	}
	return f.Set(step.Key, step.Value, false)
}

func (f *Field) optionOfStep(step Step) *Option {
	at := slices.IndexFunc(f.Options(), func(o Option) bool { return o.Label == step.Option })
	if at < 0 {
		return nil
	}
	return &f.Options()[at]
}

func valueDigest(value any) string { return page.Digest(string(result.JSON(value))) }

// IsAsBefore reports whether the field holds what it did when the step was planned.
func (f *Field) IsAsBefore(step Step) bool { return valueDigest(f.Value()) == step.Before }

// FieldOfStep returns the field that a step is for, or nil if it has left the page.
// A list that is drawn again may give an element to another row, so a box must keep its label too.
func (x *Index) FieldOfStep(step Step) *Field {
	_, isTick := step.Value.(bool)
	isSame := func(field *Field) bool {
		if step.Option != "" {
			return field.Name() == step.Name && field.optionOfStep(step) != nil
		}
		return field.Name() == step.Name && field.Label() == step.Label
	}
	numbered := x.fieldOf[x.Page.ByNumber(step.Element)]
	if numbered != nil && (!isTick || isSame(numbered) || numbered.Holds(step)) {
		return numbered
	}
	found := slices.DeleteFunc(slices.Clone(x.Fields), func(field *Field) bool { return !isSame(field) })
	if len(found) == 0 && step.Name != "" && !isTick {
		found = slices.DeleteFunc(slices.Clone(x.Fields), func(field *Field) bool { return field.Name() != step.Name })
	}
	found = slices.DeleteFunc(found, func(field *Field) bool { return !field.isInRow(step.Row) })
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
