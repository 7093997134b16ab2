package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Label returns page text as a short, clean label: one line of at most maxRunes
// characters, none of them a control, bidirectional or invisible one. A label
// that was cut ends in "…". Redact first: a secret cut in half is not recognised.
func Label(s string, maxRunes int) string {
	if maxRunes <= 0 {
		return ""
	}
	label := make([]rune, 0, min(len(s), maxRunes+1))
	spaced := false
	for _, r := range s {
		if unicode.IsSpace(r) {
			spaced = len(label) > 0
			continue
		}
		if isInvisible(r) {
			continue
		}
		if spaced {
			label, spaced = append(label, ' '), false
		}
		label = append(label, r)
		if len(label) > maxRunes {
			return strings.TrimRight(string(label[:maxRunes-1]), " ") + "…"
		}
	}
	return string(label)
}

// isInvisible reports characters that show a person nothing. Private-use ones
// are the glyphs of icon fonts.
func isInvisible(r rune) bool {
	const blankBraille = 0x2800
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return r == utf8.RuneError || r == blankBraille ||
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
