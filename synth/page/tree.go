package page

import (
	"bytes"
	"fmt"
	"strings"

	"webmcpd/synth/page/skim"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The HTML parser copies every unclosed formatting element, such as <font>, into each
// later paragraph, and gives up at a depth of 512. So tags are counted before they are parsed.
const (
	// maxOpenFormatting bounds the unclosed formatting elements and their attributes that flatten keeps.
	maxOpenFormatting = 4
	// maxUnclosed and maxNesting bound the other elements that it keeps open.
	maxUnclosed = 64
	maxNesting  = 256
)

var (
	formattingTags = atoms("a b big code em font i nobr s small strike strong tt u")
	// selfEndingTags need no end tag, or mean nothing without their content.
	selfEndingTags = atoms(`a area base body br button caption col colgroup dd dt embed form frame head hr html iframe img input
		li link meta noscript optgroup option p param script select source style table tbody td template textarea tfoot th thead title tr track wbr`)
)

func atoms(names string) map[atom.Atom]bool {
	set := map[atom.Atom]bool{}
	for name := range strings.FieldsSeq(names) {
		set[atom.Lookup([]byte(name))] = true
	}
	return set
}

// ParseTree parses UTF-8 markup in bounded memory. Past the limits, the error is ErrTooLarge.
func ParseTree(text []byte) (*html.Node, error) {
	count := countTags(text)
	if count.cost() > MaxCost {
		return nil, ErrTooCostly
	}
	if !count.swells() {
		root, err := html.Parse(bytes.NewReader(text))
		if err == nil {
			return root, nil
		}
	}
	text = flatten(text)
	count = countTags(text)
	if count.cost()+count.copies > MaxCost {
		return nil, ErrTooCostly
	}
	root, err := html.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrTooLarge, err)
	}
	return root, nil
}

type tagCount struct {
	parts
	// copies is the most that the parser's copies of formatting elements can cost.
	copies int
}

func (c tagCount) swells() bool {
	return c.copies > 2*c.cost()+1<<20 || c.cost()+c.copies > MaxCost
}

func countTags(text []byte) tagCount {
	count := tagCount{parts: parts{bytes: len(text)}}
	open := map[atom.Atom][]int{} // the cost of each open formatting element
	openCost, end := 0, 0
	for t, raw := range skim.Tags(text) {
		count.textNodes += min(t.Start-end, 1)
		end = t.End
		isFormatting := formattingTags[t.Name]
		// A link also ends the one before it.
		endsOne := isFormatting && (t.Closes || t.Name == atom.A)
		if endsOne && len(open[t.Name]) > 0 {
			last := len(open[t.Name]) - 1
			openCost -= open[t.Name][last]
			open[t.Name] = open[t.Name][:last]
		}
		if t.Closes && t.Name != atom.P && t.Name != atom.Br { // these two make an element even without a start tag
			continue
		}
		attributes := skim.CountAttributes(raw)
		count.addElement(t.Name.String(), attributes)
		count.copies += openCost
		if isFormatting {
			cost := elementCost + attributeCost*attributes
			open[t.Name] = append(open[t.Name], cost)
			openCost += cost
		}
	}
	return count
}

// flatten ends at once each element that is past the limits of nesting, so that its
// content follows it instead. No text, link or control is lost.
func flatten(text []byte) []byte {
	unclosed := unclosedTags(text)
	flat := make([]byte, 0, len(text))
	wasEnded := map[string][]bool{} // for each open element that has an end tag
	var copied, formatting, others, depth int
	for t, raw := range skim.Tags(text) {
		name := skim.NameOf(raw)
		endsNow := false
		switch {
		case selfEndingTags[t.Name], !t.Opens && !t.Closes:
		case t.Closes && len(wasEnded[name]) > 0:
			last := len(wasEnded[name]) - 1
			if wasEnded[name][last] {
				flat = append(flat, text[copied:t.Start]...)
				copied = t.End
			}
			wasEnded[name] = wasEnded[name][:last]
			depth--
		case t.Closes:
		case !unclosed[t.Start]:
			depth++
			endsNow = depth > maxNesting
			wasEnded[name] = append(wasEnded[name], endsNow)
		case formattingTags[t.Name]:
			formatting += 1 + skim.CountAttributes(raw)
			endsNow = formatting > maxOpenFormatting
		default:
			others++
			endsNow = others > maxUnclosed
		}
		if endsNow {
			flat = fmt.Appendf(flat, "%s</%s>", text[copied:t.End], name)
			copied = t.End
		}
	}
	return append(flat, text[copied:]...)
}

// unclosedTags returns the offsets of the start tags that no end tag matches.
func unclosedTags(text []byte) map[int]bool {
	open := map[string][]int{}
	for t, raw := range skim.Tags(text) {
		name := skim.NameOf(raw)
		switch {
		case selfEndingTags[t.Name], !t.Opens && !t.Closes:
		case !t.Closes:
			open[name] = append(open[name], t.Start)
		case len(open[name]) > 0:
			open[name] = open[name][:len(open[name])-1]
		}
	}
	unclosed := map[int]bool{}
	for _, starts := range open {
		for _, start := range starts {
			unclosed[start] = true
		}
	}
	return unclosed
}
