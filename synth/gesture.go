package synth

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// The ways to use the pointer.
const (
	plainClick  = "click"
	doubleClick = "double"
	rightClick  = "right"
	hover       = "hover"
	drag        = "drag"
	selectText  = "select"
	// controlClick and shiftClick hold that key down, to choose several things.
	controlClick = "ctrl"
	shiftClick   = "shift"
)

// maxAvoided bounds the controls inside a target that the pointer is told to keep off.
const maxAvoided = 500

// Gesture is what the pointer does at Act.Element.
type Gesture struct {
	How string `json:"how"`
	// A drag ends at the element Onto, or goes By so many pixels to the right and down.
	Onto int     `json:"onto,omitempty"`
	By   *[2]int `json:"by,omitempty"`
	// Words is the part of the element's text to select.
	Words string `json:"words,omitempty"`
	// Avoid lists the controls inside the element. The verdict is not about them.
	Avoid []int `json:"avoid,omitempty"`
}

var offsetPattern = regexp.MustCompile(`^\s*([+-]?\d{1,4})\s*,\s*([+-]?\d{1,4})\s*$`)

func activateTarget(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	gesture := &Gesture{How: cmp.Or(args.text("how"), plainClick)}
	if args.text("onto") != "" && args.text("how") == "" {
		gesture.How = drag
	}
	if args.text("onto") != "" && gesture.How != drag && gesture.How != selectText {
		return nil, schema.Invalid("onto", "goes only with drag or select")
	}
	switch gesture.How {
	case rightClick, hover, drag, selectText:
		return pointAt(c, e, gesture, args.text("onto"))
	}
	e = c.clickedText(innermost(clickTarget(e)), args.text("ref"))
	if args.text("how") == "" && takesOnlyDoubleClicks(e) {
		gesture.How = doubleClick
	}
	gesture.Avoid = controlsInside(e)
	if c.submittedBy(e) != nil || c.judge.click(e).Kind == gate.Link && gesture.How != doubleClick {
		// A second click would send the form twice, and a held key would open another window.
		gesture.How = plainClick
	}
	decided, err := activate(c, e)
	return amend(decided, func(act *Act) {
		act.Gesture = gesture
		if gesture.How != plainClick {
			act.askEachTime()
		}
	}), err
}

// takesOnlyDoubleClicks reports whether the nearest markup that answers the pointer waits for a double click.
func takesOnlyDoubleClicks(e *page.Element) bool {
	takesClicks := func(a *page.Element) bool { return a.Has("onclick") || a.IsLink() || a.IsNative() || a.IsControl() }
	handler := e.Closest(func(a *page.Element) bool { return a.Has("ondblclick") || takesClicks(a) })
	return handler != nil && !takesClicks(handler) && (handler == e || handler == e.Row())
}

// innermost returns the one control that fills a wrapper, such as a web component's button, or else e.
func innermost(e *page.Element) *page.Element {
	if e.IsLink() || e.IsNative() || e.IsControl() {
		return e
	}
	inside := e.FindAll(func(d *page.Element) bool { return d.IsVisible() && (d.IsLink() || d.Tag == "button") })
	if len(inside) == 1 && inside[0].Text() == e.Text() {
		return inside[0]
	}
	return e
}

// pointAt rules on a gesture that clicks nothing, so that only the page's scripts can give it an effect.
func pointAt(c *call, e *page.Element, gesture *Gesture, onto string) (next, error) {
	err := checkReachable(c, e, gesture)
	if err != nil {
		return nil, err
	}
	gesture.Avoid = controlsInside(e)
	judged := c.judge.gesture(e, "", gesture.How == hover || gesture.How == selectText)
	judged.Name = c.Label(cmp.Or(e.Name(), e.Text()), 40)
	act := &Act{How: Click, Element: e.Number, Gesture: gesture}
	switch gesture.How {
	case rightClick:
		judged.Name += " (right click)"
	case hover:
		judged.Name += " (hover)"
	case selectText:
		gesture.Words = strings.TrimSpace(onto)
		if !strings.Contains(withoutSpaces(c.Redactor.Text(e.Text()+e.Value())), withoutSpaces(onto)) {
			return nil, schema.Invalid("onto", "those words are not in that element")
		}
	case drag:
		judged, err = judgeDrag(c, judged, gesture, onto)
		if err != nil {
			return nil, err
		}
		if c.FieldOf(e) != nil {
			act.Edits = e.Number
		}
	}
	return ruleOnce(c, judged, nil, act)
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// checkReachable refuses a gesture on what agents may not use, since a press alone may work a control.
func checkReachable(c *call, e *page.Element, gesture *Gesture) error {
	control := clickTarget(e)
	if c.isOffLimits(control) {
		return errOffLimits
	}
	if gesture.How == hover {
		return nil
	}
	field := c.FieldOf(control)
	switch {
	case field == nil:
		if judged := c.judge.click(control); judged.Verdict == policy.Deny {
			_, err := bareRuling(judged).apply(c.plan)
			return err
		}
		return nil
	case field.Secret != "":
		return field.CheckSettable("")
	case gesture.How == drag && control.IsNative():
		return schema.Invalid("ref", "that is a field. Use set_field")
	}
	return c.filler.checkAllowed(field)
}

// judgeDrag notes where a drag ends, and gives the stricter of the verdicts for its two ends.
func judgeDrag(c *call, source Judged, gesture *Gesture, onto string) (Judged, error) {
	if offset := offsetPattern.FindStringSubmatch(onto); offset != nil {
		right, _ := strconv.Atoi(offset[1])
		down, _ := strconv.Atoi(offset[2])
		gesture.By = &[2]int{right, down}
		source.Name += " (drag)"
		return source, nil
	}
	if onto == "" {
		return source, schema.Invalid("onto", `give the ref to drop it on, or pixels to the right and down, such as "40,-10"`)
	}
	e, err := c.lookUp(onto, c.in.OntoFingerprint, reading.ForClick)
	if err != nil {
		return source, err
	}
	err = checkReachable(c, e, gesture)
	if err != nil {
		return source, err
	}
	gesture.Onto = e.Number
	name := c.Label(cmp.Or(e.Name(), e.Text()), 30)
	judged, atEnd := source, c.judge.gesture(e, name, false)
	if source.Verdict == policy.Allow && atEnd.Verdict != policy.Allow || isBarred(atEnd) {
		judged.Judgement = atEnd.Judgement
	}
	judged.Name += " (drag onto " + name + ")"
	return judged, nil
}

// gesture gives the verdict for a key or a movement of the pointer at e. sign is the words that may show it to act.
func (j judge) gesture(e *page.Element, sign string, onlyShows bool) Judged {
	action := gate.Action{Kind: gate.Control, Name: sign, NameIsVisible: true, Scripted: true, Discloses: onlyShows}
	if !onlyShows {
		action.Markup = markupVerdict(e)
		action.Rule = j.policy.RuleFor(policy.Subject{Page: j.Page.URL, Node: e.Node})
	}
	// What the operator allows is a click, and a key or a drag may do something else.
	if action.Rule != nil && action.Rule.Verdict == policy.Allow {
		action.Rule = nil
	}
	if action.Markup == policy.Allow {
		action.Markup = ""
	}
	return j.decide(action, e)
}

// ruleOnce applies the verdict for a key or a gesture, which no earlier answer about a click covers.
func ruleOnce(c *call, judged Judged, form *forms.Form, act *Act) (next, error) {
	c.plan.Acted = act.Element
	decided, err := ruleOn(c, judged, form, act).apply(c.plan)
	return amend(decided, (*Act).askEachTime), err
}

func (a *Act) askEachTime() {
	a.Remember = nil
	if a.Prompt != nil {
		a.Prompt.Rememberable = false
	}
}

// amend changes the act of a step that has decided on one.
func amend(decided next, change func(*Act)) next {
	if performed, ok := decided.(perform); ok {
		change(performed.act)
	}
	return decided
}

func controlsInside(e *page.Element) []int {
	controls := e.FindAll(func(d *page.Element) bool { return d.IsOperable() || d.Visibility == page.Withheld })
	return numbersOf(first(controls, maxAvoided))
}

// coveredFailure says what keeps the pointer from its target.
func coveredFailure(c *call) error {
	failure := result.Fail(result.Invalid, "ref: something else covers that, so nothing was done. Close it first, with its own button or press_key Escape.")
	cover := c.Page.ByNumber(c.in.Outcome.Cover)
	if cover == nil || cover.Visibility >= page.NotRendered {
		return failure
	}
	return failure.With("covered_by", result.Object{}.With("ref", cover.Ref()).Maybe("text", c.Label(cover.Text(), 160)))
}
