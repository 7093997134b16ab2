package synth

// How a task's step finds its control. The step's own words and its selector say what kind of control it is.
// An agent's values only choose among such controls, by the data of their rows.

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/task"
)

// aimer looks for one aim on one document.
type aimer struct {
	*document
	task.Aim
	use      reading.Use
	selector policy.Selector
	prefers  func(*page.Element) bool
	// isExact is set while a value must be the whole of a cell or a name.
	isExact bool
}

func (d *document) newAimer(aim task.Aim, use reading.Use, prefers func(*page.Element) bool) (aimer, error) {
	a := aimer{document: d, Aim: aim, use: use, prefers: prefers, isExact: true}
	if aim.Selector == "" {
		return a, nil
	}
	err := a.selector.UnmarshalText([]byte(aim.Selector))
	return a, err
}

// aimAt returns the one element that an aim stands for. prefers may tell apart things of one name, or be nil.
func (d *document) aimAt(aim task.Aim, use reading.Use, prefers func(*page.Element) bool) (*page.Element, error) {
	if len(aim.Words)+len(aim.Row) > maxWordsLength {
		return nil, result.Fail(result.Invalid, "The words that pick the row are too long.")
	}
	a, err := d.newAimer(aim, use, prefers)
	if err != nil {
		return nil, err
	}
	found := a.find()
	if len(found) == 0 && len(a.phrases()) > 0 {
		a.isExact = false
		found = a.find()
	}
	picked := forms.Quote(d.Label(strings.Join(a.phrases(), ", "), 80))
	switch {
	case len(found) == 1:
		return d.resolve(found[0].Ref(), "", use != reading.ForReading)
	case len(found) > 1 && len(a.phrases()) > 0:
		return nil, d.unclear("Several rows fit "+picked+". Give more of the words of one.", d.listed(found))
	case len(found) > 1:
		return nil, d.unclear("Several things fit the step.", d.listed(found))
	case len(a.phrases()) > 0:
		return nil, absentError{result.Fail(result.Invalid, "No row that fits %s has that control.", picked)}
	}
	return nil, absentError{result.Fail(result.Invalid, "Nothing on this page fits the step. The site may have changed.")}
}

func (d *document) listed(found []*page.Element) []result.Item {
	var items []result.Item
	for _, e := range first(found, maxFitting) {
		described := result.Object{}.With("ref", e.Ref()).With("name", d.Label(e.ShownName(), 60))
		described = described.Maybe("context", d.Label(cmp.Or(recordOf(e), e).RowText(), 80))
		items = append(items, result.Item{List: "results", ID: e.Ref(), Value: func() any { return described }})
	}
	return items
}

// phrases returns all that the control's row must say.
func (a aimer) phrases() []string {
	if a.Row == "" {
		return a.Values
	}
	return append(slices.Clone(a.Values), a.Row)
}

func (a aimer) find() []*page.Element {
	hasOwnWords := strings.ContainsFunc(a.OwnWords, page.IsAlphanumeric) || a.OwnWords != "" && a.Values == nil
	inRow := func(e *page.Element) bool { return a.matches(e) && a.rowSays(e, a.phrases(), hasOwnWords) }
	if a.use == reading.ForReading && a.Values != nil {
		if found := a.named(a.Words, a.matches); found != nil {
			return found
		}
	}
	switch {
	case hasOwnWords:
		found := a.named(a.OwnWords, inRow)
		if found == nil && a.Values != nil {
			return a.named(a.Words, inRow) // its name repeats its row, as in "Select Blue mug"
		}
		return found
	case a.Values != nil && a.use != reading.ForReading:
		return a.scan(a.isNamedEntry)
	case a.Selector == "":
		return a.scan(func(e *page.Element) bool { return e.HasRecordRole() && inRow(e) })
	}
	return a.scan(inRow)
}

func (a aimer) matches(e *page.Element) bool { return a.Selector == "" || a.selector.Match(e.Node) }

func (a aimer) named(words string, accepts func(*page.Element) bool) []*page.Element {
	var found []*page.Element
	for _, meaning := range reading.NamedAmong(a.Index, words, a.use, accepts, a.prefers) {
		found = append(found, meaning.Element)
	}
	return found
}

// scan returns the elements within a person's reach that pass a test. Of those that do the same, it keeps one.
func (a aimer) scan(test func(*page.Element) bool) []*page.Element {
	var found []*page.Element
	for _, e := range a.Page.Elements {
		isReachable := e.Visibility < page.NotRendered && (a.use == reading.ForReading || !isOutOfReach(e))
		if isReachable && len(found) <= maxFitting*10 && test(e) {
			found = append(found, e)
		}
	}
	if len(a.phrases()) == 0 && slices.ContainsFunc(found, (*page.Element).IsVisible) {
		found = slices.DeleteFunc(found, func(e *page.Element) bool { return !e.IsVisible() && e.Row() == nil })
	}
	var kept []*page.Element
	for _, e := range found {
		same := slices.IndexFunc(kept, func(other *page.Element) bool { return other.Contains(e) || doesTheSame(e, other) })
		if same < 0 {
			kept = append(kept, e)
		} else if kept[same].Contains(e) || e.Visibility < kept[same].Visibility {
			kept[same] = e
		}
	}
	return kept
}

// doesTheSame also compares the names of buttons, since a selector may match several that only a script tells apart.
func doesTheSame(a, b *page.Element) bool {
	return reading.EffectOf(a) == reading.EffectOf(b) && (a.IsLink() || a.Name() == b.Name())
}

// isNamedEntry is the test for a ref that is only a value: the control must be an entry of a list, and be called that.
func (a aimer) isNamedEntry(e *page.Element) bool {
	field := a.FieldOf(e)
	isBox := field != nil && (e.Role == "checkbox" || e.Role == "radio")
	suitsUse := isBox || e.IsAction() && a.use != reading.ForValue
	if !a.matches(e) || a.Selector == "" && !suitsUse {
		return false
	}
	name := e.Name()
	if isBox && field.Kind == forms.Toggle {
		name = field.Label()
	}
	isCalled := a.says(name, a.Words) || a.says(e.Text(), a.Words)
	if !isCalled || a.Row != "" && !a.rowSays(e, []string{a.Row}, false) {
		return false
	}
	return a.Selector != "" || a.isEntry(e)
}

// isEntry reports a control that stands for one record of a list, and not for a command or a part of the site.
func (d *document) isEntry(e *page.Element) bool {
	isListed := e.Row() != nil || e.Closest(func(a *page.Element) bool { return a.HasRecordRole() || a.Role == "option" || hasLikeNeighbour(a, e) }) != nil
	if !isListed || e.IsSubmitter() || e.Closest(reading.IsNavigation) != nil || gate.NamesCommand(e.Name()) {
		return false
	}
	judged := judge{d}.click(e)
	return d.FieldOf(e) != nil || judged.ByDefault().Verdict == policy.Allow || judged.ByDefault().Rule == "unknown-link" || judged.Place == gate.RowTitle
}

// hasLikeNeighbour reports whether a is a small block around e, beside another of its class.
func hasLikeNeighbour(a, e *page.Element) bool {
	const largestCard = 250
	if a == e && e.Tag == "button" || a.Size() > largestCard || a.Attr("class") == "" {
		return false
	}
	return a.IsBeside(func(other *page.Element) bool { return other.Tag == a.Tag && other.Attr("class") == a.Attr("class") })
}

// recordOf returns the row that e is or lies in, or nil.
func recordOf(e *page.Element) *page.Element {
	if e.HasRecordRole() {
		return e
	}
	return e.Row()
}

// rowSays reports whether the data in e's row has every phrase. isCommand is set if e's own words are no data.
func (a aimer) rowSays(e *page.Element, phrases []string, isCommand bool) bool {
	if len(phrases) == 0 {
		return true
	}
	row := recordOf(e)
	if row == nil && !isCommand {
		row = e
	}
	if row == nil {
		return false
	}
	cells := task.Cells(row, func(part *page.Element) bool {
		if part == e {
			return isCommand
		}
		return part.IsAction() && a.isOtherCommand(part)
	})
	return !slices.ContainsFunc(phrases, func(phrase string) bool {
		return !slices.ContainsFunc(cells, func(cell task.Cell) bool { return a.says(cell.Text, phrase) })
	})
}

// isOtherCommand reports a control whose words are no data, such as "Delete for good" beside the step's "Delete".
func (a aimer) isOtherCommand(e *page.Element) bool {
	isVariant := a.OwnWords != "" && task.Says(e.Name(), a.OwnWords, false) && placeOf(e) != gate.RowTitle
	return isVariant || gate.NamesCommand(e.Name())
}

// says compares with what an agent may see, or values would be a way to guess at what is masked.
func (a aimer) says(text, phrase string) bool {
	return task.Says(text, phrase, a.isExact) && task.Says(a.Redactor.Text(text), phrase, a.isExact)
}
