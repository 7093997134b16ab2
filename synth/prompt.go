package synth

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// maxUnchanged bounds the values in a prompt that the agent did not set.
const maxUnchanged = 300

var promptKinds = map[gate.Kind]string{gate.Link: "link", gate.Submit: "submit", gate.Control: "control", gate.Request: "request"}

// promptFor says what the person would be approving, and returns the controls that it shows.
func promptFor(c *call, judged Judged, form *forms.Form) (*Prompt, []int) {
	prompt := &Prompt{
		Tool: c.plan.Tool, Kind: promptKinds[judged.Kind], Button: c.plan.Button, Reason: judged.Reason,
		Summary: c.Label(c.plan.Summary, 300),
	}
	if c.in.Request != nil {
		prompt.Kind = promptKinds[gate.Request]
	}
	if isScripted(c, judged, form) {
		prompt.Kind, prompt.Reason = promptKinds[gate.Control], "A script decides what this does with the form."
	} else if to := judged.Destination; to != nil {
		prompt.Method, prompt.Destination = judged.Method, c.Label(c.Page.Short(to), 500)
		prompt.LeavesSite = to.Scheme != c.Page.URL.Scheme || to.Host != c.Page.URL.Host
	}
	if e := judged.Element; e != nil && e.Row() != nil && !onlyLabels(e.Row().RowText(), form) {
		prompt.Row = c.Label(e.Row().RowText(), 200)
	}
	// Any script may send what the agent has set, so a control or a request shows it all.
	fields := slices.DeleteFunc(slices.Clone(c.Fields), func(f *forms.Field) bool {
		if form != nil {
			return f.Form != form
		}
		return judged.Kind == gate.Link || !f.SetByAgent()
	})
	var shown []int
	parts := []string{c.plan.Sends, prompt.Button, prompt.Row}
	for _, field := range fields {
		value := PromptValue{Label: field.Label(), Changed: field.SetByAgent(), Secret: field.Secret != ""}
		if !value.Secret {
			value.Value = valueText(field.Value())
		} else if field.Filled() {
			value.Value = secrets.Mask
		}
		isSent := (field.Filled() || value.Secret) && field.Lock() != "disabled"
		if value.Changed || isSent && len(prompt.Values) < maxUnchanged {
			prompt.Values, parts = append(prompt.Values, value), append(parts, value.Label, value.Value)
		}
		for _, control := range field.Controls {
			shown = append(shown, control.Number)
		}
	}
	prompt.Values = append(prompt.Values, c.filler.filesTaken()...)
	c.plan.Digest = digest(parts...)
	prompt.Repeated = c.in.Last != nil && slices.Contains(c.in.Last.Sent, c.plan.Digest)
	isByDefault := judged.Action.Rule == nil && judged.Markup == ""
	prompt.Rememberable = isByDefault && judged.Kind == gate.Control && judged.Element != nil && len(prompt.Values) == 0
	return prompt, shown
}

// promptForTool shows the person a tool's arguments.
func promptForTool(c *call, args arguments, reason string) *Prompt {
	prompt := &Prompt{Tool: c.plan.Tool, Kind: "tool", Button: c.plan.Button, Reason: reason}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		text, isText := args[key].(string)
		if !isText {
			text = string(result.JSON(args[key]))
		}
		c.plan.Fields = append(c.plan.Fields, key)
		prompt.Values = append(prompt.Values, PromptValue{Label: c.Label(key, 80), Value: text, Changed: true})
	}
	return prompt
}

// isScripted reports whether a form's button leaves it to a script to send anything, and to say where.
func isScripted(c *call, judged Judged, form *forms.Form) bool {
	if form == nil || c.in.Request != nil {
		return false
	}
	return form.Element.Tag != "form" || judged.Element != form.Element && !judged.Element.IsSubmitter()
}

// onlyLabels reports whether a text says nothing but the names of a form's fields.
func onlyLabels(text string, form *forms.Form) bool {
	if form != nil {
		for _, field := range first(form.Fields, 30) {
			text = strings.Replace(text, field.Label(), "", 1)
		}
	}
	return !strings.ContainsFunc(text, page.IsAlphanumeric)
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
