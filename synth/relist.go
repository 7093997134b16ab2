package synth

import (
	"regexp"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"webmcpd/policy"
	"webmcpd/synth/forms"
)

// previousList is what the browser has listed so far. Its tools keep their names.
//
// A relist's snapshot has only the forms, without their values. The rule for it is that whatever the policy
// matched by something else stays as it was: a read tool's link, a form's values, a journey's surroundings.
type previousList struct {
	// names maps each tool's key to its name.
	names     map[string]string
	journeys  []string
	formsOnly bool
}

func (p previousList) keeps(key string) bool { return p.formsOnly && p.names[key] != "" }

// entryOf returns the policy's entry that matched a form by its values, or nil.
func (p previousList) entryOf(rows []*forms.Form, rules *policy.Policy) *policy.Tool {
	for key, name := range p.names {
		matchesValues := func(t policy.Tool) bool { return t.Name == name && t.Match != nil && len(t.Match.Params) > 0 }
		at := slices.IndexFunc(rules.Tools, matchesValues)
		if at >= 0 && p.keeps(key) && looseKey(key) == looseKey(keyOf(rows[0], len(rows) > 1)) {
			return &rules.Tools[at]
		}
	}
	return nil
}

// looksAround matches a selector that may depend on siblings, content or values, which a relist's snapshot leaves out.
var looksAround = regexp.MustCompile(`(?i)[:+~]|\[\s*value`)

// activeJourneys returns the journeys that apply. Held names those that a relist could not find again.
func (p previousList) activeJourneys(d *document) (active []policy.Journey, held []string) {
	for _, journey := range d.policy.ActiveJourneys(d.Page.URL, d.Page.Root) {
		selector := journey.Match.Selector
		needsWhole := looksAround.MatchString(selector.String())
		if !p.formsOnly || !needsWhole {
			active = append(active, journey)
		}
		if !p.formsOnly && selector.IsSet() && (needsWhole || slices.ContainsFunc(cascadia.QueryAll(d.Page.Root, selector), isOutsideForms)) {
			held = append(held, journey.Name)
		}
	}
	for _, journey := range d.policy.Journeys {
		if p.formsOnly && slices.Contains(p.journeys, journey.Name) && journey.Covers(d.Page.URL) {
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
