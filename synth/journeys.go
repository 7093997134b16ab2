package synth

import (
	"regexp"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"webmcpd/policy"
)

// looksAround matches a selector that may depend on siblings, content or values, which a relist's snapshot leaves out.
var looksAround = regexp.MustCompile(`(?i)[:+~]|\[\s*value`)

// journeys returns the active journeys. Held names those whose selector a relist could not find
// again, having only the forms; it takes them from the last whole page.
func (s *session) journeys() (active []policy.Journey, held []string) {
	isWhole := s.call.Step != Relist
	for _, journey := range s.policy.ActiveJourneys(s.Page.URL, s.Page.Root) {
		selector := journey.Match.Selector
		needsWhole := looksAround.MatchString(selector.String())
		if isWhole || !needsWhole {
			active = append(active, journey)
		}
		if isWhole && selector.IsSet() && (needsWhole || slices.ContainsFunc(cascadia.QueryAll(s.Page.Root, selector), isOutsideForms)) {
			held = append(held, journey.Name)
		}
	}
	if isWhole {
		return active, held
	}
	for _, journey := range s.policy.Journeys {
		if slices.Contains(s.call.Journeys, journey.Name) && journey.Covers(s.Page.URL) {
			active, held = append(active, journey), append(held, journey.Name)
		}
	}
	return active, held
}

func isOutsideForms(node *html.Node) bool {
	for ; node != nil; node = node.Parent {
		if node.Data == "form" {
			return false
		}
	}
	return true
}
