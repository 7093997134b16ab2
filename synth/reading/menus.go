package reading

import (
	"slices"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/synth/page"
)

const (
	maxClosedLinks = 80
	// maxPerMenu keeps a list of languages or time zones from crowding the other menus out.
	maxPerMenu    = 20
	maxRowActions = 8
)

// A menuItem is one line from around the content, or one link of a closed menu.
type menuItem struct {
	text     string
	isClosed bool
}

// menuItems lists the ways on from the page, those in sight first.
func (v *View) menuItems() []menuItem {
	if v.HidesPage() {
		return nil
	}
	var items []menuItem
	listed := map[string]bool{}
	add := func(title, text string, isClosed bool) bool {
		key := v.menuKey(text)
		isNew := text != "" && !listed[key] && !v.leavesSite(text)
		if isNew {
			listed[key] = true
			items = append(items, menuItem{title + text, isClosed})
		}
		return isNew
	}
	for _, message := range Messages(v.index) {
		listed[v.menuKey(inert(message.Text))] = true // the view opens with it
	}
	add("", v.hoverActions(), false)
	for _, piece := range pieces(v.aroundText) {
		add("", strings.TrimSpace(strings.TrimLeft(piece, "-# ")), false)
	}
	lastParent := ""
	for _, e := range v.closedLinks() {
		// "Add new" says little without the item that it stands under.
		title, parent := "", inert(v.index.Label(parentItem(e), 30))
		if parent != lastParent && parent != "" {
			title = parent + ": "
		}
		if add(title, "["+inert(v.index.Label(e.Name(), 60))+"]("+v.index.Redactor.Text(Address(e))+")", true) {
			lastParent = parent
		}
	}
	return items
}

// closedLinks returns the items of each menu that is one click away, or the first two of a very long one.
func (v *View) closedLinks() []*page.Element {
	var menus [][]*page.Element
	var menu *page.Element
	for _, e := range v.index.Page.Elements {
		if e.Visibility != page.Collapsed {
			continue
		}
		if menu == nil || !menu.Contains(e) {
			menu = e
			menus = append(menus, nil)
		}
		if (e.IsLink() || e.Role == "menuitem") && !isInRecord(e) && e.Name() != "" {
			menus[len(menus)-1] = append(menus[len(menus)-1], e)
		}
	}
	var links []*page.Element
	for _, items := range menus {
		if len(items) > maxPerMenu {
			items = items[:2]
		}
		links = append(links, items...)
	}
	return links[:min(len(links), maxClosedLinks)]
}

// recordAround returns the article, or the row of a table with headers, that e is in. It may be nil.
func recordAround(e *page.Element) *page.Element {
	return e.Closest(func(a *page.Element) bool { return a.Role == "row" && a.HeaderRow() != nil || a.Role == "article" })
}

func isInRecord(e *page.Element) bool { return recordAround(e) != nil }

// hoverActions names what the rows offer only when they are pointed at.
func (v *View) hoverActions() string {
	const lookedAt = 2000
	var names []string
	for _, e := range v.main.Subtree()[:min(len(v.main.Subtree()), lookedAt)] {
		isHidden := e.Visibility == page.VisuallyHidden || e.Visibility == page.Collapsed
		if !isHidden || !e.IsAction() || !isInRecord(e) || len(names) == maxRowActions {
			continue
		}
		name := inert(v.index.Label(e.Caption(), 24))
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return "Rows also have (add the row's words): " + strings.Join(names, ", ") + "."
}

// linkOf returns the link that a control of a line stands for, or nil.
func (v *View) linkOf(ending string) *page.Element {
	e := v.index.Page.ByRef(ending[len("](") : len(ending)-1])
	if e == nil || !e.IsLink() {
		return nil
	}
	return e
}

// menuKey is the same for a line on another page, if its links lead to the same places.
func (v *View) menuKey(line string) string {
	return lineDigest(controlEnd.ReplaceAllStringFunc(line, func(ending string) string {
		if link := v.linkOf(ending); link != nil {
			return link.Attr("href")
		}
		return ""
	}))
}

// leavesSite reports a line that is only a link to another site.
func (v *View) leavesSite(line string) bool {
	spans := controlSpans(line)
	if len(spans) != 1 || spans[0] != (span{0, len(line)}) {
		return false
	}
	link := v.linkOf(controlEnd.FindString(line))
	if link == nil {
		return false
	}
	to := link.Resolve(link.Attr("href"))
	return to != nil && to.Host != "" && !web.SameHost(to, v.index.Page.URL)
}
