package synth

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/gate"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// placeOf says where a link stands. A place is evidence that the link only leads somewhere.
func placeOf(link *page.Element) gate.Place {
	row := link.Row()
	within := func(test func(*page.Element) bool) bool { return link.Closest(test) != nil }
	// The menu on a record holds that record's actions.
	isSiteMenu := func(a *page.Element) bool {
		if a.Role == "menu" || a.HasHint("dropdown", "context", "actions") || !reading.IsNavigation(a) {
			return false
		}
		return row == nil || !row.Contains(a) || row.Role == "listitem" && row.Parent.Closest(reading.IsNavigation) != nil
	}
	switch {
	case within(isBreadcrumb):
		return gate.Breadcrumb
	case link.HasAttrWord("rel", "next", "prev") || within(isPager):
		return gate.Pager
	case within(isHeaderRow):
		return gate.ColumnHeader
	case within(isSiteMenu), isInBareMenu(link, row):
		return gate.Navigation
	case within(page.WithRole("heading")), row != nil && isRowTitle(link, row):
		return gate.RowTitle
	case isInProse(link, row):
		return gate.Prose
	}
	return gate.NoPlace
}

func isBreadcrumb(e *page.Element) bool {
	return e.Size() < 60 && e.HasHint("breadcrumb", "breadcrumbs", "crumbs")
}

func isPager(e *page.Element) bool {
	return e.Size() < 80 && e.HasHint("pager", "pagination", "paging", "pages", "paginator")
}

func isHeaderRow(e *page.Element) bool {
	return e.Role == "columnheader" || e.Tag == "tr" && (e.HeaderRow() == e || e.Parent.Tag == "tfoot")
}

func blockOf(link *page.Element) *page.Element {
	return cmp.Or(link.Parent.Closest(func(a *page.Element) bool { return a.Is(page.Block) }), link)
}

// proseOf returns a block's own words, without those on its links and buttons.
func proseOf(block *page.Element) string {
	return block.TextWithout(func(d *page.Element) bool { return d.IsAction() || d.Is(page.Block) || d.Visibility > block.Visibility })
}

func isInProse(link, row *page.Element) bool {
	block := blockOf(link)
	prose := proseOf(block)
	if block.Tag == "p" && (row == nil || row.Role != "row") && strings.ContainsFunc(prose, unicode.IsLetter) {
		return true
	}
	return row == nil && len(prose) > 30
}

// isInBareMenu recognises the menus of old pages, which have no markup but their
// links. That is weak evidence, so it vouches only for a link that names no record.
func isInBareMenu(link, row *page.Element) bool {
	list := cmp.Or(link.Parent.Closest(func(a *page.Element) bool { return a.Role == "list" && a.Size() < 200 }), blockOf(link))
	// A frameset's menu is a whole document, whose links open in the frame beside it.
	isFrameMenu := opensInOtherFrame(link)
	isLoose := list.Tag == "body" && !isFrameMenu
	isInRecord := row != nil && (row.Role != "listitem" || !list.Contains(row))
	if isLoose || isInRecord || link.Closest(page.WithRole("menu")) != nil || strings.ContainsFunc(pathAndQuery(link), unicode.IsDigit) {
		return false
	}
	links := page.Filter(first(list.Descendants(), 100), (*page.Element).IsLink)
	return len(links) >= 3 || isFrameMenu
}

func opensInOtherFrame(link *page.Element) bool {
	const headSize = 40
	frame := link.Closest(page.Tagged("frame"))
	if frame == nil {
		return false
	}
	target := link.Attr("target")
	for _, e := range first(frame.Descendants(), headSize) {
		if e.Tag == "base" {
			target = cmp.Or(target, e.Attr("target"))
		}
	}
	return target != "" && !strings.HasPrefix(target, "_")
}

func pathAndQuery(link *page.Element) string {
	if address := link.Resolve(link.Attr("href")); address != nil {
		return address.Path + address.RawQuery
	}
	return ""
}

// isRowTitle reports whether the link names its row. Words that the next row has too name an action instead.
func isRowTitle(link, row *page.Element) bool {
	caption := link.Caption()
	isTwin := func(e *page.Element) bool {
		return e.IsLink() && e.Attr("href") != link.Attr("href") && e.Caption() == caption
	}
	if row.IsBeside(func(other *page.Element) bool { return row.IsLike(other) && other.Find(isTwin) != nil }) {
		return false
	}
	emphasised := func(e *page.Element) bool {
		return row.Contains(e) && (slices.Contains([]string{"th", "strong", "b", "dt"}, e.Tag) || e.HasHint("title", "name", "subject"))
	}
	if link.Closest(emphasised) != nil || link.Find(emphasised) != nil {
		return true
	}
	// A title comes first, perhaps after a number or a date.
	before, _, found := strings.Cut(row.RowText(), caption)
	return found && caption != "" && !strings.ContainsFunc(before, unicode.IsLetter)
}
