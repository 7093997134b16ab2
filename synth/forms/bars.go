package forms

import (
	"regexp"
	"slices"
	"strings"

	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// nearby is how many elements may stand between the last field and a button that follows it.
const nearby = 30

// A bar is a run of script buttons with no field between them, such as a dialog's footer.
// Nothing in their markup says what they send, so their words and their place have to.
type bar struct {
	// buttons are those that may send the fields.
	buttons []*page.Element
	// These say which purposes its buttons have.
	finishes, acts, dismisses bool
	// onlyDestroys is set if all that may send the fields would delete something.
	onlyDestroys bool
	// follows is set if no field comes after the bar, and isNear if the last is just before it.
	follows, isNear bool
}

// isScriptButton reports a button or script link that does more than choose or disclose.
func isScriptButton(e *page.Element) bool {
	hasOtherRole := e.Role != "" && e.Role != "button" && e.Role != "link"
	if hasOtherRole || !isReachable(e) || e.Is(page.InWidget) {
		return false
	}
	if !e.IsAction() || e.Type() == "reset" || e.IsSubmitter() || choosesOrOpens(e) {
		return false
	}
	if e.Visibility == page.Collapsed && holderOf(e).Role == "list" {
		return false // an item of a closed menu
	}
	if e.IsLink() {
		href := e.Keyword("href")
		return href == "" || href == "#" || strings.HasPrefix(href, "javascript:")
	}
	return e.Role == "button" || e.Parent.Closest(page.WithRole("button", "link")) == nil
}

// choosesOrOpens reports a button that holds a state, or shows a part of the page.
func choosesOrOpens(e *page.Element) bool {
	if e.Tag == "summary" || e.IsControl() || e.Role == "tab" {
		return true
	}
	states := []string{"aria-pressed", "aria-checked", "aria-selected", "aria-expanded", "popovertarget", "data-toggle", "data-bs-toggle"}
	hasState := slices.ContainsFunc(states, func(name string) bool { return e.Has(name) && e.Attr(name) != "tooltip" })
	hasPopup := e.Has("aria-haspopup") && e.Attr("aria-haspopup") != "false"
	return hasState || hasPopup || page.WithRole("radiogroup", "tablist", "listbox")(e.Parent)
}

func (x *Index) purposeOf(e *page.Element) naming.Purpose {
	name := e.Name()
	purpose, isKnown := x.purposes[name]
	if !isKnown {
		purpose = naming.PurposeOf(name)
		x.purposes[name] = purpose
	}
	return purpose
}

// bars returns the runs of buttons among the fields. Both lists are in document order.
func (x *Index) bars(buttons []*page.Element, fields []*Field) []*bar {
	var bars []*bar
	for len(buttons) > 0 {
		length := 1
		for length < len(buttons) && inOneBar(buttons[length-1], buttons[length], fields) {
			length++
		}
		bars = append(bars, x.readBar(buttons[:length], fields))
		buttons = buttons[length:]
	}
	return bars
}

// bestBar returns the bar that most surely sends the fields, or nil.
func bestBar(bars []*bar) *bar {
	var best *bar
	for _, b := range bars {
		if b.score() > 0 && (best == nil || b.score() >= best.score()) {
			best = b
		}
	}
	return best
}

// sectionSavers returns the Save buttons that stand between the fields. Each may be the only one to save the fields before it.
func sectionSavers(bars []*bar, fields []*Field) []*page.Element {
	var savers []*page.Element
	for _, b := range bars {
		endsSection := b.finishes && !b.follows && fieldsBefore(b.buttons[0], fields) > 0
		if endsSection && b.buttons[0].IsVisible() && !isBesideField(b.buttons[0], fields) {
			savers = append(savers, b.buttons[0])
		}
	}
	return savers
}

func inOneBar(a, b *page.Element, fields []*Field) bool {
	return holderOf(a) == holderOf(b) && fieldsBefore(a, fields) == fieldsBefore(b, fields)
}

// holderOf returns the element that holds a button and its neighbours, past any wrapper of its own.
func holderOf(e *page.Element) *page.Element {
	for e.Parent.Parent != nil && e.Previous() == nil && e.Next() == nil {
		e = e.Parent
	}
	return e.Parent
}

func fieldsBefore(e *page.Element, fields []*Field) int {
	count, _ := slices.BinarySearchFunc(fields, e, func(f *Field, e *page.Element) int { return inOrder(f.Element, e) })
	return count
}

func (x *Index) readBar(run []*page.Element, fields []*Field) *bar {
	b := &bar{follows: fieldsBefore(run[0], fields) == len(fields), isNear: true}
	if b.follows && len(fields) > 0 {
		last := fields[len(fields)-1].Controls
		end := last[len(last)-1]
		b.isNear = run[0].Index()-end.Index()-len(end.Subtree()) <= nearby
	}
	b.isNear = b.isNear && b.follows
	var finishing, acting, unknown []*page.Element
	for _, e := range run {
		switch purpose := x.purposeOf(e); {
		case purpose == naming.Dismisses:
			b.dismisses = b.dismisses || hasWords(e)
		case purpose == naming.Assists || inRowWithout(e, fields):
		case purpose == naming.Finishes || sendsForm.MatchString(e.Attrs("href", "onclick")):
			finishing = append(finishing, e)
		case isBesideField(e, fields) || !hasWords(e):
		case purpose == naming.Unknown:
			unknown = append(unknown, e)
		default:
			acting = append(acting, e)
		}
	}
	b.buttons = slices.Concat(finishing, acting)
	b.finishes, b.acts = len(finishing) > 0, len(b.buttons) > 0
	// Several buttons that have no verb, and no Cancel beside them, are the options of a choice.
	areOptions := len(run) > 1 && !b.dismisses
	if !areOptions && (!b.acts || len(unknown) == 1) {
		b.buttons = append(b.buttons, unknown...)
	}
	b.onlyDestroys = !slices.ContainsFunc(b.buttons, func(e *page.Element) bool { return x.purposeOf(e) != naming.Destroys })
	return b
}

// score is 0 for a bar that sends nothing.
func (b *bar) score() int {
	points := 0
	if b.finishes {
		points += 4
	}
	if b.dismisses {
		points += 4
	}
	if b.follows {
		points += 2
	}
	if points == 0 || len(b.buttons) == 0 {
		return 0
	}
	if b.buttons[0].Visibility == page.Visible {
		points += 3
	}
	return points
}

var sendsForm = regexp.MustCompile(`(?i)(submit|postback\w*)\(`)

func hasWords(e *page.Element) bool { return hasLetter(e.Caption()) }

// inRowWithout reports a button of a record that does not hold all the fields.
func inRowWithout(e *page.Element, fields []*Field) bool {
	if e.HeaderRow() == nil || len(fields) == 0 {
		return e.HeaderRow() != nil
	}
	row := e.Closest(page.WithRole("row"))
	return !row.Contains(fields[0].Element) || !row.Contains(fields[len(fields)-1].Element)
}

// isBesideField reports a button that serves one field: it shares a wrapper with that one of several, or follows one that is locked.
func isBesideField(e *page.Element, fields []*Field) bool {
	count := fieldsBefore(e, fields)
	if count == 0 {
		return false
	}
	field := fields[count-1]
	if before := e.Previous(); before != nil && before.Contains(field.Element) && field.Lock() != "" {
		return true
	}
	wrapper := e.Closest(func(a *page.Element) bool { return a.Contains(field.Element) })
	return len(fields) > 1 && wrapper.Size() <= nearby && len(inside(fields, wrapper, elementOfField)) == 1
}
