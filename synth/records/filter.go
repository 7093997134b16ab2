package records

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"webmcpd/policy"
	"webmcpd/safety/words"
)

// filter sees declared fields only, so a call cannot probe for what the tool keeps back.
func filter(tool *policy.Tool, values map[string]string, records []Record, now time.Time) ([]Record, error) {
	if field := tool.Read.Upcoming; field != "" {
		var err error
		records, err = upcoming(records, field, now)
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		p, value := tool.Params[name], values[name]
		if p.Equals != "" {
			records = slices.DeleteFunc(records, func(record Record) bool {
				return !slices.ContainsFunc(textsOf(record, p.Equals), func(text string) bool { return equal(p.Type, text, value) })
			})
		}
		if len(p.Search) > 0 {
			records = search(records, p.Search, value)
		}
	}
	return records, nil
}

// upcoming fails if it can read none of the dates, since "nothing is planned" would be a wrong answer.
func upcoming(records []Record, field string, now time.Time) ([]Record, error) {
	total, dated := len(records), 0
	records = slices.DeleteFunc(records, func(record Record) bool {
		for _, text := range textsOf(record, field) {
			if _, end, ok := parseDate(text, now.Location()); ok {
				dated++
				if !end.Before(now) {
					return false
				}
			}
		}
		return true
	})
	if total > 0 && dated == 0 {
		return nil, fmt.Errorf("no %q could be read as a date, so what is upcoming is unknown; read the page itself", field)
	}
	return records, nil
}

func equal(kind policy.ParamType, text, wanted string) bool {
	if kind == policy.Integer || kind == policy.Number {
		number, err := strconv.ParseFloat(text, 64)
		return err == nil && Format(number) == wanted
	}
	return words.Fold(text) == words.Fold(wanted)
}

// search keeps the records that have every word of the query, and puts first
// those that have more of them in the first field.
func search(records []Record, fields []string, query string) []Record {
	terms := slices.Compact(slices.Sorted(slices.Values(words.Split(query))))
	if len(terms) == 0 {
		terms = []string{words.Fold(query)} // signs alone, such as "€"
	}
	byHits := make([][]Record, len(terms)+1)
	for _, record := range records {
		missing, hits := slices.Clone(terms), 0
		for i, field := range fields {
			for _, text := range textsOf(record, field) {
				missing = withoutFound(missing, text)
			}
			if i == 0 {
				hits = len(terms) - len(missing)
			}
		}
		if len(missing) == 0 {
			byHits[hits] = append(byHits[hits], record)
		}
	}
	slices.Reverse(byHits)
	return append([]Record{}, slices.Concat(byHits...)...)
}

// withoutFound removes the terms with which a word of the text begins.
func withoutFound(terms []string, text string) []string {
	if len(terms) == 0 {
		return terms
	}
	folded := words.Fold(text)
	var split []string
	return slices.DeleteFunc(terms, func(term string) bool {
		term = singular(term)
		if !strings.Contains(folded, term) {
			return false
		}
		if strings.ContainsFunc(term, words.IsUnspaced) || len(words.Split(term)) == 0 {
			return true
		}
		if split == nil {
			// Both ways, so that "javascript" and "script" each find JavaScript.
			split = append(words.Split(text), words.Split(folded)...)
		}
		isNumber := term[0] >= '0' && term[0] <= '9'
		return slices.ContainsFunc(split, func(word string) bool { return word == term || !isNumber && strings.HasPrefix(word, term) })
	})
}

// singular lets "clocks" find "clock".
func singular(term string) string {
	const shortestPlural = 5
	if len(term) < shortestPlural || strings.HasSuffix(term, "ss") {
		return term
	}
	return strings.TrimSuffix(term, "s")
}
