package policy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Selector is a compiled CSS selector list. The zero value matches nothing.
type Selector struct {
	text  string
	group cascadia.SelectorGroup
}

// YAML reads an unquoted [data-private] as a list, which would leave a selector that matches nothing.
var bareAttribute = regexp.MustCompile(`^(data|aria)-[\w-]+$`)

// UnmarshalText compiles the selector.
func (s *Selector) UnmarshalText(text []byte) error {
	if bareAttribute.Match(text) {
		return fmt.Errorf("`%s` names no element; for the attribute, write \"[%[1]s]\" in quotes", text)
	}
	group, err := cascadia.ParseGroup(string(text))
	if err != nil {
		return fmt.Errorf("`%s` is not a CSS selector: %w", text, err)
	}
	*s = Selector{string(text), group}
	return nil
}

// String returns the selector as it was written.
func (s Selector) String() string { return s.text }

// Match reports whether the node itself matches. It makes Selector a cascadia.Matcher.
func (s Selector) Match(node *html.Node) bool {
	return node != nil && node.Type == html.ElementNode && s.group.Match(node)
}

// IsSet reports whether a selector was given.
func (s Selector) IsSet() bool { return s.text != "" }

func (s Selector) matchesSelfOrAncestor(node *html.Node) bool {
	for ; node != nil; node = node.Parent {
		if s.Match(node) {
			return true
		}
	}
	return false
}

// Locator points at a value in a page: "h3", "time@datetime", or "@id" and "." for the element at hand.
type Locator struct {
	Selector  Selector // not set for the element at hand
	Attribute string   // empty for the element's text
}

var attributeSuffix = regexp.MustCompile(`@([\w:-]+)$`)

// UnmarshalText compiles the locator.
func (l *Locator) UnmarshalText(text []byte) error {
	selector := strings.TrimSpace(string(text))
	if found := attributeSuffix.FindStringSubmatch(selector); found != nil {
		selector, l.Attribute = strings.TrimSuffix(selector, found[0]), strings.ToLower(found[1])
	}
	if selector == "" || selector == "." {
		return nil
	}
	return l.Selector.UnmarshalText([]byte(selector))
}

// Pattern is a compiled regular expression.
type Pattern struct{ re *regexp.Regexp }

var backtracking = regexp.MustCompile(`\(\?<?[=!]|\\[1-9]`)

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) error {
	re, err := regexp.Compile(string(text))
	switch {
	case err != nil && backtracking.Match(text):
		return fmt.Errorf("`%s` looks around or refers back, which RE2 patterns cannot; match the whole secret instead", text)
	case err != nil:
		return fmt.Errorf("`%s` is not a pattern: %s", text, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	case strings.Contains(string(text), "\b"):
		return fmt.Errorf("%q holds a backspace, which is what \\b means in double quotes; use single quotes", text)
	case re.MatchString(""):
		return fmt.Errorf("`%s` matches empty text; make it need at least one character", text)
	}
	p.re = re
	return nil
}
