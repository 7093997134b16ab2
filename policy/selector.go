package policy

import (
	"fmt"
	"regexp"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Selector is a compiled CSS selector list. The zero value matches nothing.
type Selector struct {
	text  string
	group cascadia.SelectorGroup
}

// UnmarshalText compiles the selector.
func (s *Selector) UnmarshalText(text []byte) error {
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

func (s Selector) isSet() bool { return s.text != "" }

func (s Selector) matchesSelfOrAncestor(node *html.Node) bool {
	for ; node != nil; node = node.Parent {
		if s.Match(node) {
			return true
		}
	}
	return false
}

// Pattern is a compiled regular expression.
type Pattern struct{ re *regexp.Regexp }

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.re, err = regexp.Compile(string(text))
	return err
}
