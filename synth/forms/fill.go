package forms

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Fail returns a failure that names the field as the agent did.
func (f *Field) Fail(key string, status result.Status, reason string) *result.Failure {
	return result.Fail(status, "%s: %s.", cmp.Or(key, f.Label()), reason).With("field", cmp.Or(key, f.Label()))
}

// CheckSettable fails if an agent may not set the field.
func (f *Field) CheckSettable(key string) error {
	if f.Secret != "" {
		return f.Fail(key, result.Refused, "only the person can fill this "+string(f.Secret)+" field. Fill the rest and submit, and they will be asked for it")
	}
	if lock := f.Lock(); lock != "" {
		return NotYetError{f.Fail(key, result.Invalid, "the field is "+lock+". Leave it out")}
	}
	return nil
}

// Set checks a value and returns the step that gives it to the field. Key is the
// agent's name for the field. When strict, the value's JSON type must be the schema's.
func (f *Field) Set(key string, value any, strict bool) (Step, error) {
	if err := f.CheckSettable(key); err != nil {
		return Step{}, err
	}
	if f.Kind == Files {
		return f.attach(key, value)
	}
	// A text box with suggestions may turn out to take several.
	if _, isList := value.([]any); f.Kind >= Choice || isList && f.list() != nil {
		return f.choose(key, value, strict)
	}
	converted, err := f.convert(value, strict)
	if err != nil {
		return Step{}, f.Fail(key, result.Invalid, err.Error())
	}
	return f.step(key, converted, Write{f.Element.Number, converted}), nil
}

func (f *Field) convert(value any, strict bool) (any, error) {
	text, scalar := asText(value)
	_, isText := value.(string)
	switch f.Kind {
	case Toggle:
		on, ok := asBool(value)
		if !ok || strict && value != on {
			return nil, errors.New("must be true or false")
		}
		return on, nil
	case Number:
		if text == "" && isText && !strict {
			return "", nil
		}
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || strict && isText {
			return nil, errors.New("must be a number")
		}
		return formatNumber(number), f.checkNumber(number)
	}
	if !scalar || strict && !isText {
		return nil, errors.New("must be a string")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return text, f.checkText(text)
}

func asText(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case float64:
		return formatNumber(v), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

func asBool(value any) (on, ok bool) {
	text, _ := asText(value)
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1", "checked":
		return true, true
	case "false", "off", "no", "0", "unchecked":
		return false, true
	}
	return false, false
}

func (f *Field) choose(key string, value any, strict bool) (Step, error) {
	list, isList := value.([]any)
	if !isList {
		list = f.splitLabels(value)
	}
	if f.Kind == Choice && isList && !f.IsOpenEnded() {
		return Step{}, f.Fail(key, result.Invalid, "takes one option, not a list")
	}
	if f.Kind == Choices && !isList && strict && f.list() == nil {
		return Step{}, f.Fail(key, result.Invalid, "must be a list of options")
	}
	var picked []Option
	labels := []any{}
	for _, item := range list {
		option, err := f.optionFor(key, item)
		if err != nil {
			return Step{}, err
		}
		if !slices.Contains(picked, option) {
			picked, labels = append(picked, option), append(labels, option.Label)
		}
	}
	if f.Kind == Choice && len(labels) == 1 {
		return f.step(key, labels[0], f.writesFor(picked)...), nil
	}
	return f.step(key, labels, f.writesFor(picked)...), nil
}

func (f *Field) optionFor(key string, item any) (Option, error) {
	text, isScalar := asText(item)
	at := f.findOption(text)
	if option, isNew := f.newOption(text); isNew && at < 0 {
		return option, nil
	}
	problem := "has no such option. Pass one of the options"
	if isScalar && at >= 0 {
		option := f.Options()[at]
		if !option.Disabled || option.Chosen {
			return option, nil
		}
		problem = "that option is disabled"
	}
	return Option{}, NotYetError{f.Fail(key, result.Invalid, problem).With("options", Nearest(text, f.Offered()))}
}

func (f *Field) writesFor(picked []Option) []Write {
	if f.Element.Tag == "select" || f.list() != nil {
		picks := []Pick{}
		for _, option := range picked {
			picks = append(picks, option.pick())
		}
		return []Write{{f.Element.Number, picks}}
	}
	var writes []Write
	for _, option := range f.Options() {
		wanted := slices.Contains(picked, option)
		if wanted || f.Kind == Choices && option.Chosen && !option.Disabled {
			writes = append(writes, Write{option.Element.Number, wanted})
		}
	}
	return writes
}

// Tick returns the step that turns one box or radio of the field on or off.
func (f *Field) Tick(control *page.Element, on bool) (Step, error) {
	if err := f.CheckSettable(""); err != nil {
		return Step{}, err
	}
	if control.IsDisabled() {
		return Step{}, f.Fail("", result.Invalid, "that option is disabled")
	}
	if control.Role == "radio" && !on {
		return Step{}, f.Fail("", result.Invalid, "a radio is turned off by choosing another").With("options", Nearest("", f.Offered()))
	}
	step := f.step("", on, Write{control.Number, on})
	step.Element = control.Number
	if f.Kind >= Choice {
		step.Option = f.OptionOf(control).Label
	}
	return step, nil
}

// Field returns the field that an agent means by a name, a label or a ref.
func (f *Form) Field(key string) (*Field, error) {
	folded, wanted := loosely(tidy(key)), words.Split(key)
	byRef := f.index.fieldOf[f.index.ControlFor(f.index.Page.ByRef(key))]
	tests := []func(*Field) bool{
		func(field *Field) bool { return field.Name() == key || byRef == field },
		func(field *Field) bool { return field.foldedLabel() == folded },
		func(field *Field) bool { return field.Param() == key || field.Element.Attr("id") == key },
		func(field *Field) bool { return strings.EqualFold(strings.TrimSuffix(field.Name(), "[]"), key) },
	}
	// The name of a decoy or a hidden input must not slide onto a real field with a like label.
	if !slices.ContainsFunc(f.Controls, func(e *page.Element) bool { return e.Attr("name") == key }) {
		tests = append(tests, func(field *Field) bool {
			label := words.Split(field.Label())
			return len(wanted) > 0 && len(label) >= len(wanted) && slices.Equal(label[:len(wanted)], wanted)
		})
	}
	for _, matches := range tests {
		found := slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return !matches(field) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			var options []string
			for _, field := range found[:min(len(found), 8)] {
				options = append(options, field.Element.Ref()+" is "+Quote(field.Label())+" ("+f.index.Label(field.Name(), 40)+")")
			}
			return nil, result.Fail(result.Invalid, "%s: several fields have that name. Use a ref as the key.", key).
				With("field", key).With("options", options)
		}
	}
	var labels []string
	for _, field := range f.Settable() {
		labels = append(labels, field.Label())
	}
	failure := result.Fail(result.Invalid, "%s: the form has no such field that a person could fill.", key)
	return nil, NotYetError{failure.With("field", key).With("options", Nearest(key, labels))}
}
