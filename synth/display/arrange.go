package display

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Stage is a page, in its original order, on which preferences are played out.
type Stage struct {
	*targets.Page
	Rules policy.Display
	// Placed holds the numbers of the elements whose place the site's stylesheet decides.
	Placed []int
	// KeepsSiteOrder sets stored sorts aside, since the visitor has used the site's own sorting after them.
	KeepsSiteOrder bool
	siteSort       string
}

// Layout is what preferences come to on one page.
type Layout struct {
	stage *Stage
	// hidden gives the id by which each element was hidden.
	hidden map[*page.Element]string
	order  map[*targets.List][]*targets.Item
	moves  []Placement
}

// Placement puts one element before or after another or, with How "slot", where that one originally was.
type Placement struct {
	Element int    `json:"element"`
	How     string `json:"how"`
	Anchor  int    `json:"anchor"`
}

// steps returns the preset's steps and then the visitor's own.
func (p Preferences) steps(rules policy.Display) []Step {
	var steps []Step
	look := p.Effective(rules)
	if look.Images == "hide" {
		look.Hide = append(look.Hide, "images")
	}
	for _, id := range look.Hide {
		steps = append(steps, Step{Op: Hide, Target: id})
	}
	return append(steps, p.Steps...)
}

// Play works out the layout. A step that this page cannot take is left out.
func (s *Stage) Play(p Preferences) *Layout {
	l := &Layout{stage: s, hidden: map[*page.Element]string{}, order: map[*targets.List][]*targets.Item{}}
	for _, step := range p.steps(s.Rules) {
		isOutdated := step.Op == Sort && s.KeepsSiteOrder
		if target := s.ByID(step.Target); target != nil && !isOutdated {
			_, _ = l.take(step, target)
		}
	}
	return l
}

// take carries out a step whole or not at all. It returns what an agent should know of it.
func (l *Layout) take(step Step, target *targets.Target) (result.Object, error) {
	switch step.Op {
	case Hide:
		return l.hide(target)
	case Show:
		return l.show(target)
	case Sort:
		return l.sort(target, step.By)
	}
	anchor := l.stage.ByID(cmp.Or(step.Before, step.After))
	if anchor == nil {
		return nil, invalid("before", "is not on this page")
	}
	if step.Before == "" {
		return l.move(target, "after", anchor)
	}
	return l.move(target, "before", anchor)
}

func refused(format string, args ...any) error { return result.Fail(result.Refused, format, args...) }

func (l *Layout) hide(target *targets.Target) (result.Object, error) {
	if len(target.Elements) == 0 && target.Field != nil {
		return nil, refused("%s cannot be hidden apart from the text around it.", target.ID)
	}
	var free []*page.Element
	reason := ""
	for _, e := range target.Elements {
		why := l.stage.WhyShown(e)
		reason = cmp.Or(reason, why)
		if why == "" {
			free = append(free, e)
		} else if e.Span() > 0 && target.Field != nil {
			// A column without some of its cells would put values under the wrong heading.
			free = nil
			break
		}
	}
	if target.Item != nil && target.Field != nil && target.Elements[0].Span() > 0 {
		return nil, refused("One cell cannot be hidden. Hide its column or its row.")
	}
	if free == nil && reason != "" {
		return nil, refused("%s cannot be hidden: it is or holds %s.", target.ID, reason)
	}
	for _, e := range free {
		l.hidden[e] = target.ID
	}
	report := result.Object{}.With("count", len(free))
	if reason != "" {
		report = report.With("kept", fmt.Sprintf("%d, for %s", len(target.Elements)-len(free), reason))
	}
	return report, nil
}

func (l *Layout) show(target *targets.Target) (result.Object, error) {
	if len(target.Elements) == 1 {
		if around := target.Elements[0].Parent.Closest(l.hides); around != nil {
			return nil, invalid("target", "it is inside %s, which is hidden. Show that", l.hidden[around])
		}
	}
	hidden := page.Filter(target.Elements, l.hides)
	for _, e := range hidden {
		delete(l.hidden, e)
	}
	return result.Object{}.With("count", len(hidden)), nil
}

func (l *Layout) hides(e *page.Element) bool { return l.hidden[e] != "" }

// Hidden returns the numbers of the elements to hide.
func (l *Layout) Hidden() []int {
	numbers := []int{}
	for e := range l.hidden {
		numbers = append(numbers, e.Number)
	}
	slices.Sort(numbers)
	return numbers
}

// Placements returns the moves to make, in order, on the page as the site made it.
func (l *Layout) Placements() []Placement {
	placements := []Placement{}
	for _, list := range slices.SortedFunc(maps.Keys(l.order), func(a, b *targets.List) int { return cmp.Compare(a.ID, b.ID) }) {
		for i, item := range l.order[list] {
			if item != list.Items[i] {
				placements = append(placements, Placement{item.Element.Number, "slot", list.Items[i].Element.Number})
			}
		}
	}
	return append(placements, l.moves...)
}

// Arrange returns p with arrange_page's operations added, all or none, and a report on each.
func (s *Stage) Arrange(p Preferences, operations []any) (Preferences, []result.Object, error) {
	if len(operations) > mostSteps {
		return p, nil, invalid("operations", "give at most %d", mostSteps)
	}
	var reports []result.Object
	layout := s.Play(p)
	for i, operation := range operations {
		step, target, err := s.readStep(operation)
		var report result.Object
		if err == nil {
			report, err = layout.take(step, target)
		}
		if failure, failed := errors.AsType[*result.Failure](err); failed {
			return p, nil, inOperation(failure, i)
		}
		s.KeepsSiteOrder = s.KeepsSiteOrder && step.Op != Sort
		p.Steps = s.withStep(p, step, report)
		reports = append(reports, append(result.Object{}.With("op", step.Op).With("target", step.Target), report...))
	}
	if len(p.Steps) > mostSteps {
		return p, nil, invalid("operations", "at most %d are kept. Show something again, or use reset_display", mostSteps)
	}
	return p, reports, nil
}

// inOperation says which operation a failure is about.
func inOperation(failure *result.Failure, index int) error {
	field := fmt.Sprintf("operations[%d]", index)
	if member := failure.Details.Text("field"); member != "" {
		failure.Message, field = field+"."+failure.Message, field+"."+member
	} else {
		failure.Message = field + ": " + failure.Message
	}
	failure.Message += " Nothing was changed."
	return failure.With("field", field)
}

// readStep checks an operation and gives it the targets' own ids.
func (s *Stage) readStep(operation any) (step Step, target *targets.Target, err error) {
	if members, isObject := operation.(map[string]any); isObject {
		if by, isOne := members["by"].(string); isOne {
			members = maps.Clone(members)
			members["by"], operation = strings.Split(by, ","), members
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(result.JSON(operation)))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&step) != nil {
		return step, nil, result.Fail(result.Invalid, "an operation is an object with op and target, and before, after or by. All are text, and by is a list.")
	}
	if field, problem := step.check(); problem != "" {
		return step, nil, invalid(field, "%s", problem)
	}
	for _, member := range []struct {
		name string
		id   *string
	}{{"target", &step.Target}, {"before", &step.Before}, {"after", &step.After}} {
		if *member.id == "" {
			continue
		}
		found := s.Resolve(*member.id)
		if found == nil && step.Op != Move && step.Op != Sort && s.isSiteWide(*member.id) {
			found = &targets.Target{ID: *member.id}
		}
		if found == nil {
			return step, nil, invalid(member.name, "this page has no such target. Call without operations to list them").With("options", s.nearest(*member.id))
		}
		*member.id, target = found.ID, cmp.Or(target, found)
	}
	for i, key := range step.By {
		if field, isReversed := sortKey(target.List, key); field != nil {
			step.By[i] = field.Name
			if isReversed {
				step.By[i] = "-" + field.Name
			}
		}
	}
	return step, target, nil
}

func (s *Stage) isSiteWide(id string) bool {
	return slices.Contains(targets.Kinds, id) || slices.ContainsFunc(s.Rules.Targets, func(t policy.DisplayTarget) bool { return t.Name == id })
}

// withStep returns p's steps and the new one, without those that it makes pointless.
func (s *Stage) withStep(p Preferences, step Step, report result.Object) []Step {
	p.Steps = slices.DeleteFunc(slices.Clone(p.Steps), func(old Step) bool {
		switch step.Op {
		case Hide, Show:
			return (old.Op == Hide || old.Op == Show) && old.Target == step.Target
		case Sort:
			// An earlier sort stays to break ties, unless this one has all its fields.
			return old.Op == Sort && old.Target == step.Target && !slices.ContainsFunc(old.By, func(key string) bool {
				name := strings.TrimPrefix(key, "-")
				return !slices.Contains(step.By, name) && !slices.Contains(step.By, "-"+name)
			})
		}
		return false
	})
	if last := len(p.Steps) - 1; last >= 0 && step.Op == Move && p.Steps[last].Op == Move && p.Steps[last].Target == step.Target {
		p.Steps = p.Steps[:last]
	}
	if step.Op == Show && !slices.ContainsFunc(p.steps(s.Rules), func(old Step) bool {
		return old.Op == Hide && (old.Target == step.Target || report.Get("count") != 0 && s.overlap(old.Target, step.Target))
	}) {
		return p.Steps
	}
	return append(p.Steps, step)
}

func (s *Stage) overlap(id, other string) bool {
	a, b := s.ByID(id), s.ByID(other)
	if a == nil || b == nil {
		return false
	}
	isInA := map[*page.Element]bool{}
	for _, e := range a.Elements {
		isInA[e] = true
	}
	return slices.ContainsFunc(b.Elements, func(e *page.Element) bool { return isInA[e] })
}
