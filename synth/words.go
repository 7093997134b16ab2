package synth

import (
	"regexp"
	"strings"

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
func (c *call) target(args arguments) (*page.Element, error) {
	return c.lookUp(args.text("ref"), c.in.Fingerprint, c.engine.builtin(c.plan.Tool).use)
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
	return nil, absentError{d.unclear("ref: nothing here has exactly those words, so nothing was done.", first(near, maxNear))}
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
