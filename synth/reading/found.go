package reading

import (
	"slices"
	"strings"
	"unicode/utf8"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// SearchAdvice ends the message of a search that found nothing.
const SearchAdvice = " Try other words, in the page's language, or read a region from get_page_context."

// Found is the outcome of a search of the page.
type Found struct {
	Items []result.Item
	// Best is the first result, if it has every word.
	Best *page.Element
	// Unmatched lists the words that nothing within reach has.
	Unmatched []string
	// IsBlocked is set if only something that a person cannot use now has every word.
	IsBlocked bool
	// HasIdentifier is set if the query names one record.
	HasIdentifier bool
}

// Message warns an agent that the results may not be what it asked for. It may be "".
func (f Found) Message(x *forms.Index) string {
	var quoted []string
	for _, word := range f.Unmatched[:min(len(f.Unmatched), 6)] {
		quoted = append(quoted, forms.Quote(x.Label(word, 40)))
	}
	missing := strings.Join(quoted, ", ")
	switch {
	case f.IsBlocked:
		return "What matches cannot be used now. " + InTheWay(x)
	case len(f.Items) > 0 && missing != "":
		return "Nothing matches " + missing + ". These match the other words only."
	case len(f.Items) > 0:
		return ""
	case f.HasIdentifier && missing != "":
		return "Nothing matches " + missing + "."
	}
	return "Nothing matches." + SearchAdvice
}

// counts reports whether a result that lacks the term is worth a warning.
func counts(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	return !slices.Contains(fillers, term) && !words.IsUnspaced(first)
}

func (q query) isAllIn(c *candidate) bool {
	for i, term := range q.terms {
		if counts(term) && c.matches[i] == 0 {
			return false
		}
	}
	return true
}

func (q query) unmatched(found []*candidate) []string {
	var missing []string
	for i, term := range q.terms {
		if counts(term) && !slices.ContainsFunc(found, func(c *candidate) bool { return c.matches[i] > 0 }) {
			missing = append(missing, term)
		}
	}
	return missing
}
