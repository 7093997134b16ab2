package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Lexicon finds listed phrases in text. It is safe for concurrent use.
//
// Its source names a class in brackets, then lists the class's phrases, each
// line beginning with a language or topic:
//
//	[password]
//	en: password, pass phrase
//	de: *passwort*
//
// A phrase matches whole words, written apart or run together ("passphrase").
// A star lets the word go on at that end, for compounds and inflections. Words
// of Korean and of scripts without spaces need no stars. The longest phrase
// wins, so a class of exceptions can claim "pass rate" from "pass".
type Lexicon struct {
	atWordStart, anywhere trie
}

// A Match is a phrase that a Lexicon found.
type Match struct {
	Class string
	// First and Last are the indexes of the words in which it begins and ends.
	First, Last int
}

// NewLexicon reads a word list. Lists are part of the program, so it panics on
// a malformed one.
func NewLexicon(source string) *Lexicon {
	var atWordStart, anywhere []entry
	class := ""
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			class = strings.Trim(line, "[]")
			continue
		}
		_, phrases, ok := strings.Cut(line, ":")
		if !ok || class == "" {
			panic("words: malformed line in a word list: " + line)
		}
		for phrase := range strings.SplitSeq(phrases, ",") {
			phrase = strings.TrimSpace(phrase)
			if first, _ := utf8.DecodeRuneInString(phrase); isOpenEnd(first) {
				anywhere = append(anywhere, entriesOf(phrase, class)...)
			} else {
				atWordStart = append(atWordStart, entriesOf(phrase, class)...)
			}
		}
	}
	return &Lexicon{atWordStart: newTrie(atWordStart), anywhere: newTrie(anywhere)}
}

// entriesOf returns every way to write a phrase with or without spaces between its words.
func entriesOf(phrase, class string) []entry {
	parts := Split(phrase)
	if len(parts) == 0 {
		panic("words: empty phrase in class " + class)
	}
	last, _ := utf8.DecodeLastRuneInString(phrase)
	entries := []entry{{text: parts[0], class: class, isStem: isOpenEnd(last)}}
	for _, part := range parts[1:] {
		for i, apart := range entries {
			apart.text += " " + part
			entries[i].text += part
			entries = append(entries, apart)
		}
	}
	return entries
}

func isOpenEnd(r rune) bool { return r == '*' || IsUnspaced(r) || unicode.Is(unicode.Hangul, r) }

// Find returns the phrases among words, which come from Split, in order and
// without overlaps. A phrase listed in two classes belongs to the first.
func (l *Lexicon) Find(words []string) []Match {
	var matches []Match
	text := strings.Join(words, " ")
	for at, word := 0, 0; at < len(text); {
		if text[at] == ' ' {
			at, word = at+1, word+1
			continue
		}
		class, length := l.anywhere.longest(text[at:])
		if at == 0 || text[at-1] == ' ' {
			if whole, n := l.atWordStart.longest(text[at:]); n >= length {
				class, length = whole, n
			}
		}
		if length == 0 {
			at++
			continue
		}
		last := word + strings.Count(text[at:at+length], " ")
		matches = append(matches, Match{Class: class, First: word, Last: last})
		at, word = at+length, last
	}
	return matches
}

// Classes returns the classes of the phrases in text, in order.
func (l *Lexicon) Classes(text string) []string {
	var classes []string
	for _, match := range l.Find(Split(text)) {
		classes = append(classes, match.Class)
	}
	return classes
}

// Has reports whether text holds a phrase of one of the classes.
func (l *Lexicon) Has(text string, classes ...string) bool {
	return slices.ContainsFunc(l.Find(Split(text)), func(m Match) bool { return slices.Contains(classes, m.Class) })
}

// Whole returns the class of the one phrase that text consists of, or "".
func (l *Lexicon) Whole(text string) string {
	words := Split(text)
	if matches := l.Find(words); len(matches) == 1 && matches[0].First == 0 && matches[0].Last == len(words)-1 {
		return matches[0].Class
	}
	return ""
}

// Uncompound returns words with each unlisted one that consists of two listed
// ones, such as "searchform", taken apart.
func (l *Lexicon) Uncompound(words []string) []string {
	apart := make([]string, 0, len(words))
	for _, word := range words {
		if at := l.joint(word); at > 0 {
			apart = append(apart, word[:at], word[at:])
		} else {
			apart = append(apart, word)
		}
	}
	return apart
}

func (l *Lexicon) joint(word string) int {
	const shortestPart, longestWord = 3, 32
	if len(word) < 2*shortestPart || len(word) > longestWord || l.lists(word) {
		return 0
	}
	for at := len(word) - shortestPart; at >= shortestPart; at-- {
		if l.lists(word[:at]) && l.lists(word[at:]) {
			return at
		}
	}
	return 0
}

func (l *Lexicon) lists(word string) bool {
	_, length := l.atWordStart.longest(word)
	return length == len(word)
}
