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

// noteForm keeps in the plan what finds its form again.
func noteForm(c *call, form *forms.Form) {
	var changing []*forms.Field
	for _, step := range c.plan.Steps {
		if field := c.FieldOfStep(step); field != nil {
			changing = append(changing, field)
		}
	}
	c.plan.Form = form.Element.Number
	c.plan.Record = first(recordMarks(form, changing), maxRecordMarks)
}

// followRedrawnForm finds the plan's form again by its fields and its button.
func followRedrawnForm(c *call) error {
	if c.plan.Form == 0 || c.Page.ByNumber(c.plan.Form) != nil {
		return nil
	}
	var form *forms.Form
	holdsAll, holdsChoice := true, false
	for _, step := range c.plan.Steps {
		field := c.FieldOfStep(step)
		if field == nil {
			continue
		}
		if field.Form == nil || form != nil && field.Form != form {
			return nil
		}
		form = field.Form
		holdsAll = holdsAll && field.Holds(step)
		holdsChoice = holdsChoice || field.IsChosen() && field.Holds(step)
	}
	if form == nil {
		return nil
	}
	marks := recordMarks(form, nil)
	isOtherRecord := slices.ContainsFunc(c.plan.Record, func(mark string) bool { return !slices.Contains(marks, mark) })
	switch {
	case isOtherRecord && (holdsAll || holdsChoice):
		// Nothing is left to write, or the agent's own choice may have brought the record up. It is not sent, though.
		return nil
	case isOtherRecord:
		return result.Fail(result.Stale, "The page drew the form anew, and it may now be another record's. Look at the page again.")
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

// recordMarks returns a digest of each thing that says whose form this is: its address, and its hidden ids.
// It leaves out the ids of what is chosen in these fields.
func recordMarks(form *forms.Form, changing []*forms.Field) []string {
	// Anything longer is a time or a token, unless its name says otherwise.
	const longestID = 9
	isChosen := map[string]bool{}
	for _, field := range changing {
		if field.IsChosen() {
			isChosen[withoutID(field.Name())] = true
			isChosen[withoutID(field.Label())] = true
		}
	}
	delete(isChosen, "")
	marks := []string{addressMark(form.Element.Attr("action"))}
	for _, e := range form.Element.Descendants() {
		if e.Type() != "hidden" {
			continue
		}
		name, value := e.Attr("name"), e.Value()
		isID := gate.IsRecordKey(name) || len(value) <= longestID && secrets.IsID(value)
		if isID && !isChosen[withoutID(name)] {
			marks = append(marks, page.Digest(name, value))
		}
	}
	return marks
}

// addressMark leaves out tokens, and the parameters without a value in which frameworks count their renderings.
func addressMark(address string) string {
	path, query, _ := strings.Cut(address, "?")
	parts := []string{path}
	params, _ := policy.SplitParams(query)
	for _, param := range params {
		isToken := secrets.IsSecretParameter(param.Name, param.Value) && !gate.IsRecordKey(param.Name)
		if param.Value != "" && !isToken {
			parts = append(parts, param.Name, param.Value)
		}
	}
	return page.Digest(parts...)
}

// withoutID gives "berth" for berth_id, the hidden input in which a widget keeps what was chosen in the field Berth.
func withoutID(name string) string {
	return strings.Join(slices.DeleteFunc(words.Split(name), func(word string) bool { return word == "id" }), " ")
}
