package secrets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Mask stands in for a secret.
const Mask = "[redacted]"

const (
	// maxEscapeDepth is how many layers of escaping Text sees through.
	maxEscapeDepth = 3
	// maxRounds bounds how often Text looks again at what is left between masks.
	maxRounds = 4
)

// A Redactor takes secrets out of text: those that it has learned, and those
// that it knows by their shape or by the name before them. Once it has learned
// its secrets, Text is safe for concurrent use.
type Redactor struct {
	extra []*regexp.Regexp
	known knownSecrets
	// guessed holds hidden values that are secret only by their shape.
	guessed knownSecrets
	// ids holds the random strings that a page prints as ordinary text.
	ids map[string]bool
}

// A span is the bytes of a secret in a text.
type span struct{ start, end int }

// NewRedactor returns a Redactor that also masks what the extra patterns match.
func NewRedactor(extra []*regexp.Regexp) *Redactor {
	return &Redactor{extra: extra, ids: map[string]bool{}}
}

// Learn adds a known secret, to be masked wherever it is echoed, raw or encoded.
//
// A secret as short as a CVC or a PIN is not looked for by value: that would
// shred the page, and whoever could put guesses on it would see which one went.
// Every word of its length that follows the name of a secret is masked instead.
func (r *Redactor) Learn(value string) { r.known.add(value) }

// LearnHidden learns the value of a hidden input if it is a token, or the tokens
// in it if it is a URL.
func (r *Redactor) LearnHidden(name, value string) {
	switch judgeParameter(name, value) {
	case byName:
		r.learnToken(value)
	case byShape:
		r.guessed.add(value)
	case notSecret:
		r.LearnURL(value)
	}
}

// LearnURL learns the tokens in a link.
func (r *Redactor) LearnURL(raw string) {
	for _, token := range urlTokens(raw, r.ids) {
		r.learnToken(token)
	}
}

// learnToken passes over values such as "1" and "undefined", which are in a
// token's place but are also ordinary text.
func (r *Redactor) learnToken(value string) {
	const longestWord = 11
	if len(value) >= shortestKnown && (len(value) > longestWord || !all(value, isLower)) {
		r.Learn(value)
	}
}

// Text returns s with its secrets masked. It takes time linear in s, and masked
// text passes through unchanged.
func (r *Redactor) Text(s string) string {
	// A mask makes new word edges, at which another secret may show.
	for range maxRounds {
		spans := r.findBetweenMasks(s)
		if len(spans) == 0 {
			break
		}
		s = maskSpans(s, spans)
	}
	return s
}

func (r *Redactor) findBetweenMasks(s string) []span {
	var spans []span
	offset := 0
	for piece := range strings.SplitSeq(s, Mask) {
		for _, found := range r.find(piece, maxEscapeDepth) {
			spans = append(spans, span{offset + found.start, offset + found.end})
		}
		offset += len(piece) + len(Mask)
	}
	return spans
}

func (r *Redactor) find(s string, depth int) []span {
	spans := r.known.find(s)
	spans = r.findGuessed(spans, s)
	spans = findInURLs(spans, s, r.ids)
	spans = findLabelled(spans, s)
	spans = findKeys(spans, s)
	spans = findNumbers(spans, s, r.known.numbers)
	for _, pattern := range r.extra {
		for _, at := range pattern.FindAllStringIndex(s, -1) {
			if at[0] < at[1] {
				spans = append(spans, span{at[0], at[1]})
			}
		}
	}
	if depth == 0 {
		return spans
	}
	if plain := unescape(s); plain.changed() {
		for _, found := range r.find(plain.text, depth-1) {
			spans = append(spans, plain.source(found))
		}
	}
	return spans
}

// findGuessed finds the echoes of hidden values, but not where one proves to be a record's
// id: the page prints it, or it is a whole segment of a path, as after the record is saved.
func (r *Redactor) findGuessed(spans []span, s string) []span {
	const longestID = 64
	for _, found := range r.guessed.find(s) {
		start := found.start
		for start > 0 && found.start-start < longestID && isSlugByte(s[start-1]) {
			start--
		}
		word := s[start:skip(s[:min(len(s), start+longestID+1)], start, isSlugByte)]
		isSegment := start > 0 && s[start-1] == '/' && r.guessed.learned[word]
		if !isSegment && !r.ids[word] {
			spans = append(spans, found)
		}
	}
	return spans
}

// maskSpans replaces each run of touching spans with one mask.
func maskSpans(s string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	masked.Grow(len(s))
	done := 0
	for i, found := range spans {
		for found.start > done && !utf8.RuneStart(s[found.start]) {
			found.start--
		}
		if i == 0 || found.start > done {
			masked.WriteString(s[done:found.start])
			masked.WriteString(Mask)
		}
		done = max(done, found.end)
		for extra := 1; extra < utf8.UTFMax && done < len(s) && !utf8.RuneStart(s[done]); extra++ {
			done++
		}
	}
	masked.WriteString(s[done:])
	return masked.String()
}
