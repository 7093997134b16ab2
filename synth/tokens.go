package synth

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"webmcpd/policy"
	"webmcpd/synth/result"
)

// Tokens estimates what the tool's name, description and schema cost a model.
func (t Tool) Tokens() int { return EstimateTokens(string(result.JSON(t.definition()))) + 1 }

// wordOrMarks splits text as tokenizers do: ASCII words at their capitals, digits in threes, marks in runs.
func wordOrMarks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			length := partLength(text)
			if text[0] != ' ' && !yield(text[:length]) {
				return
			}
			text = text[length:]
		}
	}
}

func partLength(text string) int {
	within := func(at int, low, high byte) int {
		for at < len(text) && low <= text[at] && text[at] <= high {
			at++
		}
		return at
	}
	if word := within(within(0, 'A', 'Z'), 'a', 'z'); word > 0 {
		return word
	}
	if digits := within(0, '0', '9'); digits > 0 {
		return min(digits, 3)
	}
	marks := 0
	for marks < len(text) && isMark(text[marks]) {
		marks++
	}
	_, size := utf8.DecodeRuneInString(text)
	return max(marks, size)
}

func isMark(c byte) bool {
	return '!' <= c && c <= '~' && !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c))
}

// ownWords holds the words of our own definitions, which are one token each.
var (
	ownWords     = map[string]bool{}
	ownWordsOnce sync.Once
)

func learnOwnWords() {
	for word := range wordOrMarks(strings.ToLower(string(result.JSON(builtinTools(policy.Default())))) + ` input schema additional max min
		length minimum maximum integer format pattern multiple email search sent given returns opens results their handed finish send
		miss lists nearest change part long words rows site once which have approve select save settings submit`) {
		ownWords[word] = len(word) < 12
	}
}

// EstimateTokens guesses, on the high side, how many o200k_base tokens a text is.
// It is calibrated on labels in some thirty languages, and on codes that are no words at all.
func EstimateTokens(text string) int {
	ownWordsOnce.Do(learnOwnWords)
	tenths := 0
	for part := range wordOrMarks(text) {
		switch r, _ := utf8.DecodeRuneInString(part); {
		case r >= utf8.RuneSelf:
			tenths += runeTenths(r)
		case unicode.IsDigit(r):
			tenths += 15 // a space before it is a token too
		case !unicode.IsLetter(r):
			tenths += marksTenths(part)
		case ownWords[strings.ToLower(part)] && part[1:] == strings.ToLower(part[1:]):
			tenths += 10
		case part[1:] != strings.ToLower(part[1:]) || 4*countVowels(part) < len(part):
			tenths += 4 + 6*len(part)
		default:
			tenths += max(10, 3+7*len(part)/2)
		}
	}
	return (tenths + 9) / 10
}

func marksTenths(marks string) int {
	if strings.Trim(marks, `{}[]":,.\`) == "" {
		return max(10, 3*len(marks))
	}
	return max(10, 6*len(marks))
}

func countVowels(word string) (count int) {
	for _, letter := range word {
		if strings.ContainsRune("aeiouyAEIOUY", letter) {
			count++
		}
	}
	return count
}

// runeTenths is the cost of a character outside ASCII. In a script that the tokenizer has seen little of, each byte is a token.
func runeTenths(r rune) int {
	switch {
	case unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Armenian, unicode.Georgian,
		unicode.Devanagari, unicode.Bengali, unicode.Tamil, unicode.Thai):
		return 7
	case unicode.In(r, unicode.Latin, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r == '…':
		return 11
	case unicode.Is(unicode.Han, r):
		return 16
	}
	return 10 * min(utf8.RuneLen(r), 3)
}
