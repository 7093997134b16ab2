package reading

import (
	"cmp"
	"slices"
)

// BestNames returns the places in names of those that match the text, best first.
func BestNames(names []string, text string) []int {
	q := newQuery(text)
	scores := map[int]float64{}
	var found []int
	for at, name := range names {
		for i, strength := range q.strengths(name) {
			if strength >= holds && !slices.Contains(fillers, q.terms[i]) {
				scores[at] += strength
			}
		}
		if scores[at] > 0 {
			found = append(found, at)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), len(names[a])-len(names[b]))
	})
	return found
}
