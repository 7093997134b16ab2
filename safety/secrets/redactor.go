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
}

// A span is the bytes of a secret in a text.
type span struct{ start, end int }

// NewRedactor returns a Redactor that also masks what the extra patterns match.
func NewRedactor(extra []*regexp.Regexp) *Redactor { return &Redactor{extra: extra} }

// Learn adds a known secret, to be masked wherever it is echoed, raw or encoded.
//
// A secret as short as a CVC or a PIN is not looked for by value: that would
// shred the page, and whoever could put guesses on it would see which one went.
// Every word of its length that follows the name of a secret is masked instead.
func (r *Redactor) Learn(value string) { r.known.add(value) }

// LearnHidden learns the value of a hidden input if it is a token, or the tokens
// in it if it is a URL.
func (r *Redactor) LearnHidden(name, value string) {
	if IsSecretParameter(name, value) {
		r.learnToken(value)
	} else {
		r.LearnURL(value)
	}
}

// LearnURL learns the tokens in a link.
func (r *Redactor) LearnURL(raw string) {
	for _, token := range URLTokens(raw) {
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
	spans = findInURLs(spans, s)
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
