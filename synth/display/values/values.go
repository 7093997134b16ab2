// Package values reads prices, numbers and dates as pages in many locales write
// them, so that a column of them can be sorted.
package values

import (
	"math"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Keys returns a number for each text, which orders the texts by value, or NaN for one
// that has none. The column as a whole decides whether it holds dates, numbers or words,
// and how to read 1.234 or 01/02/2003. Where it cannot, the page's language tag does.
func Keys(texts []string, lang string) []float64 {
	locale := language.Make(lang)
	for _, read := range []func([]string, language.Tag) []float64{dateKeys, numberKeys} {
		keys := read(texts, locale)
		written := 0
		understood := 0
		for i, key := range keys {
			if !math.IsNaN(key) {
				understood++
			}
			if texts[i] != "" {
				written++
			}
		}
		if understood*2 > written {
			return keys
		}
	}
	return WordKeys(texts, lang)
}

// WordKeys is Keys for texts that are known to be words. It follows the language's alphabet.
func WordKeys(texts []string, lang string) []float64 {
	collator, buffer := collate.New(language.Make(lang), collate.IgnoreCase, collate.Numeric), &collate.Buffer{}
	collated := make([]string, len(texts))
	for i, text := range texts {
		collated[i] = string(collator.KeyFromString(buffer, text))
		buffer.Reset()
	}
	sorted, keys := slices.Sorted(slices.Values(collated)), make([]float64, len(texts))
	for i, text := range texts {
		rank, _ := slices.BinarySearch(sorted, collated[i])
		keys[i] = float64(rank)
		if text == "" {
			keys[i] = math.NaN()
		}
	}
	return keys
}
