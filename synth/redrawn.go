package synth

// A page may draw a form anew while it is filled. The fill goes on in the new form only if that is the same record's.

import (
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// maxRecordMarks keeps the plan small for a form with an id in each of many rows.
const maxRecordMarks = 50

// followRedrawnForm finds the plan's form again by its fields and its button.
func followRedrawnForm(c *call) error {
	if c.plan.Form == 0 || c.Page.ByNumber(c.plan.Form) != nil {
		return nil
	}
	var form *forms.Form
	holdsValue := false
	for _, step := range c.plan.Steps {
		field := c.FieldOfStep(step)
		if field == nil {
			continue
		}
		if field.Form == nil || form != nil && field.Form != form {
			return nil
		}
		form = field.Form
		holdsValue = holdsValue || field.Holds(step)
	}
	if form == nil {
		return nil
	}
	marks := recordMarks(form, nil)
	isOtherRecord := slices.ContainsFunc(c.plan.Record, func(mark string) bool { return !slices.Contains(marks, mark) })
	switch {
	case isOtherRecord && holdsValue:
		// The agent's own choice may have brought it up. It is filled, but the old form's button is not looked for in it.
		return nil
	case isOtherRecord:
		return result.Fail(result.Stale, "The page put another record's form in place of this one. Look at the page again.")
	}
	if c.plan.Submit != "" {
		button, err := form.Button(c.plan.Button)
		if err != nil {
			return nil //nolint:nilerr // the submission says that its button is gone
		}
		c.plan.aimAt(button)
	}
	c.plan.Form, c.plan.Scope = form.Element.Number, form.Element.Number
	return nil
}

// recordMarks returns a digest of each thing that says whose form this is: the path and parameters of its address, and its hidden ids.
// It leaves out those that the steps may change.
func recordMarks(form *forms.Form, steps []forms.Step) []string {
	path, query, _ := strings.Cut(form.Element.Attr("action"), "?")
	marks := []string{page.Digest(path)}
	params, _ := policy.SplitParams(query)
	for _, param := range params {
		isToken := secrets.IsSecretParameter(param.Name, param.Value) && !gate.NamesRecord(param.Name, param.Value)
		if param.Value != "" && !isToken {
			marks = append(marks, page.Digest(param.Name, param.Value))
		}
	}
	filled := map[string]bool{}
	for _, step := range steps {
		filled[withoutID(step.Name)] = true
		filled[withoutID(step.Label)] = true
	}
	delete(filled, "")
	for _, e := range form.Element.Descendants() {
		name := e.Attr("name")
		if e.Type() == "hidden" && gate.NamesRecord(name, e.Value()) && !filled[withoutID(name)] {
			marks = append(marks, page.Digest(name, e.Value()))
		}
	}
	return marks
}

// withoutID gives "berth" for berth_id, the hidden input in which a widget keeps what was chosen in the field Berth.
func withoutID(name string) string {
	return strings.Join(slices.DeleteFunc(words.Split(name), func(word string) bool { return word == "id" }), " ")
}
