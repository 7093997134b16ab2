package synth

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/synth/page"
)

// discloses reports whether e says that it opens or closes a part of the page.
func discloses(e *page.Element) bool {
	if id, isAnchor := strings.CutPrefix(e.Attr("href"), "#"); isAnchor && e.ByID(id) != nil {
		if e.ByID(id).Visibility != page.Visible || e.Closest(page.Tagged("legend")) != nil {
			return true
		}
	}
	// The face of a home-made dropdown, whose wrapper carries the ARIA.
	if e.Role == "" && e.Previous() == nil && e.Parent != nil && e.Parent.Attr("aria-haspopup") == "true" {
		return true
	}
	isToggle := e.Role == "tab" || e.Tag == "summary" || slices.ContainsFunc([]string{"aria-expanded", "popovertarget", "data-dismiss", "data-bs-dismiss"}, e.Has)
	hasPopup := e.Has("aria-haspopup") && e.Attr("aria-haspopup") != "false"
	toggles := cmp.Or(e.Attr("data-bs-toggle"), e.Attr("data-toggle"))
	return isToggle || hasPopup || slices.Contains([]string{"tab", "pill", "collapse", "dropdown", "modal"}, toggles)
}

// opensDialog reports whether the markup says that e opens a dialog.
func opensDialog(e *page.Element) bool {
	toggles := cmp.Or(e.Attr("data-bs-toggle"), e.Attr("data-toggle"))
	if toggles == "modal" || e.Attr("aria-haspopup") == "dialog" || e.Attr("command") == "show-modal" {
		return true
	}
	for _, name := range []string{"aria-controls", "data-modal", "data-modal-id", "data-modal-target", "data-target", "data-bs-target"} {
		id := strings.TrimPrefix(e.Attr(name), "#")
		if id == "" {
			continue
		}
		if target := e.ByID(id); target != nil && target.Visibility != page.Visible && looksLikeDialog(target) {
			return true
		}
	}
	return false
}

func looksLikeDialog(e *page.Element) bool {
	if e.IsDialog() {
		return true
	}
	// Frameworks put a class such as "modal-open" on the body.
	return e.Tag != "body" && e.Tag != "html" && e.HasHint("modal", "dialog", "tray", "drawer", "popup", "popover", "lightbox")
}

// isInPrompt reports a button that stands under a question, or in a dialog with little else to press.
func isInPrompt(e *page.Element) bool {
	const largest, mostActions = 80, 4
	if surroundingsOf(e).Ask() {
		return true
	}
	return e.Closest(func(a *page.Element) bool {
		return a.IsDialog() && a.Size() <= largest && len(a.FindAll((*page.Element).IsAction)) <= mostActions
	}) != nil
}

// describePlace tells the gate whether a button stands in a record's row, or in a dialog that has fields.
func describePlace(action *gate.Action, e *page.Element) {
	const searched = 600
	row := e.Row()
	action.InRecord = row != nil && row.Role == "row"
	action.InEditor = e.Closest(func(a *page.Element) bool {
		return looksLikeDialog(a) && slices.ContainsFunc(first(a.Descendants(), searched), (*page.Element).IsControl)
	}) != nil
}
