package policy

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Subject is an action or request that the policy is asked about.
type Subject struct {
	Page   *url.URL   // the page on which it happens; may be nil
	Node   *html.Node // the link, button or form, with its ancestors; may be nil
	Method string     // empty for a control that sends nothing known
	Action *url.URL   // the destination; may be nil
	Params url.Values // query and body
}

// Match selects subjects. Every key that is set must match.
type Match struct {
	Path     *URLGlob          `yaml:"path"`
	Selector Selector          `yaml:"selector"`
	Action   *URLGlob          `yaml:"action"`
	Method   string            `yaml:"method"`
	Params   map[string]string `yaml:"params"`
}

// PageMatch selects pages. Every key that is set must match.
type PageMatch struct {
	Path     *URLGlob `yaml:"path"`
	Selector Selector `yaml:"selector"`
}

func (m *Match) matches(s Subject) bool {
	for name, value := range m.Params {
		if !slices.Contains(s.Params[name], value) {
			return false
		}
	}
	return (m.Path == nil || matchesAny([]URLGlob{*m.Path}, s.Page)) &&
		(m.Action == nil || matchesAny([]URLGlob{*m.Action}, s.Action)) &&
		(m.Method == "" || strings.EqualFold(m.Method, s.Method)) &&
		(!m.Selector.isSet() || m.Selector.matchesSelfOrAncestor(s.Node))
}

// RuleFor returns the first rule that matches, as a pointer into p.Rules, or nil.
func (p *Policy) RuleFor(s Subject) *Rule {
	for i := range p.Rules {
		if p.Rules[i].Match.matches(s) {
			return &p.Rules[i]
		}
	}
	return nil
}

// PinFor returns the first pinned form tool that matches, or nil.
func (p *Policy) PinFor(s Subject) *Tool {
	for i := range p.Tools {
		if m := p.Tools[i].Match; m != nil && m.matches(s) {
			return &p.Tools[i]
		}
	}
	return nil
}

// IsBackground reports whether a script may send this request without approval.
func (p *Policy) IsBackground(s Subject) bool {
	return slices.ContainsFunc(p.Background, func(m Match) bool { return m.matches(s) })
}

// PassesSimulation reports whether this request still reaches the site under --simulate.
func (p *Policy) PassesSimulation(s Subject) bool {
	return slices.ContainsFunc(p.Simulate.Pass, func(m Match) bool { return m.matches(s) })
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
	return slices.ContainsFunc(p.Exclude, func(g PathGlob) bool { return g.re.MatchString(path) })
}

// IsPublic reports whether the address may be fetched on a caller's say-so.
func (p *Policy) IsPublic(address *url.URL) bool { return matchesAny(p.Public, address) }

// ActiveJourneys returns the journeys that are active on a page.
func (p *Policy) ActiveJourneys(page *url.URL, root *html.Node) []Journey {
	var active []Journey
	for _, j := range p.Journeys {
		m := j.Match
		if (m.Path == nil || matchesAny([]URLGlob{*m.Path}, page)) &&
			(!m.Selector.isSet() || root != nil && cascadia.Query(root, m.Selector) != nil) {
			active = append(active, j)
		}
	}
	return active
}
