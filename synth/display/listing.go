package display

import (
	"slices"
	"strings"

	"webmcpd/policy/spelling"
	"webmcpd/safety/words"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

const mostOptions = 8

// Describe returns a target as an agent reads it. Flags that are false are left out.
func (s *Stage) Describe(t *targets.Target, outlet result.Writer) result.Object {
	entry := result.Object{}.With("id", t.ID).With("role", t.Role)
	name := t.Name
	if t.Field != nil && t.Field.Role != "image" && t.Field.Role != "actions" {
		if i := slices.IndexFunc(t.List.Items, func(item *targets.Item) bool { return s.Value(item, t.Field) != "" }); i >= 0 {
			entry, name = entry.With("example", outlet.Label(s.Value(t.List.Items[i], t.Field), 24)), ""
		}
	}
	isProtected := len(t.Elements) > 0 && !slices.ContainsFunc(t.Elements, func(e *page.Element) bool { return s.WhyShown(e) == "" })
	isMovable := t.Group != "" && !slices.ContainsFunc(t.Elements, func(e *page.Element) bool {
		return s.Pinning(e) != "" || t.Role != "item" && s.Protection(e) != ""
	})
	if t.Field == nil {
		entry = entry.Maybe("name", outlet.Label(name, 40))
	}
	return entry.With("parent", t.Parent).Maybe("group", t.Group).
		Maybe("hidden", t.IsHidden()).Maybe("movable", isMovable).Maybe("protected", isProtected)
}

// Listing returns the targets as a paged list, those most often wanted first.
func (s *Stage) Listing(outlet result.Writer) []result.Item {
	rank := func(t *targets.Target) int {
		switch {
		case t.Item != nil:
			return 3
		case t.List != nil && t.List == s.firstList():
			return 0
		case t.List != nil:
			return 2
		}
		return 1
	}
	var items []result.Item
	for _, t := range slices.SortedStableFunc(slices.Values(s.All), func(a, b *targets.Target) int { return rank(a) - rank(b) }) {
		items = append(items, result.Item{List: "targets", ID: t.ID, Value: func() any { return s.Describe(t, outlet) }})
	}
	return items
}

func (s *Stage) firstList() *targets.List {
	return s.All[slices.IndexFunc(s.All, func(t *targets.Target) bool { return t.List != nil })].List
}

// Overview returns the ids of everything but single items and banners, so that one call is usually enough.
func (s *Stage) Overview(room int) []string {
	var ids []string
	for _, t := range s.All {
		room -= len(t.ID) + 3
		if room > 0 && t.Item == nil && !strings.Contains(t.ID, "/") {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

func (s *Stage) ids(wanted func(*targets.Target) bool) (ids []string) {
	for _, t := range s.All {
		if wanted(t) && len(ids) < mostOptions {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// nearest returns the ids that are most like a text that is none of them.
func (s *Stage) nearest(text string) []string {
	var ids []string
	for _, t := range s.All {
		ids = append(ids, t.ID)
	}
	return spelling.Nearest(text, ids, mostOptions, words.Fold)
}

// queryWords turns what a person would call a target into its role. The roles under "plain" are also
// what agents look for when they are not arranging, so those need a verb beside them.
var queryWords = words.Load("display-queries")

// Query is a search for targets.
type Query struct{ roles, others []string }

// ReadQuery returns nil unless the text is about arranging the page.
func ReadQuery(text string) *Query {
	split := words.Split(text)
	q := &Query{}
	hasVerb := false
	isPlain := false
	next := 0
	for _, match := range queryWords().Find(split) {
		q.others, next = append(q.others, split[next:match.First]...), match.Last+1
		role, plain := strings.CutPrefix(match.Class, "plain_")
		hasVerb, isPlain = hasVerb || role == "verb", isPlain || plain
		if role != "verb" && role != "filler" {
			q.roles = append(q.roles, role)
		}
	}
	q.others = append(q.others, split[next:]...)
	if len(q.roles)+len(q.others) == 0 || !hasVerb && (isPlain || len(q.others) > 0) {
		return nil
	}
	return q
}

// Search returns the few targets that a query names.
func (s *Stage) Search(q *Query) (found []*targets.Target) {
	const mostFound = 3
	for _, t := range s.All {
		isNamed := slices.Contains(q.roles, t.Role)
		if len(q.others) > 0 {
			own := words.Split(t.ID[strings.LastIndexAny(t.ID, "./")+1:] + " " + t.Name)
			isNamed = t.Role != "list" && !slices.ContainsFunc(q.others, func(word string) bool { return !slices.Contains(own, word) })
		}
		if isNamed && len(found) < mostFound {
			found = append(found, t)
		}
	}
	return found
}
