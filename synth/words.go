package synth

import (
	"errors"
	"regexp"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

const (
	maxWordsLength = 1000
	// The most results that a failure lists, of things that fit the words and of things near them.
	maxFitting = 6
	maxNear    = 3
)

var wholeRef = regexp.MustCompile(`^[a-z]{3}\d+$`)

// absentError is the failure for words that name nothing. The page may yet come to have the thing.
type absentError struct{ *result.Failure }

func (e absentError) Unwrap() error { return e.Failure }

// target returns the element that the call's ref stands for.
func (c *call) target(args arguments) (*page.Element, error) { return c.targetAmong(args, nil) }

// targetAmong is target with a test that may tell apart things of one name.
func (c *call) targetAmong(args arguments, prefers func(*page.Element) bool) (*page.Element, error) {
	ref, use := args.text("ref"), c.engine.callableTool(c.plan.Tool).use
	e, err := c.lookUpAmong(ref, c.in.Fingerprint, use, prefers)
	_, isAbsent := errors.AsType[absentError](err)
	// A task's words are known to be exact.
	if !isAbsent || c.isTaskStep() {
		return e, err
	}
	e = reading.NamedLoosely(c.Index, ref, use, c.couldHold(args["value"]))
	if e == nil {
		return nil, err
	}
	// The exact words may yet appear on a page that is loading.
	if c.in.Reader.MayWait {
		c.near = e.Number
		return nil, err
	}
	c.plan.Matched = c.Label(e.ShownName(), 60)
	if field := c.FieldOf(e); field != nil {
		c.plan.Matched = field.Label()
	}
	return c.resolve(e.Ref(), "", use != reading.ForReading)
}

// couldHold returns a test that rules out a field for numbers if the value is words.
func (d *document) couldHold(value any) func(*page.Element) bool {
	text, _ := value.(string)
	isWords := text != "" && text == page.WithoutDigits(text)
	return func(e *page.Element) bool {
		field := d.FieldOf(e)
		return !isWords || field == nil || field.Kind != forms.Number
	}
}

// clickedText returns where to click for e. If the agent's words have named plain text, that may be a switch's caption.
func (c *call) clickedText(e *page.Element, ref string) *page.Element {
	if e.IsOperable() || wholeRef.MatchString(strings.TrimSpace(ref)) || c.isTaskStep() {
		return e
	}
	if control := reading.SwitchBeside(e); control != nil {
		c.plan.Matched = c.Label(control.ShownName(), 60)
		return control
	}
	c.plan.IsOnText = true
	return e
}

// lookUp returns the element that a ref, a link's address or some words stand for.
func (d *document) lookUp(ref, fingerprint string, use reading.Use) (*page.Element, error) {
	return d.lookUpAmong(ref, fingerprint, use, nil)
}

// lookUpAmong is lookUp with a test that may tell apart things of one name.
func (d *document) lookUpAmong(ref, fingerprint string, use reading.Use, prefers func(*page.Element) bool) (*page.Element, error) {
	ref = strings.TrimSpace(ref)
	toAct := use != reading.ForReading
	if fingerprint != "" || d.Page.ByRef(ref) != nil && wholeRef.MatchString(ref) || d.linkTo(ref) != nil {
		return d.resolve(ref, fingerprint, toAct)
	}
	if ref == "" || len(ref) > maxWordsLength {
		return nil, result.Fail(result.Invalid, "ref: give a ref, or the words on a control.").With("field", "ref")
	}
	meanings := reading.Named(d.Index, ref, use, prefers)
	switch {
	case len(meanings) == 1:
		return d.resolve(meanings[0].Element.Ref(), "", toAct)
	case len(meanings) > 1:
		var items []result.Item
		for _, meaning := range meanings {
			items = append(items, meaning.Item)
		}
		return nil, d.unclear("ref: those words fit several things, so nothing was done. Pass a ref, or add words of the row.", first(items, maxFitting))
	case wholeRef.MatchString(ref):
		return d.resolve(ref, "", toAct)
	case isAddress(ref):
		return nil, result.Fail(result.Stale, "ref: no link on this page has that address. Use open_page.")
	}
	near := reading.Search(d.Index, ref, use.Kind()).Items
	message := "ref: nothing here has exactly those words, so nothing was done."
	if d.Page.Modal != nil && reading.Search(d.Index, ref, reading.AnyKind).IsBlocked {
		message = "ref: a person cannot use that now, so nothing was done. " + reading.InTheWay(d.Index)
	}
	return nil, absentError{d.unclear(message, first(near, maxNear))}
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "/") || strings.Contains(text, "://")
}

// unclear returns a failure that lists what the agent may have meant.
func (d *document) unclear(message string, items []result.Item) *result.Failure {
	smaller := d.Within(min(d.Budget*2/3, 1000))
	listed, _ := smaller.Items(result.Object{}.With("results", []any{}), items, "", len(items)) // only a cursor can fail
	return result.Fail(result.Invalid, "%s", message).With("results", listed.Get("results"))
}
