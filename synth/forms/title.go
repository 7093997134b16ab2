package forms

import (
	"cmp"
	"slices"

	"webmcpd/synth/page"
)

// Title returns the form's own name or heading as raw page text, or "".
func (f *Form) Title() string {
	if f.title == nil {
		f.title = new(cmp.Or(f.ownTitle(), f.headingBefore()))
	}
	return *f.title
}

// HasOwnTitle reports whether the title belongs to the form or its panel, and is not just the heading above it.
func (f *Form) HasOwnTitle() bool { return f.ownTitle() != "" }

func (f *Form) ownTitle() string {
	return cmp.Or(f.Element.DeclaredName(), f.Element.Attr("title"), f.panelTitle(), f.headingInside())
}

// panelTitle returns the name of the form's dialog or panel, or the heading or title bar before its fields.
func (f *Form) panelTitle() string {
	panel := f.panel
	if panel == nil || len(f.Fields) == 0 {
		return ""
	}
	if name := panel.DeclaredName(); name != "" {
		return name
	}
	for _, e := range panel.Descendants() {
		if e.Index() > f.Fields[0].Element.Index() {
			break
		}
		isTitle := isHeading(e) || e.HasHint("title", "titlebar", "header") && e.Size() < nearby
		if isTitle && e.Visibility == panel.Visibility {
			return e.TextWithout(func(d *page.Element) bool { return d.Visibility > e.Visibility || d.IsAction() })
		}
	}
	return ""
}

func isHeading(e *page.Element) bool {
	return isReachable(e) && (e.Tag == "legend" || e.Role == "heading")
}

// headingInside returns the form's only heading, if it comes before the fields.
func (f *Form) headingInside() string {
	inside := f.Element.Descendants()
	at := slices.IndexFunc(inside, isHeading)
	if at < 0 || slices.ContainsFunc(inside[at+1:], isHeading) || len(f.Fields) > 0 && f.Fields[0].Element.Index() < inside[at].Index() {
		return ""
	}
	return inside[at].Text()
}

// headingBefore returns the heading that the form stands under, unless much else does too.
func (f *Form) headingBefore() string {
	const reach = 40
	if f.panel != nil && f.panel.IsDialog() {
		return ""
	}
	elements := f.Element.Page.Elements
	for _, e := range slices.Backward(elements[max(f.Element.Index()-reach, 0):f.Element.Index()]) {
		isLandmark := e.Role == "main" || e.Role == "navigation"
		if e.Tag == "form" && isReachable(e) || isLandmark && e.Contains(f.Element) {
			break
		}
		if !isHeading(e) {
			continue
		}
		// A heading that is a link names the site or a record, and one in another part heads that part.
		isLink := e.Tag == "h1" && e.Find((*page.Element).IsLink) != nil
		inOtherPart := e.Closest(func(a *page.Element) bool {
			isPart := a.Size() > 25 || page.WithRole("navigation", "banner", "listitem")(a) || e.Tag == "legend" && a == e.Parent
			return isPart && !a.Contains(f.Element)
		}) != nil
		if isLink || inOtherPart {
			break
		}
		return e.Text()
	}
	return ""
}
