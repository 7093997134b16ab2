package synth

// A page may draw a form anew while it is filled. The fill goes on in the new form only if that is the same record's.

import (
	"regexp"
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

// These match the words of a hidden input's name.
var (
	idName        = regexp.MustCompile(`\b(id|uuid|guid)$`)
	renderingName = regexp.MustCompile(`^(x )?(request|trace|render|correlation) |captcha|idempotency|mutation|^form (build|instance)`)
	sumName       = regexp.MustCompile(`(amount|price|total|qty|quantity)$`)
	variantName   = regexp.MustCompile(`\b(sku|variant|variation)\b`)
)

// noteForm keeps in the plan what finds its form again.
func noteForm(c *call, form *forms.Form) {
	var changing []*forms.Field
	for _, step := range c.plan.Steps {
		if field := c.FieldOfStep(step); field != nil {
			changing = append(changing, field)
		}
	}
	ids := withoutChosen(hiddenIDs(form), changing)
	c.plan.Form = form.Element.Number
	c.plan.Record = first(recordMarks(form, ids), maxRecordMarks)
	c.plan.RecordKeys = keysMark(ids)
}

// followRedrawnForm finds the plan's form again by its fields and its button.
func followRedrawnForm(c *call) error {
	if c.plan.Form == 0 || c.Page.ByNumber(c.plan.Form) != nil {
		return nil
	}
	var form *forms.Form
	var changing, choices []*forms.Field
	holdsAll := true
	for _, step := range c.plan.Steps {
		field := c.FieldOfStep(step)
		if field == nil {
			continue
		}
		if field.Form == nil || form != nil && field.Form != form {
			return nil
		}
		form = field.Form
		changing = append(changing, field)
		holds := field.Holds(step)
		holdsAll = holdsAll && holds
		if field.IsChosen() && holds {
			choices = append(choices, field)
		}
	}
	if form == nil {
		return nil
	}
	ids := hiddenIDs(form)
	marks := recordMarks(form, ids)
	ids = withoutChosen(ids, changing)
	hasOtherKeys := keysMark(ids) != c.plan.RecordKeys
	isOtherRecord := hasOtherKeys || slices.ContainsFunc(c.plan.Record, func(mark string) bool { return !slices.Contains(marks, mark) })
	mayFollowChoice := len(choices) > 0 && (!hasOtherKeys || choosesKey(choices, ids))
	switch {
	case isOtherRecord && (holdsAll || mayFollowChoice):
		// Nothing is left to write, or the agent's own choice brought the record up. It is not sent, though.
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

// choosesKey reports whether an option that is chosen in these fields has the value of a key such as id.
func choosesKey(choices []*forms.Field, ids []*page.Element) bool {
	chosen := map[string]bool{}
	for _, field := range choices {
		for _, e := range slices.Concat(field.Controls, field.Element.Descendants()) {
			if e.IsChosen() {
				chosen[e.Value()] = true
			}
		}
	}
	return slices.ContainsFunc(ids, func(e *page.Element) bool { return gate.IsRecordKey(e.Attr("name")) && chosen[e.Value()] })
}

// recordMarks returns a digest of each thing that says whose form this is: its address, and these ids.
func recordMarks(form *forms.Form, ids []*page.Element) []string {
	marks := []string{addressMark(form.Element.Attr("action"))}
	for _, e := range ids {
		marks = append(marks, page.Digest(e.Attr("name"), e.Value()))
	}
	return marks
}

// keysMark digests the first value of each key such as id, so that a key that appears is noticed and an added row is not.
func keysMark(ids []*page.Element) string {
	var parts []string
	isSeen := map[string]bool{}
	for _, e := range ids {
		name := e.Attr("name")
		if gate.IsRecordKey(name) && e.Value() != "" && !isSeen[name] {
			isSeen[name] = true
			parts = append(parts, name, e.Value())
		}
	}
	return page.Digest(parts...)
}

func hiddenIDs(form *forms.Form) []*page.Element {
	var ids []*page.Element
	for _, e := range form.Element.Descendants() {
		if e.Type() == "hidden" && holdsID(e.Attr("name"), e.Value()) {
			ids = append(ids, e)
		}
	}
	return ids
}

// withoutChosen removes the ids of what is chosen in these fields.
func withoutChosen(ids []*page.Element, changing []*forms.Field) []*page.Element {
	isChosen := map[string]bool{}
	for _, field := range changing {
		if field.IsChosen() {
			isChosen[withoutID(field.Name())] = true
			isChosen[withoutID(field.Label())] = true
		}
	}
	hasChoice := len(isChosen) > 0
	delete(isChosen, "")
	return slices.DeleteFunc(ids, func(e *page.Element) bool {
		name := e.Attr("name")
		return isChosen[withoutID(name)] || hasChoice && variantName.MatchString(wordsOf(name))
	})
}

// holdsID tells a record's id from a sum, a time, a token and the id of one rendering.
func holdsID(name, value string) bool {
	// Anything longer is a time or a token, unless its name says otherwise.
	const longestID = 9
	said := wordsOf(name)
	switch {
	case gate.IsRecordKey(name):
		return true
	case !secrets.IsID(value), sumName.MatchString(said):
		return false
	case len(value) <= longestID:
		return true
	}
	return idName.MatchString(said) && !renderingName.MatchString(said) && !secrets.IsSecretName(name)
}

func wordsOf(name string) string { return strings.Join(words.Split(name), " ") }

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
