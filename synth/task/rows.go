package task

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// Cell is a part of a row that has words.
type Cell struct {
	Element *page.Element
	Text    string
}

// Cells returns the row and each of its parts, outermost first, without what is hidden or skipped.
func Cells(row *page.Element, skips func(*page.Element) bool) []Cell {
	const largestRow = 400
	var skipped *page.Element
	isLeftOut := map[*page.Element]bool{}
	var parts []*page.Element
	for _, part := range row.Subtree()[:min(len(row.Subtree()), largestRow)] {
		switch {
		case skipped != nil && skipped.Contains(part):
		case part != row && (part.Visibility > row.Visibility || part.HoldsNoText() || skips(part)):
			skipped, isLeftOut[part] = part, true
		default:
			parts = append(parts, part)
		}
	}
	var cells []Cell
	for _, part := range parts {
		if text := part.TextWithout(func(inner *page.Element) bool { return isLeftOut[inner] || inner.Visibility > row.Visibility }); text != "" {
			cells = append(cells, Cell{part, text})
		}
	}
	return cells
}

// Says reports whether a text is the phrase or, unless isExact, has it as whole words. Letter case and accents do not count.
func Says(text, phrase string, isExact bool) bool {
	text, phrase = page.Squeeze(words.Fold(text)), page.Squeeze(words.Fold(phrase))
	if !strings.ContainsFunc(phrase, page.IsAlphanumeric) {
		return false
	}
	if strings.TrimPrefix(text, "#") == strings.TrimPrefix(phrase, "#") {
		return true
	}
	// A small number is in any date or amount.
	const shortestNumber = 3
	if isExact || len(phrase) < shortestNumber && !strings.ContainsFunc(phrase, unicode.IsLetter) {
		return false
	}
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(phrase):])
		if !continuesWord(before) && !continuesWord(after) {
			return true
		}
	}
}

func continuesWord(r rune) bool { return page.IsAlphanumeric(r) && !words.IsUnspaced(r) }
