package reading

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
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
	if p.Modal != nil {
		return p.Modal
	}
	var last *page.Element
	for _, e := range p.Elements {
		isInLast := last != nil && last.Contains(e)
		if !isInLast && e.Visibility == page.Visible && isUsableDialog(e) {
			last = e
		}
	}
	return last
}

// isUsableDialog reports a dialog, by its role or by its class, that has something to press or to fill.
func isUsableDialog(e *page.Element) bool {
	classes := strings.Fields(e.Keyword("class"))
	isNamed := slices.Contains(classes, "modal") || slices.Contains(classes, "dialog")
	isDialog := e.IsDialog() || isNamed && !e.IsAction() && e.Tag != "body"
	return isDialog && e.Find(func(d *page.Element) bool { return d.IsVisible() && d.IsOperable() }) != nil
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
	if v.mainText == "" || v.HidesPage() {
		return all, len(all)
	}
	return append(all, pieces("Beside it:\n"+v.mainText)...), len(all)
}

// HasDialog reports whether a dialog is open.
func (v *View) HasDialog() bool { return v.dialog != nil }

// HidesPage reports whether a modal is all that a person can use, and so all that is shown.
func (v *View) HidesPage() bool { return v.index.Page.Modal != nil }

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
