package synth

// How a recorded step names its control. Each proposal is tried on the page, as the task will try it.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/recording"
	"webmcpd/synth/task"
)

const (
	rowPlaceholder = "{" + recording.RowParam + "}"
	longestPick    = 120
	maxPicks       = 4
)

// trailingRemark is a count or a qualifier that may differ next time, as in "Cart (2)".
var trailingRemark = regexp.MustCompile(`\s*\([^()]*\)$|\s+\d+$`)

// targetOf returns the first proposal that leads back to e. Words come before selectors, since they outlast a redesign.
func (r recorder) targetOf(e *page.Element, use reading.Use) (recording.Target, bool) {
	names, selectors := r.namesFor(e), r.selectorsFor(e)
	proposals := r.rowTargets(e, use, names, selectors)
	for _, selector := range append([]string{""}, selectors...) {
		for _, name := range names {
			proposals = append(proposals, recording.Target{Ref: recording.Escape(name), Selector: selector})
		}
	}
	for _, selector := range selectors {
		proposals = append(proposals, recording.Target{Selector: selector})
	}
	at := slices.IndexFunc(proposals, func(target recording.Target) bool { return r.leadsTo(target, use, e) })
	if at < 0 {
		return recording.Target{}, false
	}
	target := proposals[at]
	if target.Pick == "" && use == reading.ForClick && len(names) > 0 && r.isEntry(e) {
		name := names[0]
		// A control may also show a state or a count beside its title.
		if picks := r.picksIn(e, nil); len(picks) > 0 {
			name = picks[0].Text
		}
		if r.leadsTo(recording.Target{Ref: rowPlaceholder, Pick: name}, use, e) {
			target.Entry = name
		}
	}
	return target, true
}

func (r recorder) leadsTo(target recording.Target, use reading.Use, e *page.Element) bool {
	step := policy.Step{Args: map[string]any{"ref": target.Ref, "row": target.Row, "selector": target.Selector}}
	var found *page.Element
	if aim := task.AimOf(step, map[string]any{recording.RowParam: target.Pick}); aim != nil {
		found, _ = r.aimAt(*aim, use, nil) // a failure finds nothing
	} else {
		found, _ = r.lookUp(strings.NewReplacer("{{", "{", "}}", "}").Replace(target.Ref), "", use)
	}
	if found == nil {
		return false
	}
	isSameField := r.FieldOf(e) != nil && r.FieldOf(found) == r.FieldOf(e) && target.Pick == ""
	return isSameField || doesTheSame(clickTarget(found), e)
}

// namesFor returns the words that may name e, the steadiest first.
func (r recorder) namesFor(e *page.Element) []string {
	names := []string{e.Name(), e.ShownName(), e.Caption()}
	if field := r.FieldOf(e); field != nil {
		names = []string{strings.TrimRight(field.Label(), ": *"), field.Name()}
		if len(field.Controls) > 1 && r.isInRecord(e, reading.ForValue, nil) {
			names = []string{field.OptionOf(e).Label}
		}
	}
	names = slices.Insert(names, 0, trailingRemark.ReplaceAllString(names[0], ""))
	if e.Role != "" && names[0] != "" && r.FieldOf(e) == nil {
		names = append(names, e.Role+": "+names[0])
	}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		readsAsRef := isAddress(name) || wholeRef.MatchString(name)
		return name == "" || len(name) > longestPick || r.isSecretText(name) || readsAsRef
	})
}

// steadyName is an id or a class that was written by a person, and has no number that a script may have made up.
var steadyName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]{1,59}$`)

// passingClass is one that comes and goes with the pointer or the focus.
var passingClass = regexp.MustCompile(`(?i)hover|focus|active|selected|open|current|odd|even|dirty|touched|pristine|valid|empty|unread`)

// selectorsFor returns selectors that e matches: by what it is, and then by what it is in.
func (r recorder) selectorsFor(e *page.Element) []string {
	var selectors []string
	parts := []string{e.Tag}
	if id := e.Attr("id"); steadyName.MatchString(id) && !r.isSecretText(id) {
		selectors = append(selectors, "#"+id)
	}
	for _, attribute := range []string{"name", "data-testid", "data-action"} {
		if value := e.Attr(attribute); steadyValue.MatchString(value) && !r.isSecretText(value) {
			selectors = append(selectors, e.Tag+"["+attribute+"='"+value+"']")
		}
	}
	for _, class := range first(strings.Fields(e.Attr("class")), 3) {
		if steadyName.MatchString(class) && !passingClass.MatchString(class) && !r.isSecretText(class) {
			parts = append(parts, class)
		}
	}
	own := strings.Join(parts, ".")
	selectors = append(selectors, own)
	around := e.Parent.Closest(func(a *page.Element) bool {
		return steadyName.MatchString(a.Attr("id")) && !r.isSecretText(a.Attr("id"))
	})
	if around != nil {
		selectors = append(selectors, "#"+around.Attr("id")+" "+own)
	}
	// A bare tag would fit whatever the page has in its place next time.
	return slices.DeleteFunc(selectors, func(selector string) bool { return selector == e.Tag })
}

// isInRecord reports whether e belongs to one record of a list, and not to a row that only lays out the page.
func (r recorder) isInRecord(e *page.Element, use reading.Use, names []string) bool {
	row := recordOf(e)
	if row == nil || row.Closest(reading.IsNavigation) != nil {
		return false
	}
	hasTwin := len(names) > 0 && len(reading.Named(r.Index, names[0], use, nil)) > 1
	isInTable := row.HeaderRow() != nil && row.HeaderRow() != row && row.IsDataRow()
	if field := r.FieldOf(e); field != nil {
		return isInTable && e.Role != "radio" || hasTwin
	}
	if isInTable || hasTwin {
		return true
	}
	if row == e {
		return r.isEntry(e)
	}
	return row.HasRecordRole() && row.Tag != "tr" || placeOf(e) == gate.RowTitle
}

// rowTargets proposes ways to find e by the data of its row, which can then be a parameter.
func (r recorder) rowTargets(e *page.Element, use reading.Use, names, selectors []string) []recording.Target {
	if !r.isInRecord(e, use, names) {
		return nil
	}
	var proposals []recording.Target
	for _, pick := range r.picksIn(recordOf(e), e) {
		target := recording.Target{Pick: pick.Text, PickLabel: r.columnOf(pick.Element)}
		propose := func(ref, row, selector string) {
			target.Ref = ref
			target.Row = row
			target.Selector = selector
			proposals = append(proposals, target)
		}
		isPartOfPick := e.Contains(pick.Element) || pick.Element.Contains(e)
		if isPartOfPick {
			propose(rowPlaceholder, "", "")
		}
		for _, name := range names {
			before, after, hasPick := strings.Cut(name, pick.Text)
			switch {
			case isPartOfPick || hasPick && !strings.ContainsFunc(before+after, unicode.IsLetter):
			case hasPick:
				propose(recording.Escape(before)+rowPlaceholder+recording.Escape(after), "", "")
			case !strings.HasSuffix(name, "…"):
				propose(recording.Escape(name), rowPlaceholder, "")
			}
		}
		for _, selector := range selectors {
			propose("", rowPlaceholder, selector)
		}
	}
	return proposals
}

// picksIn returns the texts by which a person would call a row, the likeliest first. pressed may be nil.
func (r recorder) picksIn(row, pressed *page.Element) []task.Cell {
	cells := task.Cells(row, func(part *page.Element) bool {
		isButton := part.IsSubmitter() || part.Role == "button" && part.Size() < 4
		isPressedCommand := part == pressed && part.Row() != nil && placeOf(part) != gate.RowTitle
		isCommand := part.IsAction() && gate.NamesCommand(part.Name())
		return part.Tag == "label" || isButton || isPressedCommand || isCommand
	})
	hasInner := func(cell task.Cell) bool {
		return slices.ContainsFunc(cells, func(other task.Cell) bool {
			return other.Element != cell.Element && cell.Element.Contains(other.Element) && other.Text != cell.Text
		})
	}
	picks := slices.DeleteFunc(slices.Clone(cells), func(cell task.Cell) bool {
		isWords := strings.ContainsFunc(cell.Text, page.IsAlphanumeric) && len(cell.Text) <= longestPick
		return !isWords || r.isSecretText(cell.Text) || hasInner(cell) && cell.Element != row
	})
	rank := func(cell task.Cell) int {
		e := cell.Element
		isTitleLink := e.IsLink() && placeOf(e) == gate.RowTitle
		isTitle := e.Role == "heading" || page.Tagged("th", "strong", "b")(e) || e.HasHint("title", "subject") || isTitleLink
		hasLetters := strings.ContainsFunc(cell.Text, unicode.IsLetter)
		switch {
		case e == row && hasInner(cell):
			return 5
		case e == pressed && e != row:
			return 0
		case isTitle && hasLetters:
			return 1
		case isTitle && len(cell.Text) > 2:
			return 2
		case hasLetters:
			return 3
		}
		return 4
	}
	slices.SortStableFunc(picks, func(a, b task.Cell) int { return rank(a) - rank(b) })
	seen := map[string]bool{}
	return first(slices.DeleteFunc(picks, func(cell task.Cell) bool {
		isRepeat := seen[cell.Text]
		seen[cell.Text] = true
		return isRepeat
	}), maxPicks)
}

// columnOf returns the heading of the column that e is in, or "".
func (r recorder) columnOf(e *page.Element) string {
	cell := e.Closest(page.Tagged("td", "th"))
	if cell == nil || !cell.Parent.IsDataRow() || cell.ColumnHeader() == nil {
		return ""
	}
	return r.Label(cell.ColumnHeader().Text(), 30)
}
