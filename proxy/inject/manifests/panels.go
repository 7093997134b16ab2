package manifests

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"
)

// panelTags is the size past which an element that is no dialog is too large to be one form.
const panelTags = 3000

// keepLooseControl keeps a control outside any form if it belongs to one, may be in a panel, or may be a secret field that a manifest names.
func (o *outline) keepLooseControl(i int, raw []byte) {
	kind := string(bytes.ToLower(skim.Attribute(raw, "type")))
	switch {
	case skim.Attribute(raw, "form") != nil:
		o.keepElement(o.around(i, rowTags))
	case o.tags[i].Name == atom.Button || kind == "hidden":
	case !o.keepPanel(i):
		o.keepElement(o.around(i, labelTags))
	}
}

// keepPanel keeps the dialog around a field or form, or else what holds both it and a button nearby that may send it.
func (o *outline) keepPanel(i int) bool {
	if dialog := o.dialogAround(i); dialog >= 0 {
		o.keepElement(dialog)
		return true
	}
	panel, end := o.around(i, rowTags), o.tags[i].last
	last := o.tags[panel].last
	if o.tags[i].Name != atom.Form {
		last = min(end+rowTags, o.tags[o.around(i, panelTags)].last)
	}
	for other := panel; other <= last; other++ {
		isOutside := other < i || other > end
		if isOutside && o.mayBeButton(other) && !o.inForm(other, panel) {
			for o.tags[panel].last < other {
				panel = o.tags[panel].parent
			}
			o.keepElement(panel)
			o.keepHeading(panel)
			return true
		}
	}
	return false
}

// dialogAround returns the nearest element that may be a dialog, or -1. It reads each tag only once.
func (o *outline) dialogAround(i int) int {
	for ; i >= 0; i = o.tags[i].parent {
		t := &o.tags[i]
		if !t.isDialogKnown {
			t.isDialog = t.Name == atom.Dialog || t.Name != atom.Body && bytes.Contains(o.raw(i), []byte("dialog"))
			t.isDialogKnown = true
		}
		if t.isDialog {
			return i
		}
	}
	return -1
}

func (o *outline) mayBeButton(i int) bool {
	hasSign := func(sign string) bool { return bytes.Contains(o.raw(i), []byte(sign)) }
	return o.tags[i].Opens && (o.tags[i].Name == atom.Button || slices.ContainsFunc([]string{"button", "submit", "onclick", "script:"}, hasSign))
}

// inForm reports whether a tag is inside a form that begins within or after a panel.
func (o *outline) inForm(i, panel int) bool {
	for ; i >= panel; i = o.tags[i].parent {
		if o.tags[i].Name == atom.Form {
			return true
		}
	}
	return false
}
