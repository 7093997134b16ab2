package reading

import (
	"regexp"
	"strings"
	"unicode"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// An identifier is a word such as INV-0045 or #712. It names one record, so a near miss is no match.
type identifier struct {
	// part is text that any match holds, which spares most texts the pattern.
	part    string
	pattern *regexp.Regexp
}

var (
	identifierShape = regexp.MustCompile(`^(#\d+|[a-z]+[-_/.#]?\d[a-z\d]*([-_/.][a-z\d]+)*|\d+([-_/][a-z\d]+)*[-_/][a-z]+\d[a-z\d]*|[a-z]+([-_/][a-z]+)+[-_/]\d+)$`)
	identifierParts = regexp.MustCompile(`[a-z]+|\d+`)
)

// parseIdentifier reads one word of a query. It returns the term to search for, or "" for an ordinary word.
func parseIdentifier(word string) (string, identifier) {
	term := strings.TrimFunc(words.Fold(word), func(r rune) bool { return r != '#' && !page.IsAlphanumeric(r) })
	isLongEnough := len(term) >= 4 || strings.HasPrefix(term, "#")
	if !isLongEnough || len(term) > 64 || !identifierShape.MatchString(term) {
		return "", identifier{}
	}
	parts := identifierParts.FindAllString(term, -1)
	before := `(?:^|[^a-z\d])`
	if unicode.IsDigit(rune(parts[0][0])) {
		before = `(?:^|[^a-z\d.,/-])`
	}
	const after = `(?:$|[^a-z\d./_-]|[./_-](?:$|\D))`
	return term, identifier{parts[len(parts)-1], regexp.MustCompile(before + strings.Join(parts, `[^a-z\d]?`) + after)}
}

func (id identifier) isIn(folded string) bool {
	return strings.Contains(folded, id.part) && id.pattern.MatchString(folded)
}

// isOfOtherRecord reports a row, or a thing in one, that has none of the identifiers in the query.
func (q query) isOfOtherRecord(c *candidate) bool {
	if len(q.identifiers) == 0 || !c.inRow && !c.element.HasRecordRole() {
		return false
	}
	for _, id := range q.identifiers {
		if id.isIn(words.Fold(c.name + " | " + c.context + " | " + c.extra)) {
			return false
		}
	}
	return true
}
