package reading

import (
	"cmp"
	"slices"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Outline lists the page's headings, forms and regions, in the order in which
// they should be paged. toolOf names a form's tool, if it has one.
func Outline(x *forms.Index, toolOf func(*forms.Form) string) []result.Item {
	main := Main(x.Page)
	var headings, sideHeadings []result.Item
	regions := []result.Item{regionItem(x, main, "main")}
	for _, e := range x.Page.Elements {
		if e.Visibility != page.Visible || e.Is(page.InWidget) {
			continue
		}
		if role := regionRole(e); role != "" && e != main && e.Size() > 1 {
			regions = append(regions, regionItem(x, e, role))
		}
		if e.Role != "heading" || e.Text() == "" {
			continue
		}
		item := result.Item{List: "headings", ID: e.Ref() + e.Text(), Value: func() any {
			return result.Object{}.With("ref", e.Ref()).With("level", headingLevel(e)).With("text", x.Label(e.Text(), 80))
		}}
		if main.Contains(e) {
			headings = append(headings, item)
		} else {
			sideHeadings = append(sideHeadings, item)
		}
	}
	return inTurns(regions, formItems(x, toolOf), append(headings, sideHeadings...))
}

// inTurns takes one item from each list in turn, so that even a short page of them has the first of each.
func inTurns(lists ...[]result.Item) []result.Item {
	var all []result.Item
	for at := 0; ; at++ {
		count := len(all)
		for _, list := range lists {
			if at < len(list) {
				all = append(all, list[at])
			}
		}
		if len(all) == count {
			return all
		}
	}
}

func regionItem(x *forms.Index, e *page.Element, role string) result.Item {
	return result.Item{List: "regions", ID: e.Ref(), Value: func() any {
		region := result.Object{}.With("ref", e.Ref()).With("role", role)
		if role == "main" || role == "banner" || role == "contentinfo" {
			return region
		}
		return region.Maybe("name", x.Label(regionName(e), 50))
	}}
}

// formItems lists the forms that have tools first. The rows that share a tool are one entry.
func formItems(x *forms.Index, toolOf func(*forms.Form) string) []result.Item {
	var first, rest []result.Item
	rows := map[string]int{}
	for _, form := range x.Forms {
		if !form.IsUsable() {
			continue
		}
		tool := toolOf(form)
		item := result.Item{List: "forms", ID: form.Element.Ref(), Value: func() any {
			entry := result.Object{}.With("ref", form.Element.Ref()).With("name", FormName(x, form)).
				Maybe("tool", tool).With("fields", len(form.Fields))
			if tool != "" && rows[tool] > 1 {
				return entry.With("name", form.Buttons()[0].Label).With("rows", rows[tool])
			}
			return entry
		}}
		rows[tool]++
		if tool == "" {
			rest = append(rest, item)
		} else if rows[tool] == 1 {
			first = append(first, item)
		}
	}
	return slices.Concat(first, rest)
}

// FormName returns what a person would call the form, clean and short.
func FormName(x *forms.Index, form *forms.Form) string {
	button := form.Buttons()[0]
	if !form.HasButton() && len(form.Fields) == 1 {
		return form.Fields[0].Label()
	}
	if row := form.Element.Row(); row != nil && len(form.Fields) < 4 && row.Size() < 60 {
		title := row.Find(isVisibleHeading)
		if title == nil {
			return button.Label + ": " + x.Label(row.RowText(), 50)
		}
		return button.Label + ": " + x.Label(title.Text(), 50)
	}
	return cmp.Or(x.Label(form.Title(), 50), button.Label)
}
