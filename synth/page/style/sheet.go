// Package style reads stylesheets for the one thing that a reader without a browser
// needs from them: which elements they hide on a desktop screen.
package style

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

const (
	// MaxRules bounds the selectors that are kept of one sheet. Bootstrap has about 1,500.
	MaxRules = 20_000
	// maxNesting bounds blocks within blocks.
	maxNesting = 16
)

// A Sheet holds the rules of a stylesheet that bear on visibility. It is safe for concurrent use.
type Sheet struct {
	// Imports holds the addresses of the sheets that come before this one, as written.
	Imports []string
	// hiding holds the rules that can hide an element, and others those that can only overrule them.
	hiding, others map[key][]*rule
	rules          int
}

// Rules counts the rules that the sheet keeps.
func (s *Sheet) Rules() int { return s.rules }

// block is a ruleset or an at-rule that is being read.
type block struct {
	applies   bool
	layer     int
	selectors []string
	declared  declarations
}

type sheetReader struct {
	sheet  *Sheet
	open   []block
	layers map[string]int
}

// Parse reads a stylesheet. Like a browser, it skips what it cannot understand.
func Parse(text string) *Sheet {
	r := sheetReader{
		sheet:  &Sheet{hiding: map[key][]*rule{}, others: map[key][]*rule{}},
		open:   []block{{applies: true, layer: unlayered}},
		layers: map[string]int{},
	}
	parser := css.NewParser(parse.NewInputString(strings.TrimPrefix(text, "\uFEFF")), false)
	for r.sheet.rules < MaxRules && len(r.open) < maxNesting {
		kind, _, name := parser.Next()
		switch kind {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return r.sheet
			}
		case css.AtRuleGrammar:
			r.readStatement(string(name), parser.Values())
		case css.BeginAtRuleGrammar:
			r.beginAtRule(string(name), textOf(parser.Values()))
		case css.BeginRulesetGrammar:
			r.beginRuleset(parser.Values())
		case css.DeclarationGrammar:
			if property, matters := properties[string(name)]; matters {
				r.open[len(r.open)-1].declared.add(property, textOf(parser.Values()))
			}
		case css.EndAtRuleGrammar, css.EndRulesetGrammar:
			r.endBlock()
		default:
		}
	}
	return r.sheet
}

func textOf(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return strings.TrimSpace(text.String())
}

func (r *sheetReader) readStatement(name string, tokens []css.Token) {
	switch name {
	case "@layer":
		for layer := range strings.SplitSeq(textOf(tokens), ",") {
			r.layerNumber(layer)
		}
	case "@import":
		for i, token := range tokens {
			if token.TokenType != css.URLToken && token.TokenType != css.StringToken {
				continue
			}
			address := string(token.Data)
			if token.TokenType == css.URLToken {
				address = strings.TrimSuffix(address[len("url("):], ")")
			}
			conditions := textOf(tokens[i+1:])
			if strings.HasPrefix(conditions, "layer") || MatchesMedia(conditions) {
				r.sheet.Imports = append(r.sheet.Imports, strings.Trim(address, ` "'`))
			}
			return
		}
	}
}

// layerNumber orders layers by their first mention.
func (r *sheetReader) layerNumber(name string) int {
	name = strings.TrimSpace(name)
	if _, known := r.layers[name]; !known {
		r.layers[name] = min(len(r.layers), unlayered-1)
	}
	return r.layers[name]
}

func (r *sheetReader) beginAtRule(name, prelude string) {
	inner := r.open[len(r.open)-1]
	inner.declared = declarations{}
	switch name {
	case "@media":
		inner.applies = inner.applies && MatchesMedia(prelude)
	case "@supports":
		inner.applies = inner.applies && !strings.HasPrefix(prelude, "not")
	case "@layer":
		inner.layer = r.layerNumber(prelude)
	default:
		inner.applies = false
	}
	r.open = append(r.open, inner)
}

func (r *sheetReader) beginRuleset(prelude []css.Token) {
	outer := r.open[len(r.open)-1]
	inner := block{applies: outer.applies, layer: outer.layer}
	if inner.applies {
		inner.selectors = nest(outer.selectors, splitSelectors(prelude))
	}
	r.open = append(r.open, inner)
}

func (r *sheetReader) endBlock() {
	if len(r.open) == 1 {
		return
	}
	ended := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if !ended.applies || ended.declared.set == 0 {
		return
	}
	index := r.sheet.others
	if ended.declared.on&hidingProperties != 0 {
		index = r.sheet.hiding
	}
	for _, selector := range ended.selectors {
		if isUsable(selector) && r.sheet.rules < MaxRules {
			subject := keyOf(selector)
			index[subject] = append(index[subject], &rule{text: selector, declarations: ended.declared, layer: ended.layer, order: r.sheet.rules})
			r.sheet.rules++
		}
	}
}
