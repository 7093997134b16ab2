package reading

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/safety/words"
)

const maxTerms = 24

// query is an agent's words, ready to be looked for in folded text.
type query struct {
	terms []string
	// phrase is the terms run together, which finds "timezone" for "time zone".
	phrase string
	// identifiers holds the terms that must match exactly.
	identifiers map[string]identifier
}

func newQuery(text string) query {
	var terms []string
	identifiers := map[string]identifier{}
	all := split(text)
	for word := range strings.FieldsSeq(text) {
		term, id := parseIdentifier(word)
		if term != "" && len(terms) < maxTerms {
			terms = append(terms, term)
			identifiers[term] = id
			continue
		}
		terms = appendTerms(terms, word)
	}
	if len(terms) == 0 && strings.TrimSpace(text) != "" {
		all = []string{words.Fold(strings.TrimSpace(text))} // a symbol, such as "+" or "€"
		terms = all
	}
	terms = slices.Compact(terms)
	return query{terms[:min(len(terms), maxTerms)], strings.Join(all, ""), identifiers}
}

func appendTerms(terms []string, text string) []string {
	for _, word := range split(text) {
		letters := []rune(word)
		if len(letters) < 3 || !words.IsUnspaced(letters[0]) {
			terms = append(terms, word)
			continue
		}
		// A run without spaces may be several words. The pairs that straddle two are found nowhere, and so weigh nothing.
		for i := 1; i < len(letters); i++ {
			terms = append(terms, string(letters[i-1:i+1]))
		}
	}
	return terms
}

// asksFor reports whether a folded word is among the query's.
func (q query) asksFor(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return word == q.phrase || words.IsUnspaced(first) && strings.Contains(q.phrase, word) ||
		slices.ContainsFunc(q.terms, func(term string) bool {
			_, isIdentifier := q.identifiers[term]
			return strength(word, term) > 0.6 || isIdentifier && slices.Contains(words.Split(term), word)
		})
}

// strength says how well folded text holds a term, from 0 to 1.
func strength(text, term string) float64 {
	first, _ := utf8.DecodeRuneInString(term)
	stem, best := term, 0.0
	if words.IsUnspaced(first) {
		if strings.Contains(text, term) {
			return 1
		}
		return 0
	}
	for count, cut := utf8.RuneCountInString(term), 0; count-cut > 4 && cut < 3 && unicode.IsLetter(first); cut++ {
		_, size := utf8.DecodeLastRuneInString(stem)
		stem = stem[:len(stem)-size]
	}
	for from := 0; best < 1; {
		at := strings.Index(text[from:], stem)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		rest, whole := strings.CutPrefix(text[from:], term)
		after, _ := utf8.DecodeRuneInString(rest)
		switch starts := !continues(before, first); {
		case whole && starts && !continues(after, first):
			best = 1
		case !unicode.IsLetter(first):
		case whole && starts && len(term) > 2:
			best = max(best, 0.7)
		case whole && len(term) > 3:
			best = max(best, 0.5)
		case starts && stem != term && wordLength(text[from:]) <= len(term)+2:
			best = max(best, 0.45) // another ending of the same word
		}
		from += len(stem)
	}
	return best
}

// continues reports whether r would be part of a word that begins with first.
func continues(r, first rune) bool {
	if unicode.IsDigit(first) {
		return unicode.IsDigit(r)
	}
	return unicode.IsLetter(first) && unicode.IsLetter(r) && !words.IsUnspaced(r)
}

func wordLength(text string) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return end
	}
	return len(text)
}

// focus returns the part of a long text around the query's first term in it.
func (q query) focus(text string, width int) string {
	all := strings.Fields(text)
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	for _, term := range slices.SortedStableFunc(slices.Values(q.terms), func(a, b string) int { return len(b) - len(a) }) {
		at := slices.IndexFunc(all, func(word string) bool { return strength(words.Fold(word), term) >= 0.5 })
		if at < 0 {
			continue
		}
		if letters := []rune(all[at]); len(letters) > width/2 {
			before, _, _ := strings.Cut(words.Fold(all[at]), term)
			all[at] = string(letters[min(max(utf8.RuneCountInString(before)-width/4, 0), len(letters)-1):])
			return "…" + strings.Join(all[at:], " ")
		}
		if utf8.RuneCountInString(strings.Join(all[:at], " ")) < width/2 {
			break
		}
		return "…" + strings.Join(all[max(at-6, 0):], " ")
	}
	return text
}

// isPhraseIn reports whether the text has the terms next to each other and in order.
func (q query) isPhraseIn(text string) bool {
	return len(q.terms) == 1 || len(text) < 1000 && strings.Contains(strings.Join(split(text), ""), q.phrase)
}
