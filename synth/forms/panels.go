package forms

import (
	"cmp"
	"slices"

	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// maxPanel is the size, in elements, past which a container that is no dialog is too large to be one form.
const maxPanel = 1500

// smallPanel is the size up to which a container is no part of the page's layout.
const smallPanel = 100

// unplaced holds what no form element accounts for, in document order, while panels are looked for.
type unplaced struct {
	index *Index
	// fields have no form, or one without a button of its own.
	fields []*Field
	// buttons and controls are outside any form.
	buttons, controls []*page.Element
	taken             map[*Field]bool
}

// findPanels makes forms of dialogs, and of the smallest containers that hold fields together with the buttons that send them.
func (x *Index) findPanels(looseControls []*page.Element) {
	u := unplaced{index: x, controls: looseControls, taken: map[*Field]bool{}}
	for _, field := range x.Fields {
		if !field.isRowBox() && (field.Form == nil || field.Form.mayBeSentFromOutside()) {
			u.fields = append(u.fields, field)
		}
	}
	if len(u.fields) == 0 {
		return
	}
	for _, e := range x.Page.Elements {
		if isScriptButton(e) && x.FormOf(e) == nil {
			u.buttons = append(u.buttons, e)
		}
	}
	dialogs, containers := u.containers()
	for _, dialog := range dialogs {
		u.gather(dialog)
	}
	// A lone field with a button may be part of a larger panel, so it waits for the second round.
	for _, takesLoneField := range []bool{false, true} {
		for _, container := range containers {
			if u.isPanel(container, takesLoneField) {
				u.gather(container)
			}
		}
	}
	x.Forms = slices.DeleteFunc(x.Forms, func(form *Form) bool { return x.formOf[form.Element] != form })
	slices.SortFunc(x.Forms, func(a, b *Form) int { return inOrder(a.Element, b.Element) })
}

func inOrder(a, b *page.Element) int { return a.Index() - b.Index() }

// mayBeSentFromOutside reports a form that is in a dialog, or is no search and has no sure button.
func (f *Form) mayBeSentFromOutside() bool {
	if f.isOpenEnded == nil {
		hasButton := slices.ContainsFunc(f.Controls, func(e *page.Element) bool {
			return isSubmitButton(e) || e.Visibility == page.Visible && isScriptButton(e) && f.index.purposeOf(e) == naming.Finishes
		})
		isSearch := len(f.Fields) > 0 && f.Fields[0].isSearchBox()
		f.isOpenEnded = new(!hasButton && !isSearch || f.Element.Closest((*page.Element).IsDialog) != nil)
	}
	return *f.isOpenEnded
}

// containers returns the dialogs around the fields, and what is around the other fields. Inner ones come first.
func (u *unplaced) containers() (dialogs, others []*page.Element) {
	seen := map[*page.Element]bool{}
	for _, field := range u.fields {
		if dialog := field.Element.Closest((*page.Element).IsDialog); dialog != nil {
			dialogs = append(dialogs, dialog)
			continue
		}
		for e := field.Element.Parent; e != nil && !seen[e] && e.Size() <= maxPanel; e = e.Parent {
			seen[e] = true
			others = append(others, e)
			if e.Tag == "body" || page.WithRole("main", "navigation", "banner", "contentinfo")(e) {
				break
			}
		}
	}
	innerFirst := func(a, b *page.Element) int { return inOrder(b, a) }
	slices.SortFunc(dialogs, innerFirst)
	slices.SortFunc(others, innerFirst)
	return slices.Compact(dialogs), others
}

// inside returns a copy of the part of a list, in document order, that lies in a container.
func inside[T any](list []T, container *page.Element, elementOf func(T) *page.Element) []T {
	at := func(index int) int {
		i, _ := slices.BinarySearchFunc(list, index, func(item T, index int) int { return elementOf(item).Index() - index })
		return i
	}
	return slices.Clone(list[at(container.Index()+1):at(container.Index()+len(container.Subtree()))])
}

func elementOfField(f *Field) *page.Element { return f.Element }

func (u *unplaced) fieldsIn(container *page.Element) []*Field {
	return slices.DeleteFunc(inside(u.fields, container, elementOfField), func(f *Field) bool { return u.taken[f] })
}

func (u *unplaced) freeIn(list []*page.Element, container *page.Element) []*page.Element {
	all := inside(list, container, func(e *page.Element) *page.Element { return e })
	return slices.DeleteFunc(all, func(e *page.Element) bool { return u.index.FormOf(e) != nil })
}

// isPanel reports whether a container's buttons send its fields. A list's filters, with "Add user" beside them, are no panel.
func (u *unplaced) isPanel(container *page.Element, takesLoneField bool) bool {
	fields, buttons := u.fieldsIn(container), u.freeIn(u.buttons, container)
	if len(fields) == 0 || len(buttons) == 0 {
		return false
	}
	best := bestBar(u.index.bars(buttons, fields))
	// A lone "Delete" acts on the record that the fields show. It sends them only in a question, which has a Cancel.
	if best == nil || best.onlyDestroys && (!best.isNear || !best.dismisses) {
		return false
	}
	isTyped := slices.ContainsFunc(fields, func(f *Field) bool { return f.awaitsButton(best.buttons[0]) })
	onlySearches := len(fields) == 1 && fields[0].isSearchBox()
	// A toolbar far from the fields may as well belong to another form in the container.
	isClearlyTheirs := best.isNear && container.Size() <= smallPanel || container.Find(u.isOtherForm) == nil
	isSure := best.finishes && isClearlyTheirs || best.dismisses && !onlySearches
	switch {
	case isSure:
		return true
	case !isTyped || !best.isNear:
		return false
	}
	return len(fields) > 1 || takesLoneField && best.acts
}

func (u *unplaced) isOtherForm(e *page.Element) bool {
	form := u.index.formOf[e]
	if form == nil || !isReachable(e) || len(form.Fields) == 0 {
		return false
	}
	return form.panel != nil || !form.mayBeSentFromOutside()
}

// gather makes one form of a container. If a form element is there, it takes in the rest, so that policies still match it.
func (u *unplaced) gather(container *page.Element) {
	x := u.index
	var owners []*Form
	for _, field := range u.fieldsIn(container) {
		u.taken[field] = true
		if field.Form != nil && !slices.Contains(owners, field.Form) {
			owners = append(owners, field.Form)
		}
	}
	buttons, controls := u.freeIn(u.buttons, container), u.freeIn(u.controls, container)
	form := hostAmong(owners)
	switch {
	case form == nil && len(owners) > 1:
		return
	case form == nil:
		form = &Form{Element: container, index: x}
		x.Forms = append(x.Forms, form)
	case form.Element.Contains(container):
		return
	}
	form.panel, x.formOf[container] = container, form
	for _, other := range owners {
		if other != form && other.isOnlyMarkup() {
			x.formOf[other.Element] = form
			controls = append(controls, other.Controls...)
		}
	}
	form.Controls = slices.Concat(form.Controls, controls, buttons)
	slices.SortFunc(form.Controls, inOrder)
	form.Controls = slices.Compact(form.Controls)
	form.Fields, form.named = nil, nil
	for _, e := range form.Controls {
		if field := x.fieldOf[e]; field != nil && field.Element == e {
			field.Form = form
			form.Fields = append(form.Fields, field)
		}
	}
}

// hostAmong returns the form that stands for a panel: the one real form, or else the largest. It is nil if several are real.
func hostAmong(owners []*Form) *Form {
	actual := slices.DeleteFunc(slices.Clone(owners), (*Form).isOnlyMarkup)
	if len(actual) == 1 {
		return actual[0]
	}
	if len(actual) > 1 || len(owners) == 0 {
		return nil
	}
	return slices.MaxFunc(owners, func(a, b *Form) int { return len(a.Fields) - len(b.Fields) })
}

// isOnlyMarkup reports a form element that has nowhere to go and nothing to send it with.
func (f *Form) isOnlyMarkup() bool {
	return f.Element.Attr("action") == "" && !slices.ContainsFunc(f.Controls, isSubmitButton)
}

// Scope is the dialog or panel that the form stands for, or else its own element.
func (f *Form) Scope() *page.Element { return cmp.Or(f.panel, f.Element) }

// IsPanel reports whether the form was made of a dialog or a panel.
func (f *Form) IsPanel() bool { return f.panel != nil }

// InDialog reports whether the form is a dialog or lies in one.
func (f *Form) InDialog() bool { return f.Scope().Closest((*page.Element).IsDialog) != nil }

func (f *Field) isSearchBox() bool {
	return f.Element.Role == "searchbox" || f.Kind == Text && naming.SaysSearch(cmp.Or(placeholder(f.Element), f.rawLabel))
}

// isRowBox reports a box that selects a row of a table.
func (f *Field) isRowBox() bool { return f.Element.IsTickable() && f.Element.HeaderRow() != nil }
