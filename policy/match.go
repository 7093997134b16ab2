package policy

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"webmcpd/policy/web"
)

// Subject is an action or request that the policy is asked about.
type Subject struct {
	Page   *url.URL   // the page on which it happens; may be nil
	Node   *html.Node // the link, button or form, with its ancestors; may be nil
	Method string     // empty for a control that sends nothing known
	Action *url.URL   // the destination; may be nil
	Params url.Values // query and body
	// Partial is set if there may be more parameters than Params holds.
	Partial bool
}

// Match selects subjects. Every key that is set must match, and a list matches if any entry does.
type Match struct {
	Path     []URLGlob         `yaml:"path" doc:"The address of the page."`
	Selector Selector          `yaml:"selector" doc:"The link, button or form, or an element around it."`
	Action   []Destination     `yaml:"action" doc:"The address that the link, form or request goes to."`
	Method   []Method          `yaml:"method" doc:"The HTTP method."`
	Params   map[string][]Glob `yaml:"params" doc:"Query or body parameters that are sent, with their values."`
	Without  []Glob            `yaml:"without" doc:"Names of query or body parameters that are not sent."`
}

// PageMatch selects pages. Every key that is set must match.
type PageMatch struct {
	Path     []URLGlob `yaml:"path" doc:"The address of the page."`
	Selector Selector  `yaml:"selector" doc:"An element that the page has."`
}

// Method is an HTTP method, in upper case.
type Method string

func (Method) choices() []string {
	return []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
}

// certainty says which way doubt is settled. An entry that restricts applies if
// it possibly matches; one that permits applies only if it surely does.
type certainty bool

const (
	possibly certainty = false
	surely   certainty = true
)

// anyOrUnset reports whether the list is empty or has an entry that passes.
func anyOrUnset[T any](list []T, passes func(T) bool) bool {
	return len(list) == 0 || slices.ContainsFunc(list, passes)
}

func (m *Match) matches(s Subject, how certainty) bool {
	hasMethod := anyOrUnset(m.Method, func(method Method) bool { return strings.EqualFold(string(method), s.Method) })
	if !hasMethod || !m.matchesParams(s, how) {
		return false
	}
	if m.Selector.IsSet() && !m.Selector.matchesSelfOrAncestor(s.Node) {
		return false
	}
	return anyOrUnset(m.Path, func(g URLGlob) bool { return g.matches(s.Page, how) }) &&
		anyOrUnset(m.Action, func(d Destination) bool { return d.matches(s, how) })
}

func (m *Match) testsParams() bool { return len(m.Params)+len(m.Without) > 0 }

func (m *Match) matchesParams(s Subject, how certainty) bool {
	fits := func(sent url.Values) bool { return hasParams(m.Params, sent, how) && lacksParams(m.Without, sent) }
	switch {
	case !m.testsParams():
		return true
	case s.Partial:
		return how == possibly
	case how == surely:
		return fits(s.Params)
	case s.Action != nil && strings.Contains(s.Action.RawQuery, ";"):
		return fits(s.Params) || fits(paramsWithSemicolons(s.Action.RawQuery))
	}
	return fits(s.Params)
}

func (g URLGlob) matches(address *url.URL, how certainty) bool {
	if address == nil || address.Opaque != "" {
		return false
	}
	if how == possibly {
		return g.path.mayCover(address.Path) && g.matchesQuery(address.RawQuery, how)
	}
	// Java servers add the session to every address, and mean nothing else by it.
	sessionless := *address
	sessionless.Path = javaSession.ReplaceAllString(address.Path, "")
	return g.path.surelyCovers(&sessionless) && g.matchesQuery(address.RawQuery, how)
}

func (g URLGlob) matchesQuery(rawQuery string, how certainty) bool {
	if g.query == nil {
		return true
	}
	sent, wellFormed := parseParams(rawQuery)
	if how == surely {
		return wellFormed && hasParams(g.query, sent, how)
	}
	return hasParams(g.query, sent, how) || hasParams(g.query, paramsWithSemicolons(rawQuery), how)
}

func (d Destination) matches(s Subject, how certainty) bool {
	switch {
	case s.Action == nil:
		return false
	case d.origin != nil:
		if !d.origin.anyCase.MatchString(s.Action.Scheme + "://" + s.Action.Host) {
			return false
		}
	case how == surely && s.Page != nil && s.Action.Host != "":
		if !web.SameOrigin(s.Action, s.Page) {
			return false
		}
	}
	return d.rest.matches(s.Action, how)
}

func hasParams(wanted map[string][]Glob, sent url.Values, how certainty) bool {
	for name, globs := range wanted {
		if how == surely && !surelyHas(sent, name, globs) || how == possibly && !possiblyHas(sent, name, globs) {
			return false
		}
	}
	return true
}

func possiblyHas(sent url.Values, name string, globs []Glob) bool {
	isWanted := func(value string) bool { return matchesInAnyCase(globs, value) }
	for key, values := range sent {
		if mayBeReadAs(key, name) && slices.ContainsFunc(values, isWanted) {
			return true
		}
	}
	return false
}

// surelyHas allows for servers that take the first or the last of several values,
// that ignore the case of names, and that let name[key] replace name.
func surelyHas(sent url.Values, name string, globs []Glob) bool {
	for key := range sent {
		if key != name && (strings.EqualFold(strings.TrimSpace(key), name) || strings.HasPrefix(key, name+"[")) {
			return false
		}
	}
	return len(sent[name]) > 0 && allMatch(sent[name], globs)
}

func allMatch(values []string, globs []Glob) bool {
	for _, value := range values {
		if !slices.ContainsFunc(globs, func(g Glob) bool { return g.exact.MatchString(value) }) {
			return false
		}
	}
	return true
}

func lacksParams(names []Glob, sent url.Values) bool {
	for key := range sent {
		if matchesInAnyCase(names, key) {
			return false
		}
	}
	return true
}

func matchesInAnyCase(globs []Glob, text string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.anyCase.MatchString(text) })
}

// isWholeQuery reports whether the query holds nothing but what the glob names.
// A parameter that is left out counts as empty.
func (g URLGlob) isWholeQuery(rawQuery string) bool {
	sent, wellFormed := parseParams(rawQuery)
	for name, globs := range g.query {
		if !sent.Has(name) {
			sent.Set(name, "")
		}
		if !allMatch(sent[name], globs) {
			return false
		}
	}
	return wellFormed && len(sent) == len(g.query)
}
