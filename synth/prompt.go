package synth

import (
	"maps"
	"slices"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/subject"
)

// maxShownRows bounds the selected rows that a prompt names. All are counted.
const maxShownRows = 50

// Prompt is what the approval panel shows.
type Prompt struct {
	Tool   string `json:"tool"`
	Kind   string `json:"kind"`
	Button string `json:"button"`
	// Stake is "deletion", "payment", "message" or "".
	Stake string `json:"stake,omitempty"`

	Page string `json:"page,omitempty"`
	About

	// Values are the fields that a person sees. Data is the rest of what is sent: hidden inputs, or a request's body.
	Values []PromptValue `json:"values,omitempty"`
	Data   []PromptValue `json:"data,omitempty"`
	// Changes say how a body differs from an earlier one, and for a PUT stand in place of Data. ChangeCount counts those left out too.
	Changes     []PromptValue `json:"changes,omitempty"`
	ChangeCount int           `json:"changeCount,omitempty"`

	Method      string `json:"method,omitempty"`
	Destination string `json:"destination,omitempty"`
	LeavesSite  bool   `json:"leavesSite,omitempty"`
	// Summary is the agent's own claim.
	Summary  string `json:"summary,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Repeated bool   `json:"repeated,omitempty"`
	Warning  string `json:"warning,omitempty"`
	// Partial is set if only the start of the request's body was read.
	Partial bool `json:"partial,omitempty"`
	// Simulation is set under --simulate: the action is "stopped", "passes" to the site, or runs "guarded" against its writes.
	Simulation string `json:"simulation,omitempty"`
	// Rememberable is set if the person may allow what Like describes from now on.
	Rememberable bool   `json:"rememberable,omitempty"`
	Like         string `json:"like,omitempty"`
}

// About says what an action is about, in the page's words.
type About struct {
	Heading       string   `json:"heading,omitempty"`
	Row           string   `json:"row,omitempty"`
	Question      []string `json:"question,omitempty"`
	Selected      []string `json:"selected,omitempty"`
	SelectedCount int      `json:"selectedCount,omitempty"`
	Amount        string   `json:"amount,omitempty"`
	InDialog      bool     `json:"inDialog,omitempty"`
	// Subject lists the elements that the panel should leave in sight.
	Subject []int `json:"subject,omitempty"`
}

var promptKinds = map[gate.Kind]string{gate.Link: "link", gate.Submit: "submit", gate.Control: "control", gate.Request: "request"}

// promptFor says what the person would be approving, and returns the controls that it shows.
func promptFor(c *call, judged Judged, form *forms.Form) (*Prompt, []int) {
	prompt := &Prompt{
		Tool: c.plan.Tool, Kind: promptKinds[judged.Kind], Button: c.plan.Button, Reason: judged.Reason,
		Summary: c.Label(c.plan.Summary, 300), Page: c.Label(c.Page.Title, 120),
	}
	if c.isTaskStep() {
		prompt.Tool = c.Label(c.in.Run.Task.Name, 128)
	}
	if isScripted(c, judged, form) {
		prompt.Kind, prompt.Reason = promptKinds[gate.Control], "A script decides what this does with the form."
	} else if to := judged.Destination; to != nil {
		prompt.Method, prompt.Destination = judged.Method, c.Label(c.Page.Short(to), 500)
		prompt.LeavesSite = !web.SameOrigin(to, c.Page.URL)
	}
	fields := fieldsAtStake(c, judged, form)
	var boxes []*page.Element
	mayAsk := judged.Verdict == policy.Confirm || judged.Judgement.Rule == gate.GuardedRule
	switch {
	case c.in.Request != nil && c.plan.About != nil && form == nil:
		// By the time that it sends, a page may have taken the row away and selected the next.
		prompt.About = *c.plan.About
	case judged.Element != nil && mayAsk:
		boxes = c.addSubject(prompt, judged.Element, form)
		c.plan.About = new(prompt.About)
	}
	c.addValues(prompt, fields, boxes)
	prompt.Values = append(prompt.Values, c.filler.filesTaken()...)
	if request := c.in.Request; request != nil {
		prompt.Kind, prompt.Partial = promptKinds[gate.Request], request.Partial
		changes := request.changes()
		prompt.Changes, prompt.ChangeCount = c.changedValues(changes), len(changes)
		if request.edits() == nil {
			prompt.Data = c.bodyValues(request.Body)
		}
	} else if form != nil {
		prompt.Data = c.hiddenValues(form)
	}
	c.plan.Digest = digestOf(c, prompt)
	prompt.Repeated = c.plan.Digest != "" && c.in.Last != nil && slices.Contains(c.in.Last.Sent, c.plan.Digest)

	var shown []int
	for _, field := range fields {
		shown = append(shown, numbersOf(field.Controls)...)
	}
	return prompt, shown
}

// fieldsAtStake returns a form's fields. Any script may send what the agent has set, so a control or a request shows all of that.
func fieldsAtStake(c *call, judged Judged, form *forms.Form) []*forms.Field {
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f *forms.Field) bool {
		if form != nil {
			return f.Form != form
		}
		return judged.Kind == gate.Link || !f.SetByAgent()
	})
}

// addSubject says what the action that e starts is about, and returns the checkboxes that select its rows.
func (d *document) addSubject(prompt *Prompt, e *page.Element, form *forms.Form) []*page.Element {
	var formElement *page.Element
	if form != nil {
		formElement = form.Element
	}
	about := subject.Of(e, formElement)
	prompt.Subject = []int{e.Number}
	show := func(text subject.Text, length int) string {
		if text.Element != nil {
			prompt.Subject = append(prompt.Subject, text.Element.Number)
		}
		return d.Label(text.Words, length)
	}
	prompt.Row = show(about.Record, 200)
	prompt.Heading = show(about.Heading, 120)
	prompt.Amount = show(about.Amount, 120)
	prompt.InDialog = about.InDialog
	for _, block := range first(about.Question, 12) {
		prompt.Question = append(prompt.Question, show(block, 300))
	}
	prompt.SelectedCount = len(about.Selected)
	var boxes []*page.Element
	for _, row := range first(about.Selected, maxShownRows) {
		prompt.Selected = append(prompt.Selected, show(row.Text, 160))
		boxes = append(boxes, row.Box)
	}
	return boxes
}

// digestOf stands for all that an action sends. It is "" where that is not all known, since then no repeat can be told.
func digestOf(c *call, prompt *Prompt) string {
	if prompt.Destination == "" || prompt.Partial {
		return ""
	}
	parts := []string{prompt.Method, prompt.Destination, prompt.Button, prompt.Row}
	parts = append(parts, prompt.Selected...)
	for _, value := range slices.Concat(prompt.Values, prompt.Data, prompt.Changes) {
		parts = append(parts, value.Label, value.Value)
	}
	// A token may be all that names the record, as in a signed cart.
	if slices.ContainsFunc(prompt.Data, func(value PromptValue) bool { return value.Secret }) {
		parts = append(parts, c.Page.URL.Path, prompt.Heading, prompt.Amount)
	}
	return page.Digest(parts...)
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
