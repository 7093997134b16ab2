package manifests

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	pagemodel "webmcpd/synth/page"
	"webmcpd/synth/page/skim"
)

// detail says how much of a page its excerpt keeps. None keeps scripts' text, comments or tokens.
type detail int

const (
	// anyRecord is the same for the pages of all records: it masks their numbers, names and values.
	anyRecord detail = iota
	// thisRecord keeps the forms as they are.
	thisRecord
	// everyElement lets any selector match as it would on the page.
	everyElement
)

// needs says what of a page a policy may look at, which an excerpt must keep as it is.
type needs struct {
	// details are those that the policy allows, least first.
	details  []detail
	literals string
	// words are those of the literals, in lower case. Its wildcards match any word that holds one of stems.
	words map[string]bool
	stems []string
	// tested holds, for each attribute, the texts that selectors look for in it.
	tested map[string][]string
	// anchors lead to the elements that are sought. Each has one in its start tag, or in an ancestor's.
	anchors  [][]byte
	patterns []*regexp.Regexp
}

var (
	word         = regexp.MustCompile(`[\pL\pN]+`)
	withWildcard = regexp.MustCompile(`[^/?&=\s]*[*{][^/?&=\s]*`)
	// attributeTest takes of a value what a page is sure to spell the same way.
	attributeTest = regexp.MustCompile(`\[\s*([\w:-]+)\s*[~|^$*!]?=\s*["']?([\w./:?=-]*)[^\]]*\]`)
	anchor        = regexp.MustCompile(`[#.]([\w-]+)|[^!]=\s*["']?([\w./:?=-]+)["']?\]`)
	readsText     = regexp.MustCompile(`(?i):(contains|matches|empty)|#=`)
)

func needsOf(rules *policy.Policy) *needs {
	literals := strings.ToLower(strings.Join(rules.Literals(), " "))
	n := &needs{literals: literals, words: map[string]bool{}, tested: map[string][]string{}, patterns: rules.SecretPatterns()}
	for _, each := range word.FindAllString(literals, -1) {
		n.words[each] = true
	}
	// The * of a selector's [href*=x] is no wildcard: tested covers that.
	globs := withWildcard.FindAllString(attributeTest.ReplaceAllString(literals, " "), -1)
	n.stems = word.FindAllString(strings.Join(globs, " "), -1)

	selectors, sought := rules.Selectors()
	text := fmt.Sprint(selectors)
	for _, test := range attributeTest.FindAllStringSubmatch(strings.ToLower(text), -1) {
		n.tested[test[1]] = append(n.tested[test[1]], test[2])
	}
	looksAround := strings.ContainsAny(attributeTest.ReplaceAllString(text, ""), ":+~\\")
	switch {
	case readsText.MatchString(text):
	case looksAround || !n.addAnchors(sought):
		n.details = []detail{everyElement}
	case n.isSecret([]byte(numberMask + "0 " + wordMask)):
		n.details = []detail{thisRecord}
	default:
		n.details = []detail{anyRecord, thisRecord}
	}
	return n
}

// addAnchors takes the longest id, class or value of each selector, and reports whether all have one.
func (n *needs) addAnchors(sought []policy.Selector) bool {
	for _, group := range sought {
		for selector := range strings.SplitSeq(group.String(), ",") {
			var longest []byte
			for _, found := range anchor.FindAllSubmatch([]byte(selector), -1) {
				longest = slices.MaxFunc([][]byte{longest, found[1], found[2]}, func(a, b []byte) int { return len(a) - len(b) })
			}
			if longest == nil {
				return false
			}
			if indexOf(n.anchors, longest) < 0 {
				n.anchors = append(n.anchors, longest)
			}
		}
	}
	return true
}

// mentions reports whether the policy could tell a text from a mask.
func (n *needs) mentions(text []byte) bool {
	if len(n.words) == 0 {
		return false
	}
	lower := strings.ToLower(string(text))
	parts := strings.FieldsFunc(lower, func(r rune) bool { return !pagemodel.IsAlphanumeric(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return n.words[part] }) ||
		slices.ContainsFunc(n.stems, func(stem string) bool { return strings.Contains(lower, stem) })
}

// compares reports whether the policy may match a form by this value of a field.
func (n *needs) compares(name, value []byte) bool {
	return strings.Contains(n.literals, strings.ToLower(strings.TrimSuffix(string(name), "[]"))+"=") && n.mentions(value)
}

// passedTests counts the selectors that may match by this value of an attribute.
func (n *needs) passedTests(name, value []byte) (count int) {
	for _, text := range n.tested[string(name)] {
		if text == "" || skim.ContainsFold(value, text) {
			count++
		}
	}
	return count
}

func (n *needs) isSecret(text []byte) bool {
	return slices.ContainsFunc(n.patterns, func(pattern *regexp.Regexp) bool { return pattern.Match(text) })
}
