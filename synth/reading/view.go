package reading

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

const (
	maxClosedLinks = 80
	maxRowActions  = 8
)

// View is what a person sees on a page, as redacted Markdown in the order in which it matters.
type View struct {
	index *forms.Index
	// dialog is the open dialog, or nil.
	dialog *page.Element
	main   *page.Element
	// The three parts of the page. Around is all that is neither the dialog nor the main content.
	dialogText, mainText, aroundText string
}

// ViewOptions narrows a view.
type ViewOptions struct {
	// Limit is about how many bytes of each part are needed, or 0 for all.
	Limit int
	// Without holds controls to leave out.
	Without map[*page.Element]bool
}

// NewView reads a page.
func NewView(x *forms.Index, options ViewOptions) *View {
	v := &View{index: x, dialog: openDialog(x.Page), main: Main(x.Page)}
	write := func(roots []*page.Element, leftOut ...*page.Element) string {
		skipped := map[*page.Element]bool{}
		for _, e := range leftOut {
			skipped[e] = true
		}
		w := writer{index: x, isBrief: true, limit: options.Limit}
		w.skips = func(e *page.Element) bool { return skipped[e] || options.Without[e] }
		for _, root := range roots {
			w.space("\n")
			w.child("", root)
		}
		return x.Redactor.Text(w.String())
	}
	if v.dialog != nil {
		v.dialogText = write([]*page.Element{v.dialog})
	}
	main := []*page.Element{v.main}
	body := cmp.Or(v.main.Closest(page.Tagged("body")), v.main)
	if body != v.main {
		v.mainText = write(main, v.dialog)
		v.aroundText = write([]*page.Element{body}, v.dialog, v.main)
		return v
	}
	menus := siteMenus(body, v.dialog)
	v.mainText = write(main, append(slices.Clip(menus), v.dialog)...)
	v.aroundText = write(menus, v.dialog)
	return v
}

// siteMenus returns the outermost menus of a page that does not mark its content.
func siteMenus(body, dialog *page.Element) []*page.Element {
	var menus []*page.Element
	for _, e := range body.Descendants() {
		isListed := len(menus) > 0 && menus[len(menus)-1].Contains(e)
		isInDialog := dialog != nil && dialog.Contains(e)
		if isListed || isInDialog || e.Visibility != page.Visible {
			continue
		}
		belongsToContent := e.Role == "tablist" || e.Role == "menu" || e.IsAction()
		if !belongsToContent && IsNavigation(e) && e.Row() == nil {
			menus = append(menus, e)
		}
	}
	return menus
}

// openDialog returns the last dialog that is shown, which is most often the one on top, or nil.
func openDialog(p *page.Page) *page.Element {
	var last *page.Element
	for _, e := range p.Elements {
		isInLast := last != nil && last.Contains(e)
		if !isInLast && e.Visibility == page.Visible && isDialog(e) {
			last = e
		}
	}
	return last
}

func isDialog(e *page.Element) bool {
	if e.Role != "dialog" && e.Role != "alertdialog" {
		classes := strings.Fields(e.Keyword("class"))
		isNamed := slices.Contains(classes, "modal") || slices.Contains(classes, "dialog")
		if !isNamed || e.IsAction() || e.Tag == "body" {
			return false
		}
	}
	return e.Find(func(d *page.Element) bool { return d.Visibility == page.Visible && (d.IsAction() || d.IsControl()) }) != nil
}

// dialogTitle returns the line that announces the open dialog, or "".
func (v *View) dialogTitle() string {
	if v.dialog == nil {
		return ""
	}
	if name := v.index.Label(regionName(v.dialog), 60); name != "" {
		return "dialog " + inert(forms.Quote(name))
	}
	return "dialog"
}

// content returns the dialog and the main content in pieces, and how many of them are the dialog's.
func (v *View) content() (all []string, inDialog int) {
	if v.dialog == nil {
		return pieces(v.mainText), 0
	}
	all = pieces("Open " + v.dialogTitle() + ":\n" + v.dialogText + "\n")
	if v.mainText == "" {
		return all, len(all)
	}
	return append(all, pieces("Behind it:\n"+v.mainText)...), len(all)
}

// IsLoading reports whether the page seems to be waiting for its content.
func (v *View) IsLoading() bool {
	if v.dialog != nil {
		return false
	}
	isShort := len(v.mainText) < 200
	if v.mainText == "" || isShort && strings.Contains(strings.ToLower(v.mainText), "loading") {
		return true
	}
	return slices.ContainsFunc(v.main.Subtree(), func(e *page.Element) bool {
		return e.Visibility == page.Visible && (e.Attr("aria-busy") == "true" || isShort && e.HasHint("spinner", "skeleton", "loader"))
	})
}

// A menuItem is one line from around the content, or one link of a closed menu.
type menuItem struct {
	text     string
	isClosed bool
}

// menuItems lists the ways on from the page, those in sight first.
func (v *View) menuItems() []menuItem {
	var items []menuItem
	if actions := v.hoverActions(); actions != "" {
		items = append(items, menuItem{text: actions})
	}
	listed := map[string]bool{}
	add := func(text string, isClosed bool) {
		key := v.menuKey(text)
		if text != "" && !listed[key] && !v.leavesSite(text) {
			listed[key] = true
			items = append(items, menuItem{text, isClosed})
		}
	}
	for _, piece := range pieces(v.aroundText) {
		add(strings.TrimSpace(strings.TrimLeft(piece, "-# ")), false)
	}
	inSight := len(items)
	for _, e := range v.index.Page.Elements {
		isClosedLink := e.Visibility == page.Collapsed && (e.IsLink() || e.Role == "menuitem")
		if isClosedLink && len(items) < inSight+maxClosedLinks && !isInRecord(e) && e.Name() != "" {
			add("["+inert(v.index.Label(e.Name(), 60))+"]("+v.index.Redactor.Text(Address(e))+")", true)
		}
	}
	return items
}

func isInRecord(e *page.Element) bool {
	return e.Closest(func(a *page.Element) bool {
		return a.Role == "row" && a.HeaderRow() != nil || a.Role == "article"
	}) != nil
}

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
	return "Rows also have: " + strings.Join(names, ", ") + "."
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
	return to != nil && to.Host != "" && to.Host != v.index.Page.URL.Host
}
