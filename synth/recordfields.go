package synth

// A field is recorded by the value that it ends with, not by the keys and clicks that gave it that value.
// So whatever widget the engine can set can be recorded.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/recording"
)

const (
	maxWatchedFields = 500
	// maxRecordedOptions is the most options that become an enum.
	maxRecordedOptions = 12
)

// controlAt returns the control of the field that e is a part of, or nil.
func (r recorder) controlAt(e *page.Element) *page.Element {
	for _, field := range r.Fields {
		if standIn := field.Element.StandIn; standIn != nil && standIn.Contains(e) {
			return field.Element
		}
	}
	part := e.Closest(func(a *page.Element) bool {
		return r.FieldOf(a) != nil || a.IsLink() && a.Closest(r.isControlOfField) == nil
	})
	if part == nil || r.FieldOf(part) == nil {
		return nil
	}
	if part.Tag == "label" {
		return part.Labelled()
	}
	// A search box inside a dropdown is a part of that.
	return cmp.Or(part.Parent.Closest(r.isControlOfField), part)
}

// isControlOfField tells a field's own control from its label.
func (r recorder) isControlOfField(e *page.Element) bool {
	return e.Tag != "label" && r.FieldOf(e) != nil
}

func (r recorder) activate(control *page.Element) {
	r.Active, r.PopupFrom = control.Number, len(r.Events)
}

// activeField returns the field that the operator is working in, or nil.
func (r recorder) activeField() *forms.Field {
	if control := r.Page.ByNumber(r.Active); control != nil && r.Active != 0 {
		return r.FieldOf(control)
	}
	return nil
}

// isInPopup reports whether e, which is part of a field, lies in the list that another field has opened.
func (r recorder) isInPopup(e *page.Element) bool {
	field := r.activeField()
	return field != nil && field.Kind >= forms.Choice && r.isLiftedAbove(e, field) && r.FormOf(e) == nil
}

func (r recorder) isLiftedAbove(e *page.Element, field *forms.Field) bool {
	lifted := r.Page.ByNumber(r.gesture.Lifted)
	return lifted != nil && r.gesture.Lifted != 0 && lifted.Contains(e) && !lifted.Contains(field.Element)
}

// followPopup decides whether a press may be part of setting a field: on a date, an option, or the icon that offers them.
// It is recorded all the same, and taken back if the field then changes.
func (r recorder) followPopup(e *page.Element, judged Judged) {
	field := r.activeField()
	isOption := e.Closest(page.WithRole("option")) != nil
	acts := judged.Verdict != policy.Allow || judged.Kind == gate.Submit || gate.NamesCommand(e.Name())
	if field != nil && (isOption || !acts && r.isLiftedAbove(e, field)) {
		return
	}
	r.Active = 0
	if beside := r.fieldBeside(e); beside != nil && !acts {
		r.activate(beside.Element)
	}
}

// fieldBeside returns the field whose icon e is, or nil.
func (r recorder) fieldBeside(e *page.Element) *forms.Field {
	const largestGroup = 10
	if strings.ContainsFunc(e.Caption(), page.IsAlphanumeric) {
		return nil
	}
	for group := e.Parent; group != nil && group.Size() <= largestGroup; group = group.Parent {
		if control := group.Find(r.isControlOfField); control != nil {
			return r.FieldOf(control)
		}
	}
	return nil
}

func textOf(value any) string {
	if labels, isList := value.([]string); isList {
		return strings.Join(labels, ", ")
	}
	return fmt.Sprint(value)
}

func (r recorder) stateOf(field *forms.Field) recording.State {
	text := textOf(field.Value())
	if field.Secret != "" || r.isSecretText(text) && !field.IsLongText() {
		return recording.State{Value: fmt.Sprint(field.Filled())}
	}
	// The options are those that it had when it was first seen.
	known := r.States[field.Element.Number]
	return recording.State{Value: page.Digest(text), Length: len(text), Options: cmp.Or(known.Options, page.Digest(field.Offered()...))}
}

func (r recorder) isSecretText(text string) bool {
	return r.Redactor.Text(text) != text || strings.Contains(text, secrets.Mask) || slices.ContainsFunc(strings.Fields(text), secrets.LooksRandom)
}

// noteValues records the fields that the operator has changed. What the page changed, it will change again.
func (r recorder) noteValues() {
	hasChanged := func(field *forms.Field) bool {
		before, isKnown := r.States[field.Element.Number]
		return !isKnown || before.Value != r.stateOf(field).Value
	}
	var typed []*page.Element
	for _, path := range r.gesture.Typed {
		e := r.elementOn(path)
		if e != nil && r.controlAt(e) != nil && !r.isSearchBoxOfActive(e) {
			typed = append(typed, r.controlAt(e))
		}
	}
	if field := r.activeField(); field != nil && r.isWatched(field) && hasChanged(field) && r.tookFromPopup(field) {
		r.noteValue(r.Page.ByNumber(r.Active))
		r.PopupFrom = len(r.Events)
	}
	for _, control := range typed {
		if field := r.FieldOf(control); hasChanged(field) || field.Kind < forms.Choice {
			r.noteValue(control)
			r.activate(control)
		}
	}
	states := map[int]recording.State{}
	for _, field := range r.Fields {
		if len(states) < maxWatchedFields || field == r.activeField() {
			states[field.Element.Number] = r.stateOf(field)
		}
	}
	r.States = states
}

func (r recorder) isWatched(field *forms.Field) bool {
	_, isKnown := r.States[field.Element.Number]
	return isKnown
}

// isSearchBoxOfActive reports a box that only narrows the list that the active field has opened.
func (r recorder) isSearchBoxOfActive(e *page.Element) bool {
	field := r.activeField()
	if field == nil || field.Kind < forms.Choice || r.FieldOf(r.controlAt(e)) == field || e.Has("name") {
		return false
	}
	return e.Role == "searchbox" || e.HasHint("search", "filter") || e.Has("aria-autocomplete")
}

// tookFromPopup reports whether the presses since a field became active, if any, only served to set it. It then takes them back.
func (r recorder) tookFromPopup(field *forms.Field) bool {
	if r.PopupFrom >= len(r.Events) || r.PopupFrom < 0 {
		return true
	}
	pressed := r.Page.ByNumber(r.Last().Element)
	hasClosed := pressed == nil || pressed.Visibility != page.Visible
	if !field.Filled() || !hasClosed && field.Kind < forms.Choice && len(field.Element.Widget().Aliases) == 0 {
		return false
	}
	r.Events = r.Events[:r.PopupFrom]
	return true
}

func (r recorder) noteValue(control *page.Element) {
	field := r.FieldOf(control)
	label := strings.TrimRight(field.Label(), ": *")
	if field.Secret != "" || field.Kind == forms.Files {
		if field.Form == nil || !isLogin(field.Form) {
			r.omit("“" + label + "” is left for the person to fill.")
		}
		return
	}
	event := recording.Event{Kind: recording.Set, Element: control.Number, Words: label, Form: formKey(field.Form), Field: r.describeField(field)}
	if form := field.Form; form != nil {
		event.IsSearch = r.judge.atRest(form, form.Buttons()[0].Element).Search
		event.IsHarmless = event.IsSearch || form.Element.Tag == "form" && form.HasButton() && field.Kind <= forms.Number
	}
	var isNamed bool
	event.Target, isNamed = r.targetOf(control, reading.ForValue)
	if event.Pick != "" {
		event.Field.Key = ""
	}
	if event.Pick != "" && control.IsTickable() && field.Kind != forms.Choice {
		event.Field = &recording.Field{Type: string(policy.Boolean), Value: fmt.Sprint(control.IsChosen())}
		if field.Kind == forms.Choices {
			event.Words = field.OptionOf(control).Label
		}
	}
	if !isNamed {
		r.omit("Nothing tells the field “" + label + "” from others, so it was left out.")
		return
	}
	if last := r.Last(); last.Kind == recording.Set && last.Element == event.Element && last.Arrived == "" {
		event.ID, event.From = last.ID, last.From
		*last = event
		return
	}
	r.Add(event)
}

func (r recorder) describeField(field *forms.Field) *recording.Field {
	described := &recording.Field{
		Param: cmp.Or(naming.ParamOfLabel(field.Label()), field.Param()), Type: string(paramTypes[field.Kind]),
		Required: field.Required(), Value: textOf(field.Value()), Before: r.stateBeforeEdits(field),
	}
	if field.Form != nil {
		for _, key := range []string{strings.TrimRight(field.Label(), ": *"), field.Label(), field.Name()} {
			if found, _ := field.Form.Field(key); found == field && !r.isSecretText(key) {
				described.Key = cmp.Or(described.Key, key)
			}
		}
	}
	old := described.Before.Length
	if field.IsLongText() && old > 0 && old < len(described.Value) && page.Digest(described.Value[:old]) == described.Before.Value {
		described.Value, described.Appends = described.Value[old:], true
	}
	if r.isSecretText(described.Value) {
		described.Value, described.IsMasked = "", true
	}
	if options := field.Offered(); len(options) > 0 && !slices.ContainsFunc(options, r.isSecretText) {
		isAsFirstSeen := described.Before.Options == page.Digest(options...)
		described.IsClosed = len(options) <= maxRecordedOptions && isAsFirstSeen && !field.IsOpenEnded()
		described.Options = slices.DeleteFunc(first(options, maxRecordedOptions), func(label string) bool { return label == "(none)" })
	}
	return described
}

// stateBeforeEdits returns a field's state from before the operator began to fill its form.
func (r recorder) stateBeforeEdits(field *forms.Field) recording.State {
	for _, event := range slices.Backward(r.Events) {
		if event.Kind != recording.Set || event.Field == nil {
			break
		}
		if event.Element == field.Element.Number {
			return event.Field.Before
		}
	}
	return r.States[field.Element.Number]
}

var paramTypes = map[forms.Kind]policy.ParamType{
	forms.Text: policy.String, forms.Number: policy.Number, forms.Toggle: policy.Boolean, forms.Choice: policy.String, forms.Choices: policy.Array,
}
