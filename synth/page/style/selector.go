package style

import (
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
)

// longestSelector also bounds what nesting can multiply.
const longestSelector = 400

// A rule is one selector with its declarations.
type rule struct {
	declarations
	text         string
	layer, order int

	// Most rules meet no element, so a selector is compiled on first use.
	once        sync.Once
	selector    cascadia.Sel
	specificity int
	// onHover is set for a rule that applies while something around the element is pointed at.
	onHover bool
	// bareSteps counts the ancestors named by tag alone, and looksAround is set if siblings or descendants count.
	bareSteps   int
	looksAround bool
}

// newerSyntax rewrites what the selector library lacks into what it has.
var newerSyntax = strings.NewReplacer(":focus-within", ":focus", ":focus-visible", ":focus", ":where(", ":is(")

func (r *rule) compile() {
	text := newerSyntax.Replace(r.text)
	r.onHover = strings.Contains(text, ":hover ") || strings.Contains(text, ":hover>")
	if r.onHover {
		text = strings.ReplaceAll(text, ":hover", "")
	}
	selector, err := cascadia.Parse(withoutIs(text))
	if err != nil {
		return
	}
	r.selector = selector
	for _, count := range selector.Specificity() {
		r.specificity = r.specificity<<6 | min(count, 63)
	}
	r.looksAround = strings.Contains(text, "~") || strings.Contains(text, ":nth") || strings.Contains(text, ":has") || strings.Contains(text, "-of-type")
	steps := strings.Fields(text)
	for _, step := range steps[:len(steps)-1] {
		if !strings.ContainsAny(step, ".#") {
			r.bareSteps++
		}
	}
}

// withoutIs writes each :is(…) as :not(:not(…)).
func withoutIs(selector string) string {
	for {
		start := strings.Index(selector, ":is(")
		if start < 0 {
			return selector
		}
		end, depth := start+len(":is("), 1
		for ; end < len(selector) && depth > 0; end++ {
			depth += nesting(selector[end])
		}
		selector = selector[:start] + ":not(:not(" + selector[start+len(":is("):end] + ")" + selector[end:]
	}
}

func nesting(b byte) int {
	switch b {
	case '(', '[':
		return 1
	case ')', ']':
		return -1
	}
	return 0
}

// isUsable leaves out pseudo-elements, and the rules for visitors without scripts.
func isUsable(selector string) bool {
	for _, part := range []string{"::", ":before", ":after", "no-js", "nojs", ":not(.js)"} {
		if strings.Contains(selector, part) {
			return false
		}
	}
	return selector != "" && len(selector) <= longestSelector
}

func splitSelectors(prelude []css.Token) []string {
	var selectors []string
	start, depth := 0, 0
	for i, token := range prelude {
		if token.TokenType == css.CommaToken && depth == 0 {
			selectors = append(selectors, textOf(prelude[start:i]))
			start = i + 1
		} else if token.TokenType != css.IdentToken && len(token.Data) > 0 {
			depth += nesting(token.Data[len(token.Data)-1])
		}
	}
	return append(selectors, textOf(prelude[start:]))
}

// nest spells out the selectors of a ruleset within another.
func nest(outer, inner []string) []string {
	if len(outer) == 0 {
		return inner
	}
	parent := outer[0]
	if len(outer) > 1 {
		parent = ":is(" + strings.Join(outer[:min(len(outer), longestSelector)], ",") + ")"
	}
	for i, selector := range inner {
		if !strings.Contains(selector, "&") {
			selector = "& " + selector
		}
		inner[i] = ""
		if len(parent)*strings.Count(selector, "&") <= longestSelector {
			inner[i] = strings.ReplaceAll(selector, "&", parent)
		}
	}
	return inner
}

// A key is something that an element must have for a selector to match it. Rules are looked up by it.
type key struct {
	// kind is '#' for an id, '.' for a class, '[' for an attribute, 't' for a tag and 0 for any element.
	kind byte
	name string
}

// keyOf returns the key of a selector's last compound.
func keyOf(selector string) key {
	var best key
	depth, startsCompound := 0, true
	for at := 0; at < len(selector); at++ {
		b := selector[at]
		switch {
		case b == '\\':
			at++
		case depth > 0:
		case strings.IndexByte(" >+~", b) >= 0:
			best, startsCompound = key{}, true
			continue
		case b == '#', b == '.' && best.kind != '#' && best.kind != '.':
			best = key{b, nameAt(selector[at+1:])}
		case b == '[' && best.kind == 0:
			best = key{b, strings.ToLower(nameAt(selector[at+1:]))}
		case startsCompound && nameAt(selector[at:]) != "":
			best = key{'t', strings.ToLower(nameAt(selector[at:]))}
		}
		depth += nesting(b)
		startsCompound = false
	}
	return best
}

// nameAt returns the identifier that text starts with, as in "md:block" for `md\:block`.
func nameAt(text string) string {
	end := 0
	for end < len(text) && strings.IndexByte(" >+~.#[]():,=^$*|", text[end]) < 0 {
		if text[end] == '\\' {
			end++
		}
		end++
	}
	return strings.ReplaceAll(text[:min(end, len(text))], `\`, "")
}
