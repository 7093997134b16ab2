package synth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

var refPattern = regexp.MustCompile(`\b[a-z]{3}\d+\b`)

// nameDigest says what a ref stood for, beside its row: a thing of this role and name.
func (d *document) nameDigest(e *page.Element) string {
	switch field := d.FieldOf(e); {
	case field != nil && len(field.Controls) == 1:
		return page.Digest(e.Role, field.Label())
	case field != nil && e.Tag != "label":
		return page.Digest(e.Role, field.OptionOf(e).Label)
	case e.Tag == "form":
		return page.Digest(e.Role, e.Attrs("id", "name", "aria-label"))
	case e.IsAction() || e.Role == "heading":
		return page.Digest(e.Role, e.Name())
	}
	return page.Digest(e.Role, e.Tag, e.Attr("id"), cmp.Or(e.DeclaredName(), e.Text()))
}

// fingerprints describes the refs in a result, and those whose rows the call itself may have changed.
func (d *document) fingerprints(answer result.Object, steps []forms.Step) map[string]string {
	described := map[string]string{}
	add := func(e *page.Element) {
		if e != nil && e.Visibility < page.NotRendered {
			described[e.Ref()] = d.nameDigest(e) + "." + e.RowDigest()
		}
	}
	for _, ref := range refPattern.FindAllString(string(result.JSON(answer)), -1) {
		add(d.Page.ByRef(ref))
	}
	for _, step := range steps {
		if e := d.Page.ByNumber(step.Element); e != nil && answer.Status() == result.Filled && e.Row() != nil {
			for _, inner := range page.Filter(e.Row().Subtree(), isOperable) {
				add(inner)
			}
		}
	}
	return described
}

// resolve returns the element that a ref stands for. To act on it, it must still be
// what the agent was shown: lists reuse their elements for other rows.
func (d *document) resolve(ref, fingerprint string, toAct bool) (*page.Element, error) {
	e := d.Page.ByRef(strings.TrimSpace(ref))
	if e == nil {
		e = d.linkTo(ref)
	}
	if e != nil && e.Visibility >= page.NotRendered {
		e = nil
	}
	if e != nil && toAct && isOutOfReach(e) {
		return nil, result.Fail(result.Invalid, "ref: a person cannot use that now. %s", reading.InTheWay(d.Index))
	}
	name, row, wasShown := strings.Cut(fingerprint, ".")
	isUnchanged := func() bool { return e.RowDigest() == row && (d.nameDigest(e) == name || changesItsName(e)) }
	if e != nil && (!wasShown || !toAct || isUnchanged()) {
		return e, nil
	}
	var matches []*page.Element
	for _, other := range d.Page.Elements {
		if !wasShown || other.Visibility >= page.NotRendered || other.Role == "" || other.Role == "cell" {
			continue
		}
		isCandidate := isOperable(other) && !isOutOfReach(other) || !toAct && other.Size() < 200
		if isCandidate && d.nameDigest(other) == name && other.RowDigest() == row {
			matches = append(matches, other)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return nil, result.Fail(result.Stale, "ref: that is no longer on the page, or has changed. Pass its words instead.")
}

func isOperable(e *page.Element) bool { return e.IsOperable() || e.Tag == "form" }

// isOutOfReach reports whether e is blocked. A form that holds the modal can be used through it.
func isOutOfReach(e *page.Element) bool {
	holdsModal := e.Tag == "form" && e.Page.Modal != nil && e.Contains(e.Page.Modal)
	return e.IsBlocked() && !holdsModal
}

func changesItsName(e *page.Element) bool {
	return e.Has("aria-expanded") || e.Tag == "summary" || e.Role == "form" || e.Role == "search"
}

// linkTo lets the URLs in search results serve as refs once their page is shown.
func (d *document) linkTo(address string) *page.Element {
	if !isAddress(address) {
		return nil
	}
	links := d.linksTo(address)
	if len(links) == 0 {
		return nil
	}
	return links[max(slices.IndexFunc(links, func(e *page.Element) bool { return e.Caption() != "" }), 0)]
}

// linksTo returns the links to an address, which is written as an agent has been shown it.
func (d *document) linksTo(address string) []*page.Element {
	wanted := page.ParseURL(d.Page.URL, address)
	if wanted == nil || address == "" {
		return nil
	}
	return page.Filter(d.Page.Elements, func(e *page.Element) bool {
		// An empty address resolves to this page, and is what a script's button has.
		isPlaceholder := strings.Trim(e.Attr("href"), "#? ") == ""
		if !e.IsLink() || isPlaceholder || e.Visibility >= page.NotRendered {
			return false
		}
		to := e.Resolve(e.Attr("href"))
		return to != nil && d.Redactor.Text(to.String()) == wanted.String()
	})
}
