// Package reading answers an agent's questions about a page: what is on it,
// where something is, and what a part of it says.
package reading

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/page"
)

// mainNames are what pages without a main landmark call their content, most specific first.
var mainNames = []string{"main-content", "maincontent", "main_content", "content", "main", "contents", "page-content"}

// Main returns the element that holds the page's own content, or else its body.
func Main(p *page.Page) *page.Element {
	root := p.Elements[0]
	if main := root.Find(func(e *page.Element) bool { return e.Role == "main" && e.Visibility == page.Visible }); main != nil {
		return main
	}
	body := cmp.Or(root.Find(page.Tagged("body", "frameset")), root)
	best, bestRank := body, len(mainNames)
	for _, e := range body.Descendants() {
		if e.Visibility != page.Visible || len(e.Node.Attr) == 0 || e.Size()*8 < body.Size() {
			continue
		}
		id := e.Keyword("id")
		if _, last, namespaced := strings.Cut(id, "__"); namespaced {
			id = last
		}
		for _, name := range []string{id, e.Keyword("class")} {
			if rank := slices.Index(mainNames, name); rank >= 0 && rank < bestRank {
				best, bestRank = e, rank
			}
		}
	}
	return best
}

// IsNavigation reports whether e is a menu, by its role or by what the site calls it.
func IsNavigation(e *page.Element) bool {
	switch e.Role {
	case "navigation", "menu", "menubar", "tablist", "banner", "contentinfo":
		return true
	}
	// Sites also describe the whole page by its menu, as in <body class="nav-open">.
	return e.Size()*2 < e.Page.Elements[0].Size()+200 && e.Tag != "body" && e.Tag != "html" &&
		e.HasHint("nav", "navbar", "navigation", "menu", "menubar", "sidebar", "toc", "tabs", "footer", "breadcrumb", "breadcrumbs")
}

// regionRole returns the kind of region that e is, or "".
func regionRole(e *page.Element) string {
	switch e.Role {
	case "main", "navigation", "complementary", "banner", "contentinfo", "dialog", "alertdialog", "region", "tabpanel", "frame":
		return e.Role
	case "table", "grid":
		if e.Role == "grid" || e.HeaderRow() != nil {
			return "table"
		}
	}
	switch e.Keyword("id") {
	case "nav", "navigation", "menu":
		return "navigation"
	case "sidebar":
		return "complementary"
	}
	if e.Tag == "section" && (e.Has("aria-label") || e.Has("aria-labelledby")) {
		return "region"
	}
	return ""
}

func regionName(e *page.Element) string {
	if name := cmp.Or(e.DeclaredName(), e.Attr("title")); name != "" {
		return name
	}
	if e.Role == "frame" {
		return e.Attr("name")
	}
	if e.Tag == "table" && e.HeaderRow() != nil {
		return cmp.Or(e.Find(page.Tagged("caption")), e.HeaderRow()).Text()
	}
	if heading := e.Find(isVisibleHeading); heading != nil {
		return heading.Text()
	}
	return ""
}

func isVisibleHeading(e *page.Element) bool { return e.Role == "heading" && e.IsVisible() }

func headingLevel(e *page.Element) int {
	if level := cmp.Or(e.Attr("aria-level"), strings.TrimPrefix(e.Tag, "h")); len(level) == 1 && level >= "1" && level <= "6" {
		return int(level[0] - '0')
	}
	return 2
}
