package shapes

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"webmcpd/proxy/inject/skim"
	"webmcpd/proxy/inject/stencil"
)

// A Repeat spares even the skimming of a page that comes again at its path with only some words changed,
// each of which its shape either masks or leaves out.
type Repeat struct {
	*entry
	encoding string
	// maskLengths has, for each hole, how much of the mask stands for it, or 0 if it is left out.
	maskLengths []int
	// relative is set if a form may be sent to the page's own address. The manifest then holds only at query.
	relative bool
	query    string
}

// NewRepeat returns nil unless the page's shape is remembered, and stays the same with other words in the holes.
func (c *Cache) NewRepeat(body []byte, holes []stencil.Hole, contentType string, address *url.URL) *Repeat {
	_, encoding, _ := charset.DetermineEncoding(body, contentType)
	probe := bytes.Clone(body)
	for _, hole := range holes {
		if !isInert(body, hole) {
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
	r := &Repeat{entry: known, encoding: encoding, maskLengths: make([]int, len(holes)), relative: s.relative, query: strings.Clone(address.RawQuery)}
	for i, hole := range holes {
		if slices.ContainsFunc(s.tokens, func(token []byte) bool { return &token[0] == &probe[hole.Start] }) {
			r.maskLengths[i] = len(maskFor(probe[hole.Start:hole.End]))
		}
	}
	return r
}

// Manifest returns that of a page which differs from the first only in its holes, or nil if it must be skimmed after all.
func (r *Repeat) Manifest(body []byte, holes []stencil.Hole, contentType string, address *url.URL) []byte {
	if _, encoding, _ := charset.DetermineEncoding(body, contentType); encoding != r.encoding ||
		r.relative && address.RawQuery != r.query || !r.holdsFor(body, holes) {
		return nil
	}
	return r.manifest
}

func (r *Repeat) holdsFor(body []byte, holes []stencil.Hole) bool {
	var tokens [][]byte
	for i, hole := range holes {
		word := body[hole.Start:hole.End]
		if !isInert(body, hole) {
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

// isInert reports whether a word can neither move a tag nor make a control of an element.
func isInert(body []byte, hole stencil.Hole) bool {
	word := body[hole.Start:hole.End]
	return skim.KeepsTags(body, hole.Start, hole.End) &&
		!bytes.Contains(word, []byte("role")) && !bytes.Contains(word, []byte("contenteditable")) && !namesControl(word)
}
