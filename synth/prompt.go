package synth

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// maxUnchanged bounds the values in a prompt that the agent did not set.
const maxUnchanged = 300

var promptKinds = map[gate.Kind]string{gate.Link: "link", gate.Submit: "submit", gate.Control: "control", gate.Request: "request"}

// prompt says what the person would be approving, and returns the controls that it shows.
func (s *session) prompt(judged Judged, form *forms.Form) (*Prompt, []int) {
	prompt := &Prompt{
		Tool: s.plan.Tool, Kind: promptKinds[judged.Kind], Button: s.plan.Button, Reason: judged.Reason,
		Summary: s.Label(s.plan.Summary, 300),
	}
	if s.call.Request != nil {
		prompt.Kind = promptKinds[gate.Request]
	}
	if s.isScripted(judged, form) {
		prompt.Kind, prompt.Reason = promptKinds[gate.Control], "A script decides what this does with the form."
	} else if to := judged.Destination; to != nil {
		prompt.Method, prompt.Destination = judged.Method, s.Label(s.Page.Short(to), 500)
		prompt.LeavesSite = to.Scheme != s.Page.URL.Scheme || to.Host != s.Page.URL.Host
	}
	if e := judged.Element; e != nil && e.Row() != nil && !onlyLabels(e.Row().RowText(), form) {
		prompt.Row = s.Label(e.Row().RowText(), 200)
	}
	// Any script may send what the agent has set, so a control or a request shows it all.
	fields := slices.DeleteFunc(slices.Clone(s.Fields), func(f *forms.Field) bool {
		if form != nil {
			return f.Form != form
		}
		return judged.Kind == gate.Link || !f.SetByAgent()
	})
	var shown []int
	parts := []string{s.plan.Sends, prompt.Button, prompt.Row}
	for _, field := range fields {
		value := PromptValue{Label: field.Label(), Changed: field.SetByAgent(), Secret: field.Secret != ""}
		if !value.Secret {
			value.Value = valueText(field.Value())
		} else if field.Filled() {
			value.Value = secrets.Mask
		}
		if value.Changed || (field.Filled() || value.Secret) && field.Lock() != "disabled" && len(prompt.Values) < maxUnchanged {
			prompt.Values, parts = append(prompt.Values, value), append(parts, value.Label, value.Value)
		}
		for _, control := range field.Controls {
			shown = append(shown, control.Number)
		}
	}
	s.plan.Digest = digest(parts...)
	prompt.Repeated = s.call.Last != nil && slices.Contains(s.call.Last.Sent, s.plan.Digest)
	prompt.Rememberable = judged.Kind == gate.Control && judged.Element != nil && len(prompt.Values) == 0 &&
		judged.Action.Rule == nil && judged.Markup == ""
	return prompt, shown
}

// isScripted reports whether a form's button leaves it to a script to send anything, and to say where.
func (s *session) isScripted(judged Judged, form *forms.Form) bool {
	e := judged.Element
	return form != nil && s.call.Request == nil && (form.Element.Tag != "form" || e != form.Element && !e.IsSubmitter())
}

// onlyLabels reports whether a text says nothing but the names of a form's fields.
func onlyLabels(text string, form *forms.Form) bool {
	if form != nil {
		for _, field := range form.Fields[:min(len(form.Fields), 30)] {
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
