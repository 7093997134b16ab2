package reading

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"webmcpd/synth/page"
)

// The shim describes a list that is not all there in attributes that no markup can have.
const (
	listMissing  = "list missing" // "yes" or "maybe"
	listScrolls  = "list scrolls"
	listRows     = "list rows"
	listTotal    = "list total"
	listEstimate = "list estimate"
)

func partialLists(scope *page.Element) []*page.Element {
	return page.Filter(scope.Subtree(), func(e *page.Element) bool {
		return e.Has(listMissing) && e.IsVisible() && !e.IsBlocked() && !e.Is(page.InWidget)
	})
}

// ScrollableLists returns the lists in scope that may show more rows when they are scrolled.
func ScrollableLists(scope *page.Element) []*page.Element {
	return slices.DeleteFunc(partialLists(scope), func(list *page.Element) bool { return list.Attr(listScrolls) != "true" })
}

// MissingRows says which of the wanted lists in scope are known to lack rows. It may be "".
func MissingRows(scope *page.Element, isWanted func(list *page.Element) bool) string {
	var notes []string
	for _, list := range partialLists(scope) {
		if note := missingFrom(list); note != "" && isWanted(list) && len(notes) < 2 {
			notes = append(notes, note)
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "This covers only " + strings.Join(notes, ", and ") + ". The site's own search, filter or pages reach the rest."
}

// missingFrom returns, for example, "12 of 400 rows", or "" if no row is known to be missing.
func missingFrom(list *page.Element) string {
	if list.Attr(listMissing) != "yes" {
		return ""
	}
	number := func(name string) int {
		value, _ := strconv.Atoi(list.Attr(name))
		return value
	}
	switch {
	case number(listTotal) > 0:
		return fmt.Sprintf("%d of %d rows", number(listRows), number(listTotal))
	case number(listEstimate) > 0:
		return fmt.Sprintf("%d of about %d rows", number(listRows), number(listEstimate))
	}
	return fmt.Sprintf("%d rows of a list that loads more", number(listRows))
}

// noteMissingRows comes before a list's rows, so that no cut leaves it out.
func (w *writer) noteMissingRows(list *page.Element) {
	note := missingFrom(list)
	if note == "" {
		return
	}
	w.space("\n")
	w.reference("only "+note+" here; find_on_page and read_target scroll for more", list)
	w.space("\n")
}

// MayBeIn reports whether a list's other rows could improve on what was found.
func (f Found) MayBeIn(list *page.Element) bool {
	if f.Best == nil {
		return !f.IsBlocked
	}
	hasKnownEnd := list.Has(listTotal) || list.Attr(listEstimate) != "0"
	return !f.HasIdentifier && hasKnownEnd && list.Contains(f.Best)
}
