// Package words folds and splits text in any language, and finds listed words
// and phrases in it.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plainLetters spells out the letters that Unicode does not decompose.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i", 'ς': "σ",
}

// Fold returns s in lower case, without accents or invisible formatting
// characters, and with full-width forms as ASCII.
func Fold(s string) string {
	if IsASCII(s) {
		return strings.ToLower(s)
	}
	var folded strings.Builder
	folded.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		r = unicode.ToLower(r)
		if plain, ok := plainLetters[r]; ok {
			folded.WriteString(plain)
		} else if !isDecoration(r) {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// isDecoration reports marks that writers leave out at will. The marks of kana,
// Thai and Indic scripts tell words apart, so they are not among them.
func isDecoration(r rune) bool {
	const tatweel = 0x640
	if r < utf8.RuneSelf {
		return false
	}
	isOptionalMark := unicode.Is(unicode.Mn, r) && (r < 0x700 || r >= 0xfe00)
	return isOptionalMark || r == tatweel || unicode.Is(unicode.Cf, r)
}

// IsASCII reports whether s holds only ASCII.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsUnspaced reports whether r is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

type runeClass int

const (
	separator runeClass = iota
	lower
	upper
	digit
	unspaced
	hangul
	attached
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf:
		return separator
	case unicode.In(r, unicode.M, unicode.Cf) || r == 'ﾞ' || r == 'ﾟ':
		return attached
	case !unicode.IsLetter(r):
		return separator
	case IsUnspaced(r):
		return unspaced
	case unicode.Is(unicode.Hangul, r):
		return hangul
	}
	return lower
}

// Split returns the folded words of s. It splits at punctuation, in camelCase,
// around digits and where the script changes. A run of a script without spaces
// is one word.
func Split(s string) []string {
	var found []string
	start, previous := 0, separator
	for i, r := range s {
		class := classOf(r)
		if class == attached {
			continue
		}
		if startsWord(previous, class, s[i:]) {
			if previous != separator {
				found = appendFolded(found, s[start:i])
			}
			start = i
		}
		previous = class
	}
	if previous != separator {
		found = appendFolded(found, s[start:])
	}
	return found
}

func appendFolded(found []string, word string) []string {
	if folded := Fold(word); folded != "" {
		return append(found, folded)
	}
	return found
}

func startsWord(previous, class runeClass, rest string) bool {
	if previous != upper {
		return class != previous
	}
	if class != upper {
		return class != lower
	}
	// "APIKey" breaks before its K, but "IDs" is one word.
	return len(rest) > 2 && isLowerASCII(rest[1]) && (rest[1] != 's' || isLowerASCII(rest[2]))
}

func isLowerASCII(b byte) bool { return 'a' <= b && b <= 'z' }
