package result

import "regexp"

// refPattern matches the end of [name](ref). A page that renders again changes these, so a cursor does not count them.
var refPattern = regexp.MustCompile(`\]\([a-z]{3}\d{1,9}\)`)

// spans holds where each ref of a text starts and ends.
type spans [][]int

func refSpans(text string) spans { return refPattern.FindAllStringIndex(text, -1) }

// without returns what an offset would be if the text had no refs.
func (s spans) without(offset int) int {
	shorter := offset
	for _, ref := range s {
		shorter -= max(min(ref[1], offset)-ref[0], 0)
	}
	return shorter
}

// with undoes without. An offset at a ref, or inside one, comes to lie before it.
func (s spans) with(offset int) int {
	for _, ref := range s {
		if ref[0] < offset {
			offset += ref[1] - ref[0]
		}
	}
	return offset
}
