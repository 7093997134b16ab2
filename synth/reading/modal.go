package reading

import (
	"cmp"

	"webmcpd/synth/forms"
)

// InTheWay says what keeps a person from part of the page, and what to do about it.
func InTheWay(x *forms.Index) string {
	modal := x.Page.Modal
	if modal == nil {
		return "The page has covered or disabled it. Close what is open, for example with press_key Escape."
	}
	name := cmp.Or(regionName(modal), modal.Text())
	return "It is behind the dialog " + forms.Quote(x.Label(name, 60)) + " (" + modal.Ref() + "). Finish or close that first."
}
