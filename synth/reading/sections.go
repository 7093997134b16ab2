package reading

import "webmcpd/synth/page"

// outline follows the headings and legends in force while a page is read in order.
type outline []section

type section struct {
	text  string
	scope *page.Element
}

// enter returns the title of the section that e is in.
func (o *outline) enter(e *page.Element) string {
	for len(*o) > 0 && !(*o)[len(*o)-1].scope.Contains(e) {
		*o = (*o)[:len(*o)-1]
	}
	push := func(text string, scope *page.Element) {
		if len(*o) > 0 && (*o)[len(*o)-1].scope == scope {
			*o = (*o)[:len(*o)-1]
		}
		*o = append(*o, section{text, scope})
	}
	switch {
	case (e.Role == "heading" || e.Tag == "legend") && e.Visibility <= page.Collapsed && e.Parent != nil:
		push(e.Text(), e.Parent.Closest(func(a *page.Element) bool { return a.Parent == nil || boundsSection(a) }))
	case e.Role == "navigation" || e.Role == "contentinfo" || e.Role == "dialog" || e.Role == "tabpanel":
		push(e.DeclaredName(), e)
	}
	if len(*o) == 0 {
		return ""
	}
	return (*o)[len(*o)-1].text
}

func boundsSection(e *page.Element) bool {
	switch e.Role {
	case "main", "navigation", "complementary", "banner", "contentinfo", "dialog", "tabpanel", "article", "group", "listitem", "frame":
		return true
	}
	return e.Tag == "section"
}
