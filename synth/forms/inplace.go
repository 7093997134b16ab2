package forms

import (
	"slices"

	"webmcpd/synth/page"
)

// awaitsButton reports a box that is there to be typed into, and then sent by this button.
func (f *Field) awaitsButton(button *page.Element) bool {
	if f.Kind > Number || f.isSearchBox() || f.Lock() != "" {
		return false
	}
	toolArea := toolAreaOf(button)
	if toolArea == nil {
		return true
	}
	// A box there that shows what exists saves by itself. A framework may copy what the agent typed into the markup, though.
	wasEmpty := !f.StartsFilled() || f.SetByAgent() && f.Element.Has("placeholder")
	return toolArea.Contains(f.Element) && wasEmpty
}

// toolAreaOf returns the outermost toolbar or panel of properties around e, or nil.
func toolAreaOf(e *page.Element) *page.Element {
	var area *page.Element
	for around := e.Parent; around != nil && around.Tag != "body" && around.Size() <= maxPanel; around = around.Parent {
		isArea := page.WithRole("banner", "complementary")(around) || around.HasHint("toolbar", "topbar", "sidebar", "inspector", "properties")
		// A bar that holds only buttons may well send a form, and a class such as "with-sidebar" may be on the whole page.
		if isArea && around.Find((*page.Element).IsControl) != nil && !slices.ContainsFunc(around.Subtree(), page.WithRole("main")) {
			area = around
		}
	}
	return area
}
