// Package spelling answers "did you mean", for operators and for agents.
package spelling

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// maxCompared keeps the comparison of long texts cheap.
const maxCompared = 80

// Correct returns the choice that word is most likely a slip for, or "".
func Correct(word string, choices []string) string {
	best, least := "", 3+len(word)/8
	if len(word) < 4 {
		least = 2
	}
	for _, choice := range choices {
		if max(len(word), len(choice)) > maxCompared {
			continue
		}
		if distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(choice), nil); distance < least {
			best, least = choice, distance
		}
	}
	return best
}

// Nearest returns up to count candidates, those most like the text first. Both are compared as fold
// returns them. A candidate that is a path or a dotted name is also known by its last part.
func Nearest(text string, candidates []string, count int, fold func(string) string) []string {
	wanted := fold(text)
	wanted = wanted[:min(len(wanted), maxCompared)]
	scores := make(map[string]float64, len(candidates))
	for _, candidate := range candidates {
		folded := fold(candidate)
		lastPart := folded[strings.LastIndexAny(folded, "./")+1:]
		scores[candidate] = max(levenshtein.Match(wanted, folded, nil), levenshtein.Match(wanted, cmp.Or(lastPart, folded), nil))
		for word := range strings.FieldsSeq(wanted) {
			if strings.Contains(folded, word) {
				scores[candidate] += 0.5
			}
		}
	}
	ranked := slices.Clone(candidates)
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked[:min(len(ranked), count)]
}
