package forms

import "webmcpd/synth/page"

// ControlFor returns the box that selects e if e is a row that has one, and otherwise e, which may be nil.
func (x *Index) ControlFor(e *page.Element) *page.Element {
	if e == nil || !e.HasRecordRole() || x.fieldOf[e] != nil {
		return e
	}
	boxes := e.FindAll(func(d *page.Element) bool { return d.IsTickable() && x.fieldOf[d] != nil })
	if len(boxes) == 0 {
		return e
	}
	// A box further along is one of the record's values, such as Active.
	firstCell := e.Descendants()[0]
	isFirst := firstCell.Contains(boxes[0])
	isAlone := len(boxes) == 1 || e.Role == "row" && !firstCell.Contains(boxes[1])
	if !isFirst || !isAlone || boxes[0].Role == "switch" {
		return e
	}
	return boxes[0]
}
