package forms

import (
	"slices"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// settingName returns the title in a setting's row, without the description under it.
func settingName(e *page.Element) string {
	if title := settingTitle(e); title != nil {
		return tidy(title.Text())
	}
	return ""
}

// DescribedLabel returns a setting's title together with its description, or "" for any other field.
func (f *Field) DescribedLabel() string {
	if title := settingTitle(f.Element); title != nil {
		return title.Text() + " " + title.Next().Text()
	}
	return ""
}

func settingTitle(e *page.Element) *page.Element {
	const largestRow = 16
	isOther := func(d *page.Element) bool { return d.IsControl() && isReachable(d) && !e.Contains(d) }
	isTitle := func(d *page.Element) bool {
		isApart := !e.Contains(d) && !d.Contains(e)
		isDescribed := d.Next() != nil && d.Next().HasAttrWord("class", descriptionWords...) && !d.Next().Contains(e)
		return isApart && isDescribed && d.Visibility <= e.Visibility && hasLetter(d.Text())
	}
	for row := range ancestors(e, 4) {
		if row.Size()-e.Size() > largestRow || row.Tag == "form" || row.Role == "row" || row.Find(isOther) != nil {
			break
		}
		if title := row.Find(isTitle); title != nil {
			return title
		}
	}
	return nil
}

var descriptionWords = []string{"description", "desc", "hint", "help", "subtitle", "sublabel"}

// sectionTitle returns the heading that opens the smallest titled part of the page around e.
func sectionTitle(e *page.Element) string {
	for section := range ancestors(e, 5) {
		first := section.Descendants()[0]
		if section.Tag == "body" || section.Role == "main" || section.Size() > maxPanel {
			break
		}
		isTitle := isHeading(first) || first.HasAttrWord("class", "title", "header", "heading")
		if isTitle && !first.Contains(e) && first.Size() < nearby {
			return tidy(first.TextWithout(func(d *page.Element) bool { return d.Visibility > first.Visibility || d.IsAction() }))
		}
	}
	return ""
}

// tellApartBySection qualifies fields that are still called the same, such as the colours of a fill and of a stroke.
func tellApartBySection(fields []*Field) {
	alike := map[string][]*Field{}
	for _, field := range fields {
		if field.rawLabel != "" && field.qualifier == "" && field.Element.Visibility == page.Visible && !field.Element.IsBlocked() {
			alike[field.rawLabel] = append(alike[field.rawLabel], field)
		}
	}
	for label, twins := range alike {
		// Whole forms tell their fields apart by themselves.
		mayBeConfused := slices.ContainsFunc(twins[1:], func(f *Field) bool { return f.Form == nil || twins[0].Form == nil || f.Form == twins[0].Form })
		if !mayBeConfused {
			continue
		}
		var titles []string
		for _, field := range twins {
			titles = append(titles, sectionTitle(field.Element))
		}
		if len(twins) == 2 && twins[0].Form == twins[1].Form && twins[0].Kind != twins[1].Kind && standTogether(twins[0], twins[1]) {
			tellByName(twins) // a number and its unit
			continue
		}
		differ := !slices.Contains(titles, "") && slices.ContainsFunc(titles, func(title string) bool { return title != titles[0] })
		for i, field := range twins {
			if differ && titles[i] != label {
				field.qualifier = titles[i]
			}
		}
	}
}

// codeName words what the page's code calls a widget that has no label, or else gives the heading over it.
func (f *Field) codeName() string {
	e := f.Element
	code := e.Attrs("id")
	for _, attribute := range e.Node.Attr {
		isID := strings.HasPrefix(attribute.Key, "data-") && (strings.HasSuffix(attribute.Key, "-id") || attribute.Key == "data-testid")
		if code == "" && isID {
			code = attribute.Val
		}
	}
	// A secret is no longer recognised once it has been split into words.
	mayBeSecret := secrets.LooksRandom(code) || f.index.Redactor.Text(code) != code
	if name := strings.Join(words.Split(code), " "); hasLetter(name) && !mayBeSecret {
		return name
	}
	return sectionTitle(e)
}
