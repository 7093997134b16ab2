package recording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/naming"
	"webmcpd/synth/task"
)

// Mode says what a tool does with a recorded value.
type Mode string

// The modes of a parameter.
const (
	Required Mode = "required"
	Optional Mode = "optional"
	Fixed    Mode = "fixed"
	Dropped  Mode = "dropped"
)

// Param is a value that the operator entered or picked.
type Param struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Label string `json:"label"`
	Type  string `json:"type"`
	// Value is the recorded one, unless the operator has given another.
	Value    string   `json:"value"`
	IsMasked bool     `json:"isMasked,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	Mode     Mode     `json:"mode"`
	Modes    []Mode   `json:"modes"`

	description string
}

// ParamEdit is what the operator has changed of a parameter.
type ParamEdit struct {
	Name  string  `json:"name"`
	Mode  Mode    `json:"mode"`
	Value *string `json:"value"`
}

func (p *Param) isOffered() bool { return p.Mode == Required || p.Mode == Optional }

// text returns what stands for the parameter in a step.
func (p *Param) text() string {
	if p.isOffered() {
		return "{" + p.Name + "}"
	}
	return Escape(p.Value)
}

// Escape keeps a text's braces from being read as a parameter's.
func Escape(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }

// params holds a tool's parameters, and says which belongs to what.
type params struct {
	all []*Param
	// ofValue and ofPick go by an event's ID.
	ofValue, ofPick map[int]*Param
}

func findParams(events []Event, edits map[string]ParamEdit) *params {
	ps := &params{ofValue: map[int]*Param{}, ofPick: map[int]*Param{}}
	var search *Param
	for i, event := range events {
		isPickedLater := func(later Event) bool { return isSameText(later.Pick, event.Entry) }
		switch {
		case event.Pick != "":
			ps.ofPick[event.ID] = ps.pick(event, event.Pick, search)
		case event.Entry != "" && (ps.withValue(event.Entry) != nil || slices.ContainsFunc(events[i:], isPickedLater)):
			ps.ofPick[event.ID] = ps.pick(event, event.Entry, search)
		}
		if event.Field == nil || event.Field.Param == "" {
			continue
		}
		ps.ofValue[event.ID] = ps.field(event)
		if event.IsSearch && event.Field.Type == string(policy.String) && event.Field.Options == nil {
			search = ps.ofValue[event.ID]
		}
	}
	ps.applyEdits(edits)
	return ps
}

func (ps *params) withValue(text string) *Param {
	for _, p := range ps.all {
		if p.Enum == nil && isSameText(p.Value, text) {
			return p
		}
	}
	return nil
}

// pick returns the parameter that picks a row. Words that were typed before, or searched for, need not be given twice.
func (ps *params) pick(event Event, words string, search *Param) *Param {
	p := ps.withValue(words)
	name := cmp.Or(paramName(event.PickLabel), "name")
	label := cmp.Or(event.PickLabel, "The row")
	switch {
	case p != nil:
	case search != nil && task.Says(words, search.Value, false):
		p = search
		p.Name = name
		p.Label = label
		p.Value = words
		p.description = "Words to search for, which must pick one result."
	default:
		p = &Param{ID: "pick" + strconv.Itoa(event.ID), Name: name, Label: label, Type: string(policy.String), Value: words}
		p.description = cmp.Or(event.PickLabel, "Its name") + ", or other words that pick one row."
		ps.all = append(ps.all, p)
	}
	p.Mode, p.Modes = Required, []Mode{Required, Fixed}
	return p
}

func (ps *params) field(event Event) *Param {
	field := event.Field
	p := &Param{
		ID: "value" + strconv.Itoa(event.ID), Name: field.Param, Label: event.Words, Type: field.Type, Value: field.Value, IsMasked: field.IsMasked,
		Mode: Optional, Modes: []Mode{Required, Optional, Fixed, Dropped}, description: event.Words,
	}
	isFirstValue := len(ps.ofValue) == 0
	if field.Required || isFirstValue {
		p.Mode = Required
	}
	if field.IsMasked {
		p.Modes = []Mode{Required, Optional, Dropped}
	}
	const examples = 5
	switch {
	case field.Appends:
		p.description = "Text to add at the end."
	case field.IsClosed && len(ps.ofPick) == 0: // another row may offer other options
		p.Enum = field.Options
	case field.Options != nil:
		p.description += ", such as " + strings.Join(field.Options[:min(len(field.Options), examples)], ", ")
	}
	ps.all = append(ps.all, p)
	return p
}

func (ps *params) applyEdits(edits map[string]ParamEdit) {
	taken := map[string]bool{}
	for _, p := range ps.all {
		edit := edits[p.ID]
		p.Name = naming.Unique(cmp.Or(cleanName(edit.Name), p.Name), func(name string) bool { return taken[name] })
		taken[p.Name] = true
		if slices.Contains(p.Modes, edit.Mode) {
			p.Mode = edit.Mode
		}
		if edit.Value != nil && !p.IsMasked {
			p.Value = *edit.Value
		}
	}
}

// cleanName makes a name that a policy accepts of whatever was typed, or returns "".
func cleanName(typed string) string { return naming.Clean(strings.ReplaceAll(typed, ".", " ")) }

// paramName names a parameter after a column's heading, or returns "".
func paramName(heading string) string {
	const mostWords = 3
	words := strings.Fields(strings.ToLower(heading))
	return cleanName(strings.Join(words[:min(len(words), mostWords)], " "))
}
