package synth

// A fill goes in rounds, because one field may add, enable, refill or reset another. After each
// round the page is read again, and what is not yet as the agent asked is planned anew.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

const (
	// maxTries bounds the writes to a field that the page keeps resetting.
	maxTries = 3
	// maxWaits bounds the rounds that only wait for the page, which may never stop changing.
	maxWaits = 4
)

// placeOf orders steps as a person would meet their fields. One that is not on the page yet comes last.
func (f filler) placeOf(step forms.Step) int {
	if e := f.Page.ByNumber(step.Element); e != nil {
		return e.Index()
	}
	return len(f.Page.Elements)
}

// checkWaiting fails at once for a value that no other value of the call could make possible.
func (f filler) checkWaiting() error {
	for i, step := range f.plan.Steps {
		if !step.Waiting {
			continue
		}
		field := f.FieldOfStep(step)
		isLocked := field != nil && field.Lock() == "disabled"
		mayCure := func(other forms.Step) bool {
			if other.Waiting {
				return false
			}
			kind := f.FieldOfStep(other).Kind
			isChoice := kind == forms.Toggle || kind >= forms.Choice
			return isLocked || isChoice && f.placeOf(other) < f.placeOf(step)
		}
		if !slices.ContainsFunc(f.plan.Steps, mayCure) {
			return f.replan(i)
		}
	}
	return nil
}

// replan plans a step again on the page as it is now.
func (f filler) replan(i int) error {
	step := f.plan.Steps[i]
	field := f.FieldOfStep(step)
	if field == nil {
		scope := f.Page.ByNumber(cmp.Or(f.plan.Form, f.plan.Scope))
		if scope == nil {
			return removedField()
		}
		var err error
		field, err = f.fieldsIn(scope).Field(cmp.Or(step.Key, step.Label))
		if err != nil {
			return err
		}
		if slices.Contains(f.plan.Reserved, field.Name()) {
			return field.Fail(step.Key, result.Invalid, "this tool does not set that field")
		}
	}
	if err := f.checkAllowed(field); err != nil {
		return err
	}
	again, err := field.Again(step)
	if err != nil {
		return err
	}
	again.Tries = step.Tries
	f.plan.Steps[i] = again
	return nil
}

func removedField() error {
	return result.Fail(result.Stale, "The page removed a field while it was being filled. Look at the page again.")
}

// nextRound hands the shim the writes of every step that has been planned on this page.
func nextRound(c *call) fill {
	var round fill
	c.plan.Fields = nil
	for i := range c.plan.Steps {
		step := &c.plan.Steps[i]
		c.plan.Fields = append(c.plan.Fields, cmp.Or(step.Name, step.Label, step.Key))
		if len(step.Writes) > 0 {
			step.Tries++
		}
		for _, write := range step.Writes {
			round.writes = append(round.writes, write)
			c.touch(c.Page.ByNumber(write.Element))
		}
	}
	return round
}

// afterFill reads the values back, then goes on to another round or to the submission.
func afterFill(c *call) (next, error) {
	if problem := c.in.Outcome.Error; problem != "" {
		return nil, result.Fail(result.Invalid, "A field could not be set: %s", c.Label(problem, 400))
	}
	if err := followRedrawnForm(c); err != nil {
		return nil, err
	}
	var notYet error
	for i := range c.plan.Steps {
		err := checkStep(c, i)
		if err != nil && !isNotYet(err) {
			return nil, err
		}
		notYet = cmp.Or(notYet, err)
	}
	if round := nextRound(c); len(round.writes) > 0 {
		return round, nil
	}
	button := c.Page.ByNumber(c.plan.Target)
	isButtonLate := len(c.plan.Steps) > 0 && button != nil && button.IsDisabled()
	mayChange := c.plan.Waits < maxWaits && !c.in.Outcome.Still
	if mayChange && (notYet != nil || isButtonLate) {
		c.plan.Waits++
		return fill{}, nil //nolint:nilerr // the wait may cure it
	}
	if notYet != nil {
		return nil, notYet
	}
	isUploading := c.in.Holding && slices.ContainsFunc(c.plan.Steps, func(step forms.Step) bool { return len(step.Files) > 0 })
	if isUploading && c.plan.Submit != "" {
		// The form would leave before its upload had finished, and so without the file.
		return nil, result.Fail(result.Invalid, "The page uploads a file as soon as it is attached. Attach it in a call without submit, then send the form.")
	}
	if c.plan.Submit != "" {
		return submit(c)
	}
	return endFill(c), nil
}

// checkStep fails if a field did not take its value, unless another try may help. Then it plans that try.
func checkStep(c *call, i int) error {
	step := c.plan.Steps[i]
	field := c.FieldOfStep(step)
	wasSkipped := slices.Contains(c.in.Outcome.Skipped, step.Element)
	if step.Waiting || wasSkipped && field != nil && step.Tries < maxTries {
		return c.filler.replan(i)
	}
	if field == nil {
		// A ticked to-do may leave its list, and a choice may replace its whole form.
		_, isTick := step.Value.(bool)
		if c.plan.Submit == "" && !wasSkipped && (isTick || c.in.Holding) {
			return nil
		}
		// An uploader makes a new input for the next file.
		if len(step.Files) > 0 && !wasSkipped && (c.in.Holding || wasUsedUp(c, step)) {
			return nil
		}
		// A chosen suggestion may take the place of its box.
		if text, _ := step.Value.(string); strings.ContainsFunc(text, unicode.IsLetter) && !wasSkipped && wasUsedUp(c, step) {
			return nil
		}
		return removedField()
	}
	isTyped := field.Kind <= forms.Number && step.Value != ""
	if isTyped && field.Complaint() != "" && !field.Element.Form.SkipsValidation() {
		return field.Fail("", result.Invalid, "the site rejects that value: "+forms.Quote(c.Label(field.Complaint(), 200)))
	}
	if field.Holds(step) {
		return nil
	}
	isUntouched := field.IsAsBefore(step) || !field.Filled()
	isOnItsWay := c.in.Holding && (c.plan.Submit == "" || field.Kind == forms.Files)
	if isUntouched && (isOnItsWay || wasUsedUp(c, step)) {
		// The page is sending the value, or has turned it into something else, such as a new row.
		c.plan.UsedUp = !isOnItsWay
		return nil
	}
	mayBeReset := len(c.plan.Steps) > 1 && field.Kind != forms.Files && (isUntouched || field.Kind >= forms.Choice)
	if mayBeReset && step.Tries < maxTries {
		return c.filler.replan(i)
	}
	name := cmp.Or(field.Name(), field.Label())
	failure := result.Fail(result.Invalid, "%s: the site did not take that value.", name).With("field", name)
	return failure.With("site_made_it", c.filler.readBack()).With("alerts", c.in.Outcome.Alerts)
}

// wasUsedUp reports whether the page answered a value with a new control that is named after it, and with no complaint.
func wasUsedUp(c *call, step forms.Step) bool {
	wanted := words.Fold(step.Text())
	if wanted == "" || len(c.in.Outcome.Alerts) > 0 || c.hasNewError() {
		return false
	}
	field := c.FieldOfStep(step)
	return slices.ContainsFunc(c.Page.Elements, func(e *page.Element) bool {
		if !e.Is(page.Changed) || e.Visibility != page.Visible || len(step.Files) == 0 && e.Find(isOperable) == nil {
			return false
		}
		// A part that holds the field itself was only drawn again.
		isOther := field == nil || !e.Contains(field.Element)
		return isOther && strings.Contains(words.Fold(e.Text()), wanted) && hasTerms(spaced(e.Text()), words.Split(wanted))
	})
}
