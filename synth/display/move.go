package display

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// sortKey reads "price", "-price" or "price desc".
func sortKey(list *targets.List, key string) (field *targets.Field, isReversed bool) {
	if list == nil {
		return nil, false
	}
	name, isReversed := strings.CutPrefix(strings.TrimSpace(key), "-")
	name, isDescending := strings.CutSuffix(strings.TrimSuffix(name, " asc"), " desc")
	return list.Field(strings.TrimPrefix(name, list.ID+".")), isReversed || isDescending
}

func (l *Layout) items(list *targets.List) []*targets.Item {
	if l.order[list] == nil {
		return slices.Clone(list.Items)
	}
	return slices.Clone(l.order[list])
}

func (l *Layout) sort(target *targets.Target, by []string) (result.Object, error) {
	list := target.List
	if list == nil || target.Item != nil || target.Field != nil {
		return nil, invalid("target", "only a list can be sorted").With("options", l.stage.ids(func(t *targets.Target) bool { return t.Role == "list" }))
	}
	items := l.items(list)
	if last := len(items) - 1; last > 0 && items[last].Run == last {
		return nil, refused("%s cannot be sorted: other text stands between its items, and would be parted from them.", list.ID)
	}
	keys, missing := map[*targets.Item][]float64{}, 0
	for _, key := range by {
		field, isReversed := sortKey(list, key)
		if field == nil {
			var names []string
			for _, field := range list.Fields {
				names = append(names, field.Name)
			}
			return nil, invalid("by", "%s has no such field", list.ID).With("options", names)
		}
		for i, value := range l.stage.SortKeys(items, field) {
			if isReversed {
				value = -value
			}
			if math.IsNaN(value) {
				value, missing = math.Inf(1), missing+1
			}
			keys[items[i]] = append(keys[items[i]], value)
		}
	}
	slices.SortStableFunc(items, func(a, b *targets.Item) int { return cmp.Or(a.Run-b.Run, slices.Compare(keys[a], keys[b])) })
	if err := l.reorder(list, items); err != nil {
		return nil, err
	}
	var first []string
	for _, item := range items[:min(len(items), 3)] {
		first = append(first, l.stage.Value(item, cmp.Or(list.Field("title"), &targets.Field{})))
	}
	report := result.Object{}.With("count", len(items)).With("first", first)
	if sections := items[len(items)-1].Run + 1; sections > 1 {
		report = report.With("sections_sorted_apart", sections)
	}
	if missing > 0 {
		report = report.With("missing_values_put_last", missing)
	}
	return report, nil
}

// reorder gives a list's places to its items in a new order.
func (l *Layout) reorder(list *targets.List, items []*targets.Item) error {
	for i, item := range items {
		slot := list.Items[i]
		if item == slot {
			continue
		}
		reason := l.stage.Pinning(item.Element)
		if reason != "" {
			return refused("%s cannot be reordered: an item is part of %s.", list.ID, reason)
		}
		if err := l.checkMove(item.Element, slot.Element, nil); err != nil {
			return err
		}
	}
	l.order[list] = items
	return nil
}

// move puts target "before" or "after" anchor.
func (l *Layout) move(target *targets.Target, how string, anchor *targets.Target) (result.Object, error) {
	switch {
	case target.ID == anchor.ID:
		return nil, invalid(how, "must be another target")
	case target.Group == "":
		return nil, refused("%s cannot be moved: it has no placement group.", target.ID)
	case target.Group != anchor.Group:
		isNeighbour := func(t *targets.Target) bool { return t.Group == target.Group && t != target }
		return nil, result.Fail(result.Refused, "%s moves only within its placement group, %s.", target.ID, target.Group).
			With("options", l.stage.ids(isNeighbour))
	case target.Field != nil:
		return l.moveField(target, anchor, how)
	case target.Item != nil:
		items := slices.DeleteFunc(l.items(target.List), func(item *targets.Item) bool { return item == target.Item })
		at := slices.Index(items, anchor.Item)
		if how == "after" {
			at++
		}
		return nil, l.reorder(target.List, slices.Insert(items, at, target.Item))
	}
	placement, err := l.place(target.Block, how, anchor.Block)
	if err == nil {
		l.moves = append(l.moves, placement)
	}
	return nil, err
}

func (l *Layout) moveField(target, anchor *targets.Target, how string) (result.Object, error) {
	items := slices.Concat(target.List.Heads, target.List.Items)
	if target.Item != nil {
		items = []*targets.Item{target.Item}
		if len(target.List.Heads) > 0 {
			return nil, refused("One cell cannot be moved. Move its column.")
		}
	}
	var moves []Placement
	for _, item := range items {
		parts, anchors := item.Parts[target.Field.Name], item.Parts[anchor.Field.Name]
		if len(parts) == 0 || len(anchors) == 0 {
			continue
		}
		e, beside := parts[0], anchors[0]
		if ofE, ofBeside := l.stage.Branches(e, beside); ofE != nil {
			e, beside = ofE, ofBeside
		}
		placement, err := l.place(e, how, beside)
		if err != nil {
			return nil, err
		}
		moves = append(moves, placement)
	}
	if len(moves) == 0 {
		return nil, refused("No item has both %s and %s.", target.ID, anchor.ID)
	}
	l.moves = append(l.moves, moves...)
	return result.Object{}.With("count", len(moves)), nil
}

// place checks the move of one element to the side of another.
func (l *Layout) place(e *page.Element, how string, anchor *page.Element) (Placement, error) {
	if reason := l.stage.Protection(e); reason != "" {
		return Placement{}, refused("It cannot be moved: it is or holds %s.", reason)
	}
	isNested := e.Contains(anchor) || anchor.Contains(e)
	if isNested || e.Parent != anchor.Parent && !canChangeParent(e, anchor) {
		return Placement{}, refused("It cannot be moved there: the page nests the two differently. Try moving the other.")
	}
	return Placement{e.Number, how, anchor.Number}, l.checkMove(e, anchor, targets.CommonAncestor(e, anchor))
}

// canChangeParent reports whether e means the same beside the anchor. Policy rules and links go by what an element is inside.
func canChangeParent(e, anchor *page.Element) bool {
	isBound := func(d *page.Element) bool { return d.Visibility == page.Withheld || d.IsNative() }
	if targets.IsSlotted(e) || targets.IsSlotted(anchor) || slices.ContainsFunc(e.Subtree(), isBound) {
		return false
	}
	isAction := (*page.Element).IsAction
	return anchor.Parent.Closest(isAction) == nil || !slices.ContainsFunc(e.Subtree(), isAction)
}

// checkMove refuses a move to where another element is, if a form or the keyboard would notice.
// The move stays inside within, or may pass anything if that is nil.
func (l *Layout) checkMove(e, to, within *page.Element) error {
	if slices.Contains(l.stage.Placed, e.Number) || slices.Contains(l.stage.Placed, to.Number) {
		return refused("The site's stylesheet decides where that goes, so a move would only change the keyboard's order.")
	}
	if e.Tag == "tr" || e.Span() > 0 {
		for cell := range e.Closest(page.Tagged("tr")).Children() {
			if span := cell.Attr("rowspan"); span != "" && span != "1" {
				return refused("The table has cells that span several rows, which a move would put beside the wrong values.")
			}
		}
	}
	isForm := page.Tagged("form")
	for _, d := range e.Subtree() {
		if index := d.Keyword("tabindex"); index > "0" && index[0] != '0' {
			return refused("The site fixes the keyboard's order there, so it would no longer follow what is seen.")
		}
		if !d.IsNative() || d.Form != nil && e.Contains(d.Form) && d.Form.Contains(d) {
			continue
		}
		// The parser ties a control to a form that is not around it only until the control is moved.
		if !d.Has("form") && d.Form != to.Parent.Closest(isForm) {
			return refused("That would change which form owns a control.")
		}
		isOrderedWith := func(other *page.Element) bool {
			orderMatters := d.Has("name") && other.Has("name") || d.IsSubmitter() && other.IsSubmitter()
			return orderMatters && other.Form == d.Form && isSent(other) && !e.Contains(other)
		}
		if d.Form != nil && isSent(d) && (within == nil || within.Find(isOrderedWith) != nil) {
			return refused("That would change the order in which a form submits its values. Use the site's own sorting, if it has any.")
		}
	}
	return nil
}

// isSent reports whether a control's place matters to a submission. The first button is the one that Enter presses.
func isSent(control *page.Element) bool {
	if control.Type() == "checkbox" || control.Type() == "radio" {
		return control.Has("name") && control.IsChosen()
	}
	return control.IsSubmitter() || control.IsNative() && control.Has("name") && control.Type() != "button"
}
