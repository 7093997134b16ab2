package reading

import (
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// InTheWay says what keeps a person from part of the page, and what to do about it.
func InTheWay(x *forms.Index) string {
	modal := x.Page.Modal
	if modal == nil {
		return "The page has covered or disabled it. Close what is open, for example with press_key Escape."
	}
	name := regionName(modal)
	if name == "" {
		name = modal.Text()
	}
	return "It is behind the dialog " + forms.Quote(x.Label(name, 60)) + " (" + modal.Ref() + "). Finish or close that first."
}

// isBehindModal leaves readable what a page has only made inert.
func isBehindModal(e *page.Element) bool { return e.IsBlocked() && e.Page.Modal != nil }
