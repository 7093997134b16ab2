package page

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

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
	openCost := 0
	for t := range tagsOf(text) {
		count.textNodes += t.textsBefore
		isFormatting := formattingTags[t.atom]
		// A link also ends the one before it.
		endsOne := isFormatting && (t.isEnd || t.atom == atom.A)
		if endsOne && len(open[t.atom]) > 0 {
			last := len(open[t.atom]) - 1
			openCost -= open[t.atom][last]
			open[t.atom] = open[t.atom][:last]
		}
		if t.isEnd && t.atom != atom.P && t.atom != atom.Br { // these two make an element even without a start tag
			continue
		}
		count.addElement(t.atom.String(), t.attributes)
		count.copies += openCost
		if isFormatting {
			cost := elementCost + attributeCost*t.attributes
			open[t.atom] = append(open[t.atom], cost)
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
	for t := range tagsOf(text) {
		name := string(t.name)
		endsNow := false
		switch {
		case selfEndingTags[t.atom]:
		case t.isEnd && len(wasEnded[name]) > 0:
			last := len(wasEnded[name]) - 1
			if wasEnded[name][last] {
				flat = append(flat, text[copied:t.start]...)
				copied = t.end
			}
			wasEnded[name] = wasEnded[name][:last]
			depth--
		case t.isEnd:
		case !unclosed[t.start]:
			depth++
			endsNow = depth > maxNesting
			wasEnded[name] = append(wasEnded[name], endsNow)
		case formattingTags[t.atom]:
			formatting += 1 + t.attributes
			endsNow = formatting > maxOpenFormatting
		default:
			others++
			endsNow = others > maxUnclosed
		}
		if endsNow {
			flat = fmt.Appendf(flat, "%s</%s>", text[copied:t.end], name)
			copied = t.end
		}
	}
	return append(flat, text[copied:]...)
}

// unclosedTags returns the offsets of the start tags that no end tag matches.
func unclosedTags(text []byte) map[int]bool {
	open := map[string][]int{}
	for t := range tagsOf(text) {
		name := string(t.name)
		switch {
		case selfEndingTags[t.atom]:
		case !t.isEnd:
			open[name] = append(open[name], t.start)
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

// tag is a start or end tag at text[start:end]. Its name lasts until the next tag.
type tag struct {
	name       []byte
	atom       atom.Atom
	isEnd      bool
	attributes int
	start, end int
	// textsBefore counts the text and comments since the last tag.
	textsBefore int
}

func tagsOf(text []byte) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(text))
		var end, texts int
		for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
			start := end
			end += len(tokens.Raw())
			name, more := tokens.TagName()
			if name == nil {
				texts++
				continue
			}
			t := tag{name: name, atom: atom.Lookup(name), isEnd: kind == html.EndTagToken, start: start, end: end}
			t.textsBefore, texts = texts, 0
			for ; more; t.attributes++ {
				_, _, more = tokens.TagAttr()
			}
			if !yield(t) {
				return
			}
		}
		yield(tag{atom: atom.Html, isEnd: true, start: end, end: end, textsBefore: texts})
	}
}
