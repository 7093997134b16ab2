package reading

import (
	"strings"

	"webmcpd/synth/page"
)

// clickable writes something that is clicked, and then the controls in it, as for a mail's row with its star.
func (w *writer) clickable(e *page.Element) {
	inner := e.Find(func(d *page.Element) bool { return d.IsOperable() && d.Visibility <= w.visibility })
	switch {
	case isHandle(e):
	case inner == nil:
		w.action(e)
	case !w.plain && e.IsCanvasObject():
		w.action(e)
		w.container(e)
	case w.plain || e.IsWrapper():
		w.container(e)
	default:
		w.space("\n")
		w.inline++
		w.action(e)
		w.inline--
		w.operablesIn(e)
		w.space("\n")
	}
}

// isHandle reports an edge or a bar that is only dragged to change the layout. It can be found, but says nothing.
func isHandle(e *page.Element) bool {
	isNamedSo := e.HasHint("resize", "resizer", "resizable", "scrollbar", "splitter", "sash", "separator") || e.Parent != nil && e.Parent.HasHint("handles")
	return e.Size() < 4 && e.Text() == "" && isNamedSo
}

func (w *writer) operablesIn(e *page.Element) {
	for child := range e.Children() {
		switch {
		case child.Visibility > w.visibility:
		case child.Role == "list" || child.Role == "group":
			w.element(child)
		case child.IsOperable() || child.Tag == "label":
			w.inline++
			w.space(" ")
			w.element(child)
			w.inline--
		default:
			w.operablesIn(child)
		}
	}
}

// actionText returns the words on a link or button, without those of the controls and lists in it.
func actionText(e *page.Element) string {
	holdsControls := e.Size() > 1 && e.Find((*page.Element).IsOperable) != nil
	text := e.TextWithout(func(d *page.Element) bool {
		isWrittenApart := holdsControls && (d.IsOperable() || d.Tag == "label" || page.WithRole("list", "group")(d))
		return isWrittenApart || d.Visibility > e.Visibility
	})
	if len(text) > 2 && strings.ContainsFunc(text, page.IsAlphanumeric) {
		return text
	}
	return e.ShownName()
}

func withStates(name string, e *page.Element) string {
	states := e.States()
	if len(states) == 0 {
		return name
	}
	return strings.TrimSpace(name + " (" + strings.Join(states, ", ") + ")")
}

// rowReference follows a table's row with its state, and with its ref if it takes clicks.
func (w *writer) rowReference(row *page.Element) {
	if w.plain || row.HeaderRow() == row {
		return
	}
	if row.IsAction() || row.Has("aria-selected") {
		w.space(" ")
		w.reference(withStates("row", row), row)
	} else {
		w.text(" " + withStates("", row))
	}
}
