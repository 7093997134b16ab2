package shapes

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"webmcpd/proxy/stencil"
)

// repeatBudget bounds the pages that are remembered whole.
const repeatBudget = 16 << 20

// repeat spares even the skimming of a page that comes again with only some words changed,
// each of which its shape either masks or leaves out.
type repeat struct {
	*entry
	// maskLengths has, for each hole, how much of the mask stands for it, or 0 if it is left out.
	maskLengths []int
	// query is the only one at which the manifest holds, if the shape has a form that is sent to the page's own address.
	query    string
	relative bool
}

// repeated returns nil unless the page is a repeat.
func (c *Cache) repeated(body []byte, encoding string, address *url.URL) []byte {
	page := stencil.Text{Name: encoding + " " + address.Scheme + "://" + address.Host + address.EscapedPath(), Bytes: body}
	r, holes := c.repeats.Match(page, func(holes []stencil.Hole) *repeat { return c.newRepeat(body, holes, encoding, address) })
	if r == nil || r.relative && address.RawQuery != r.query || !r.holdsFor(body, holes) {
		return nil
	}
	return r.manifest
}

// newRepeat returns nil unless the page's shape is remembered, and stays the same with other words in the holes.
func (c *Cache) newRepeat(body []byte, holes []stencil.Hole, encoding string, address *url.URL) *repeat {
	probe := bytes.Clone(body)
	for _, hole := range holes {
		if before := body[:hole.Start]; bytes.HasSuffix(before, []byte("<")) || bytes.HasSuffix(before, []byte("<!")) ||
			bytes.HasSuffix(before, []byte("<![")) || !isInert(body[hole.Start:hole.End]) {
			return nil
		}
		digit := byte('0')
		if body[hole.Start] == digit {
			digit = '1'
		}
		copy(probe[hole.Start:hole.End], bytes.Repeat([]byte{digit}, hole.End-hole.Start))
	}
	s := shapePool.Get().(*shape)
	defer s.release()
	known := c.remembered(s, body, encoding, address)
	if known == nil || c.remembered(s, probe, encoding, address) != known {
		return nil
	}
	r := &repeat{entry: known, maskLengths: make([]int, len(holes)), relative: s.relative}
	if r.relative {
		r.query = strings.Clone(address.RawQuery)
	}
	for i, hole := range holes {
		if slices.ContainsFunc(s.tokens, func(token []byte) bool { return &token[0] == &probe[hole.Start] }) {
			r.maskLengths[i] = len(maskFor(probe[hole.Start:hole.End]))
		}
	}
	return r
}

// holdsFor reports whether a page that fits the stencil has the remembered manifest.
func (r *repeat) holdsFor(body []byte, holes []stencil.Hole) bool {
	var tokens [][]byte
	for i, hole := range holes {
		word := body[hole.Start:hole.End]
		if !isInert(word) {
			return false
		}
		if r.maskLengths[i] > 0 {
			if !isToken(word) || len(maskFor(word)) != r.maskLengths[i] {
				return false
			}
			if r.suspects != "" {
				tokens = append(tokens, word)
			}
		}
	}
	return !echoes(r.suspects, tokens)
}

// isInert reports whether a word, outside a tag's name, can neither end a tag or comment nor make a control of an element.
func isInert(word []byte) bool {
	last := word[len(word)-1]
	return last != '/' && last != '-' && !bytes.Contains(word, []byte("role")) && !bytes.Contains(word, []byte("contenteditable")) && !namesControl(word)
}
