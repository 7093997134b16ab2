package page

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxRowSize tells a record from a layout table's row that holds half the page.
const maxRowSize = 250

// Row returns the record that e belongs to, such as a table row, a list item or
// a card, or nil.
func (e *Element) Row() *Element {
	if e.isEmptiedForm() {
		return e.rowOfControls()
	}
	var lone *Element
	for row := e; row != nil && row.size <= maxRowSize && !row.boundsRows(); row = row.Parent {
		isInline := !row.Is(Block) && row.Role != "listitem" && row.Role != "row"
		if isInline || row == e && e.Tag != "form" {
			continue
		}
		repeats := row.Role == "row" && row.HeaderRow() != nil || row.repeats(e)
		if !repeats && (lone != nil || !row.isRecord()) || !row.saysMoreThan(e) {
			continue
		}
		if repeats {
			return row
		}
		lone = row
	}
	return lone
}

// rowOfControls returns the one row that holds all the controls of an emptied form, or nil.
func (e *Element) rowOfControls() *Element {
	var row *Element
	for _, next := range e.Page.Elements[e.end:min(e.end+2*maxRowSize, len(e.Page.Elements))] {
		switch {
		case next.Tag == "form":
			return row
		case next.Form != e || next.Type() == "hidden":
		case row == nil:
			row = next.Row()
			if row == nil {
				return nil
			}
		case !row.Contains(next):
			return nil
		}
	}
	return row
}

// boundsRows reports whether e is a part of the page, which no record reaches beyond.
func (e *Element) boundsRows() bool {
	switch e.Role {
	case "main", "navigation", "banner", "contentinfo", "tabpanel", "dialog", "frame":
		return true
	}
	return e.Tag == "body"
}

// saysMoreThan reports whether the row has words that could tell it from others,
// beyond those on inner and on the buttons beside it.
func (e *Element) saysMoreThan(inner *Element) bool {
	if e.Role == "row" || e.Role == "article" {
		return e.RowText() != "" && (inner.Tag == "form" || e.RowText() != inner.Text())
	}
	return strings.ContainsFunc(e.TextWithout(func(d *Element) bool {
		isSiblingLink := d.IsLink() && d.Parent == inner.Parent && inner.IsLink()
		isOtherAction := d.Role == "button" || isSiblingLink && (d.Parent != e || e.Role != "listitem")
		isOwnPart := d == inner || d.Tag == "label" && inner.Tag == "form"
		return isOwnPart || isOtherAction || d.Visibility > e.Visibility
	}), IsAlphanumeric)
}

// IsAlphanumeric reports whether r can be part of a word.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isRecord reports whether e stands for one thing even if no other holds the same controls.
func (e *Element) isRecord() bool {
	if e.Tag == "tr" {
		return e.IsDataRow() && e.hasNeighbour(func(other *Element) bool { return e.IsLike(other) && other.IsDataRow() })
	}
	return e.HasRecordRole()
}

// HasRecordRole reports whether e is a row, a list item or an article.
func (e *Element) HasRecordRole() bool { return e.Role == "row" || e.isItem() }

func (e *Element) isItem() bool { return e.Role == "listitem" || e.Role == "article" }

func (e *Element) hasNeighbour(test func(*Element) bool) bool {
	for _, step := range []func(*Element) *Element{(*Element).Next, (*Element).Previous} {
		// The bars above and below a table are no list.
		for other, tries := step(e), 0; other != nil && tries < 3 && (other.Tag == e.Tag || !other.isTable()); other, tries = step(other), tries+1 {
			if test(other) {
				return true
			}
		}
	}
	return false
}

// repeats reports whether a sibling nearby is built like e and holds the like of inner in the same place.
func (e *Element) repeats(inner *Element) bool {
	return e.hasNeighbour(func(other *Element) bool {
		if !e.IsLike(other) {
			return false
		}
		// Siblings that the site marks as one kind may differ inside, as a product on sale does.
		marked := e.isItem() || e.Tag != "tr" && e.Attr("class") != "" && e.opensLike(other)
		return slices.ContainsFunc(other.Subtree(), func(twin *Element) bool {
			return twin.Tag == inner.Tag && twin.Role == inner.Role && (marked || standsAlike(inner, e, twin, other))
		})
	})
}

// standsAlike reports whether the same tags lead from a up to aRow as from b up to bRow.
func standsAlike(a, aRow, b, bRow *Element) bool {
	for ; a != aRow && b != bRow; a, b = a.Parent, b.Parent {
		if a.Tag != b.Tag || a.Tag == "td" && a.column() != b.column() {
			return false
		}
	}
	return a == aRow && b == bRow
}

// IsLike reports whether other could be the next record in the same list as e.
func (e *Element) IsLike(other *Element) bool {
	switch {
	case e.Tag != other.Tag || other.size > maxRowSize:
		return false
	case e.isItem():
		return true
	case max(e.size, other.size) > 3*min(e.size, other.size)+4:
		return false
	case e.Role == "row":
		return e.countChildren(anyElement) == other.countChildren(anyElement)
	case e.Role == "cell":
		// Old shops lay their products out one to a cell.
		return min(e.size, other.size) >= 4 && e.Attr("class") == other.Attr("class") && e.opensLike(other) && e.HeaderRow() == nil
	case e.Attr("class") == "" || other.Attr("class") == "":
		return e.opensLike(other) && WithoutDigits(e.Attr("id")) == WithoutDigits(other.Attr("id"))
	}
	classes := strings.Fields(WithoutDigits(other.Attr("class")))
	return slices.ContainsFunc(strings.Fields(WithoutDigits(e.Attr("class"))), func(class string) bool {
		return slices.Contains(classes, class)
	}) || e.HasHint("odd", "even")
}

// opensLike reports whether the two begin with the same kind of element, or both with none.
func (e *Element) opensLike(other *Element) bool {
	if e.size <= 1 || other.size <= 1 {
		return e.size == other.size
	}
	return e.Descendants()[0].Tag == other.Descendants()[0].Tag
}

// WithoutDigits returns a name without the numbers that tell one row's from another's.
func WithoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// RowText returns the words of a row, without those of a running clock or a crossed-out price.
func (e *Element) RowText() string {
	if e.rowText == nil {
		text := e.TextWithout(func(d *Element) bool {
			isOldPrice := d.Is(Struck) && oldPrice.MatchString(d.Text())
			return d.Visibility > e.Visibility || d.Role == "timer" || d.Tag == "button" || isOldPrice
		})
		e.rowText = &text
	}
	return *e.rowText
}

var oldPrice = regexp.MustCompile(`^\D{0,4}[\d.,' ]+\D{0,4}$`)
