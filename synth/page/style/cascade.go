package style

import (
	"math/bits"
	"strings"

	"golang.org/x/net/html"
)

// Effect is what styles do to an element's visibility.
type Effect uint8

// The effects.
const (
	Shown Effect = iota
	// Offscreen is rendered, but out of sight until something is focused or pointed at.
	Offscreen
	DisplayNone
)

const (
	// unlayered is the layer of rules outside any @layer, which win over those inside.
	unlayered = 62
	inline    = 63
	// maxWork bounds the matching for one page, at well under a second. Past it, only style attributes count.
	maxWork = 5_000_000
)

// A Cascade applies the sheets of one page.
type Cascade struct {
	sheets []*Sheet
	work   int
	keys   []key
}

// NewCascade returns the cascade of sheets that are given in the page's order.
func NewCascade(sheets []*Sheet) *Cascade { return &Cascade{sheets: sheets} }

// Defines reports whether some sheet has a rule for elements of this class.
func (c *Cascade) Defines(class string) bool {
	for _, sheet := range c.sheets {
		if len(sheet.hiding[key{'.', class}])+len(sheet.others[key{'.', class}]) > 0 {
			return true
		}
	}
	return false
}

// Element is an element with what it may cost to match a selector against it.
type Element struct {
	*html.Node
	Depth int
	// Neighbours counts the elements within its parent.
	Neighbours int
}

// EffectOn returns the effect of all styles on an element, and whether its own style attribute causes it.
func (c *Cascade) EffectOn(e Element) (effect Effect, isInline bool) {
	var style computed
	own := c.readAttributes(e.Node)
	style.apply(own, inline, 0)
	for i, sheet := range c.sheets {
		c.applyRules(&style, e, sheet.hiding, i)
	}
	if style.on&hidingProperties == 0 {
		return Shown, false
	}
	for i, sheet := range c.sheets {
		c.applyRules(&style, e, sheet.others, i)
	}
	return style.effect(e.Node, own.on), style.on&own.on&hidingProperties != 0
}

// readAttributes gathers the element's keys, and returns what its style attribute declares.
func (c *Cascade) readAttributes(node *html.Node) declarations {
	var own declarations
	c.keys = append(c.keys[:0], key{}, key{'t', node.Data})
	for _, attr := range node.Attr {
		switch {
		case attr.Key == "style":
			own = parseInline(attr.Val)
		case len(c.sheets) == 0:
			continue
		case attr.Key == "id":
			c.keys = append(c.keys, key{'#', attr.Val})
		case attr.Key == "class":
			for class := range strings.FieldsSeq(attr.Val) {
				c.keys = append(c.keys, key{'.', class})
			}
		}
		c.keys = append(c.keys, key{'[', attr.Key})
	}
	return own
}

func (c *Cascade) applyRules(style *computed, e Element, rules map[key][]*rule, sheet int) {
	if len(rules) == 0 || c.work > maxWork {
		return
	}
	for _, subject := range c.keys {
		for _, r := range rules[subject] {
			if !c.matches(r, e) {
				continue
			}
			if r.onHover {
				style.shownOnHover |= r.set &^ r.on
			} else {
				style.apply(r.declarations, r.layer, uint64(r.specificity)<<32|uint64(sheet)<<20|uint64(r.order)) //nolint:gosec // none is negative
			}
		}
	}
}

func (c *Cascade) matches(r *rule, e Element) bool {
	r.once.Do(r.compile)
	// The library tries every way to pair a selector's steps with the ancestors.
	pairings := 1
	for step := 0; step < min(r.bareSteps, e.Depth/2) && pairings < maxWork; step++ {
		pairings = pairings * (e.Depth - step) / (step + 1)
	}
	if r.selector == nil || pairings >= maxWork {
		return false
	}
	c.work += 1 + e.Depth/8 + pairings/256
	if r.looksAround {
		c.work += e.Neighbours / 64
	}
	return c.work <= maxWork && r.selector.Match(e.Node)
}

// computed holds, for each property, the declaration that wins so far.
type computed struct {
	on, shownOnHover property
	ranks            [propertyCount]uint64
}

// apply ranks declarations by importance, then layer, then the given specificity and order.
func (c *computed) apply(declared declarations, layer int, order uint64) {
	for rest := declared.set; rest != 0; rest &= rest - 1 {
		index := bits.TrailingZeros32(uint32(rest))
		p := property(1) << index
		rank := uint64(layer)<<52 | order //nolint:gosec // a layer is not negative
		if declared.important&p != 0 {
			rank |= 1 << 60
		}
		if rank >= c.ranks[index] {
			c.ranks[index] = rank
			c.on = c.on&^p | declared.on&p
		}
	}
}

// effect trusts a style attribute, but knows the harmless uses that sheets make of the same properties.
func (c *computed) effect(node *html.Node, inline property) Effect {
	const removing = display | visibility | contentVisibility
	has := func(p property) bool { return c.on&p != 0 }
	switch {
	case has(removing &^ c.shownOnHover):
		return DisplayNone
	case has(removing|left|top|marginLeft|marginTop|clip|clipPath) || has(inline&hidingProperties):
		return Offscreen
	case has(width|height|maxWidth|maxHeight) && has(overflow):
		return Offscreen
	case has(opacity) && !has(transition|animation): // or else it fades in
		return Offscreen
	case has(textIndent|fontSize|color) && !has(backgroundClip) && holdsOnlyText(node):
		return Offscreen
	}
	return Shown
}

// holdsOnlyText tells hidden words from a container whose children have a size and colour of their own.
func holdsOnlyText(node *html.Node) bool {
	isControl := node.Data == "button" || node.Data == "textarea"
	return !isControl && node.FirstChild != nil && node.FirstChild == node.LastChild && node.FirstChild.Type == html.TextNode
}
