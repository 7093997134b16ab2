package style

import (
	"regexp"
	"slices"
	"strings"
)

// The screen for which media queries are answered.
var (
	screenSizes    = map[string]float64{"width": 1280, "height": 800, "device-width": 1280, "device-height": 800}
	screenFeatures = []string{
		"orientation:landscape", "hover", "hover:hover", "any-hover:hover", "pointer:fine", "any-pointer:fine", "color", "scripting:enabled",
		"prefers-color-scheme:light", "prefers-reduced-motion:no-preference", "forced-colors:none",
	}
)

var comparison = regexp.MustCompile(`[<>]=?`)

// MatchesMedia reports whether a list of media queries holds on a desktop screen. An empty list does.
func MatchesMedia(queries string) bool {
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		query, isNegated := strings.CutPrefix(strings.TrimSpace(query), "not")
		if matchesQuery(strings.TrimPrefix(query, "only")) != isNegated {
			return true
		}
	}
	return false
}

func matchesQuery(query string) bool {
	for alternative := range strings.SplitSeq(query, " or ") {
		terms := strings.Split(strings.ReplaceAll(alternative, " and(", " and ("), " and ")
		if !slices.ContainsFunc(terms, func(term string) bool { return !matchesTerm(term) }) {
			return true
		}
	}
	return false
}

func matchesTerm(term string) bool {
	term = strings.Trim(strings.Join(strings.Fields(term), ""), "()")
	if term == "" || term == "all" || term == "screen" || slices.Contains(screenFeatures, term) {
		return true
	}
	if feature, value, isPair := strings.Cut(term, ":"); isPair {
		if name, isLeast := strings.CutPrefix(feature, "min-"); isLeast {
			term = name + ">=" + value
		} else {
			term = strings.TrimPrefix(feature, "max-") + "<=" + value
		}
	}
	// What is left is a range, such as 40em<=width<80em.
	signs, sides := comparison.FindAllString(term, -1), comparison.Split(term, -1)
	for i, sign := range signs {
		if !compare(sides[i], sign, sides[i+1]) {
			return false
		}
	}
	return len(signs) > 0
}

func compare(left, sign, right string) bool {
	a, knowsLeft := sizeOf(left)
	b, knowsRight := sizeOf(right)
	switch {
	case !knowsLeft || !knowsRight:
		return false
	case a == b:
		return strings.HasSuffix(sign, "=")
	}
	return (a < b) == (sign[0] == '<')
}

func sizeOf(text string) (float64, bool) {
	if size, isFeature := screenSizes[text]; isFeature {
		return size, true
	}
	return pixels(text)
}
