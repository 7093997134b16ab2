package policy

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var submitter = cascadia.MustCompile(
	`form, button:not([type=button i]):not([type=reset i]), input[type=submit i], input[type=image i]`)

// RuleFor returns the first rule that matches, as a pointer into p.Rules, or nil.
// The verdicts of pinned tools are among the rules. Where unread parameters
// leave it open which rule is the first, it returns the strictest that may be.
func (p *Policy) RuleFor(s Subject) *Rule {
	var found *Rule
	for i := range p.Rules {
		rule := &p.Rules[i]
		isForOthers := rule.submitOnly && s.Node != nil && !submitter.Match(s.Node)
		if isForOthers || !rule.matches(s) {
			continue
		}
		if found == nil || rule.Verdict.IsStricterThan(found.Verdict) {
			found = rule
		}
		if !s.Partial || !rule.Match.testsParams() {
			break
		}
	}
	return found
}

func (r *Rule) matches(s Subject) bool {
	if r.Verdict == Allow {
		return r.Match.matches(s, surely)
	}
	return r.Match.matches(s, possibly)
}

// RestrictsRequest reports whether the first rule that knows this request by its
// address or parameters is one that does not allow it. Rules about whole pages
// and about elements say nothing of a request on its own.
func (p *Policy) RestrictsRequest(s Subject) bool {
	s.Node = nil
	for i := range p.Rules {
		rule := &p.Rules[i]
		// A pinned form may post to the page that shows it.
		opensForm := rule.submitOnly && len(s.Params) == 0
		if len(rule.Match.Action)+len(rule.Match.Params) > 0 && !opensForm && rule.matches(s) {
			return rule.Verdict != Allow
		}
	}
	return false
}

// PinFor returns the first pinned form tool that matches, or nil.
func (p *Policy) PinFor(s Subject) *Tool {
	for i := range p.Tools {
		if m := p.Tools[i].Match; m != nil && m.matches(s, possibly) {
			return &p.Tools[i]
		}
	}
	return nil
}

// IsBackground reports whether a script may send this request without approval.
func (p *Policy) IsBackground(s Subject) bool { return permits(p.Background, s) }

// PassesSimulation reports whether this request still reaches the site under --simulate.
func (p *Policy) PassesSimulation(s Subject) bool { return permits(p.Simulate.Pass, s) }

func permits(matches []Match, s Subject) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.matches(s, surely) })
}

// Hides reports whether this element itself matches `hide`.
func (p *Policy) Hides(node *html.Node) bool {
	return slices.ContainsFunc(p.Hide, func(s Selector) bool { return s.Match(node) })
}

// IsSecretField reports whether the field, or an element around it, matches `secrets.fields`.
func (p *Policy) IsSecretField(node *html.Node) bool {
	return slices.ContainsFunc(p.Secrets.Fields, func(s Selector) bool { return s.matchesSelfOrAncestor(node) })
}

// SecretPatterns returns the expressions whose matches must be masked.
func (p *Policy) SecretPatterns() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, pattern := range p.Secrets.Patterns {
		patterns = append(patterns, pattern.re)
	}
	return patterns
}

// Excludes reports whether the page at this decoded path is served untouched.
func (p *Policy) Excludes(path string) bool {
	return slices.ContainsFunc(p.Exclude, func(g PathGlob) bool { return g.mayCover(path) })
}

// IsPublic reports whether the address may be fetched on a caller's say-so.
// It judges the path and the query; the caller answers for the host.
func (p *Policy) IsPublic(address *url.URL) bool {
	return address != nil && !p.Excludes(address.Path) && slices.ContainsFunc(p.Public, func(g URLGlob) bool {
		return g.path.surelyCovers(address) && (g.query == nil || g.isWholeQuery(address.RawQuery))
	})
}

// ActiveJourneys returns the journeys that are active on a page.
func (p *Policy) ActiveJourneys(page *url.URL, root *html.Node) []Journey {
	var active []Journey
	for _, journey := range p.Journeys {
		m := journey.Match
		if journey.Covers(page) && (!m.Selector.IsSet() || root != nil && cascadia.Query(root, m.Selector) != nil) {
			active = append(active, journey)
		}
	}
	return active
}

// Covers reports whether a page has the journey's path, whatever it holds.
func (j *Journey) Covers(page *url.URL) bool {
	return anyOrUnset(j.Match.Path, func(g URLGlob) bool { return g.matches(page, possibly) })
}
