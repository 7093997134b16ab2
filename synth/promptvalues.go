package synth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/subject"
)

// maxUnchanged bounds the values in a prompt that the agent did not set.
const maxUnchanged = 300

// PromptValue is one value that would be sent.
type PromptValue struct {
	Label string `json:"label"`
	Value string `json:"value"`
	// Was is the old value, where the engine knows it.
	Was string `json:"was,omitempty"`
	// Place is the heading that the field stands under.
	Place   string `json:"place,omitempty"`
	Element int    `json:"element,omitempty"`
	// Changed is set for a field that an agent has set.
	Changed bool `json:"changed,omitempty"`
	Secret  bool `json:"secret,omitempty"`
	// Minor is set for a change that is only the page's own bookkeeping.
	Minor bool `json:"minor,omitempty"`
	// Typed is set for text, which tells more about a record than a choice does.
	Typed bool `json:"typed,omitempty"`
}

// Trail is what a call does to the page. The shim keeps it, so that a later question can show
// old values, fields in dialogs that have closed, and the row from which a dialog was opened.
type Trail struct {
	// Values are the fields that the call sets, as they are at this step.
	Values []PromptValue `json:"values,omitempty"`
	// Button and Row describe what it clicks.
	Button string `json:"button,omitempty"`
	Row    string `json:"row,omitempty"`
}

func (c *call) trail() *Trail {
	trail := &Trail{}
	for _, step := range c.plan.Steps {
		if field := c.FieldOfStep(step); field != nil {
			value := c.valueOf(field)
			value.Place = c.Label(subject.Heading(field.Element).Words, 80)
			trail.Values = append(trail.Values, value)
		}
	}
	if target := c.Page.ByNumber(c.plan.Target); target != nil && target.Row() != nil {
		trail.Button, trail.Row = c.plan.Button, c.Label(target.Row().RowText(), 200)
	}
	return trail
}

func (d *document) valueOf(field *forms.Field) PromptValue {
	e := cmp.Or(field.Element.StandIn, field.Element)
	value := PromptValue{Label: field.Label(), Element: e.Number, Changed: field.SetByAgent(), Secret: field.Secret != ""}
	if !value.Secret {
		value.Value = valueText(field.Value())
		value.Typed = field.Kind < forms.Toggle
	} else if field.Filled() {
		value.Value = secrets.Mask
	}
	return value
}

// addValues lists the fields that are set or sent. The boxes that select rows are shown as those rows.
func (d *document) addValues(prompt *Prompt, fields []*forms.Field, boxes []*page.Element) {
	for _, field := range fields {
		selectsRows := slices.ContainsFunc(field.Controls, func(e *page.Element) bool { return slices.Contains(boxes, e) })
		isSent := (field.Filled() || field.Secret != "") && field.Lock() != "disabled"
		isShown := field.SetByAgent() || isSent && len(prompt.Values) < maxUnchanged
		if isShown && !selectsRows {
			prompt.Values = append(prompt.Values, d.valueOf(field))
		}
	}
}

// hiddenValues lists a form's hidden inputs, in which widgets keep what they are given.
func (d *document) hiddenValues(form *forms.Form) []PromptValue {
	var values []PromptValue
	for _, e := range form.Controls {
		if e.Type() == "hidden" && e.Attr("name") != "" && !e.IsDisabled() {
			value := d.namedValue(e.Attr("name"), e.Value())
			value.Element = e.Number
			values = append(values, value)
		}
	}
	return first(values, maxUnchanged)
}

// bodyValues lists a request's body: a form's entries, the leaves of JSON, or plain text.
func (d *document) bodyValues(body string) []PromptValue {
	if values, isJSON := d.jsonValues(body); isJSON {
		return values
	}
	if body != "" && (!strings.Contains(body, "=") || strings.ContainsAny(body, " \n")) {
		return []PromptValue{{Label: "Content", Value: body}}
	}
	var values []PromptValue
	params := policy.ParseParams(body)
	for _, name := range first(slices.Sorted(maps.Keys(params)), maxUnchanged) {
		values = append(values, d.namedValue(name, strings.Join(params[name], "\n")))
	}
	return values
}

// jsonValues reads to the end of the body, since a batch may have one document on each line.
func (d *document) jsonValues(body string) (values []PromptValue, isJSON bool) {
	if !strings.HasPrefix(body, "{") && !strings.HasPrefix(body, "[") {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	for {
		var document any
		if err := decoder.Decode(&document); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		values = d.appendLeaves(values, "", document)
	}
}

func (d *document) appendLeaves(values []PromptValue, path string, node any) []PromptValue {
	if len(values) >= maxUnchanged {
		return values
	}
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			values = d.appendLeaves(values, strings.TrimPrefix(path+"."+key, "."), node[key])
		}
	case []any:
		for i, item := range node {
			values = d.appendLeaves(values, fmt.Sprintf("%s[%d]", path, i+1), item)
		}
	case nil:
		values = append(values, d.namedValue(path, ""))
	default:
		values = append(values, d.namedValue(path, fmt.Sprint(node)))
	}
	return values
}

// namedValue describes a parameter, without its value if that is a token.
func (d *document) namedValue(name, text string) PromptValue {
	isSecret := secrets.IsSecretParameter(name, text) || secrets.Classify(secrets.Field{Type: "text", Name: name}) != ""
	if isSecret && text != "" {
		text = secrets.Mask
	}
	return PromptValue{Label: d.Label(name, 80), Value: text, Secret: isSecret}
}

func valueText(value any) string {
	switch v := value.(type) {
	case bool:
		if v {
			return "Yes"
		}
		return "No"
	case []string:
		return cmp.Or(strings.Join(v, "\n"), "(none)")
	}
	text, _ := value.(string)
	return text
}
