package shapes

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"

	"golang.org/x/net/html/atom"

	"webmcpd/policy"
)

// A cut says how much of a page its shape keeps. None keeps scripts' text, comments or tokens.
type cut int

const (
	// formsOnly lets pages that differ in their content share a shape.
	formsOnly cut = iota
	// everyElement lets any selector match as it would on the page.
	everyElement
)

// readsMasked finds the parts of a selector that could see what a shape leaves out.
var (
	readsMasked   = regexp.MustCompile(`(?i)=|:(contains|matches|empty)`)
	readsUnmasked = regexp.MustCompile(`(?i)\[\s*(id|class|name|type|for|form)\s*[~|^$*]?=`)
)

func cutsFor(rules *policy.Policy) []cut {
	guards := slices.Concat(rules.Hide, rules.Secrets.Fields)
	for _, selector := range guards {
		if readsMasked.MatchString(readsUnmasked.ReplaceAllString(selector.String(), "")) {
			return nil
		}
	}
	if len(guards)+len(rules.Rules)+len(rules.Tools)+len(rules.Journeys) > 0 {
		return []cut{everyElement}
	}
	return []cut{formsOnly, everyElement}
}

// shape is a document cut out of a page, and the address at which it is read.
type shape struct {
	outline outline
	text    []byte
	address url.URL
	// relative is set if the page's own address may be a form's destination.
	relative bool
	// tokens are what was masked.
	tokens [][]byte
	// from and to bound the stretch of the page that has yet to be copied to text.
	from, to int
}

// maxPooledTags keeps the memory of a huge page from being held for reuse.
const maxPooledTags = 16 << 10

func (s *shape) release() {
	clear(s.tokens)
	if s.outline.page = nil; cap(s.outline.tags) <= maxPooledTags && cap(s.text) <= 1<<20 {
		shapePool.Put(s)
	}
}

func (s *shape) cut(cut cut, address *url.URL) {
	o := &s.outline
	s.text, s.tokens, s.from, s.to = s.text[:0], s.tokens[:0], 0, 0
	if cut == formsOnly {
		o.keepForms()
	} else if o.keepAll(); len(o.tags) > 0 {
		s.add(0, o.tags[0].Start)
	}
	s.relative = cut == everyElement
	for i := range o.tags {
		t := &o.tags[i]
		if t.keep == dropped {
			continue
		}
		s.relative = s.relative || t.Name == atom.Form && t.Opens && !hasRootedAction(o.page[t.Start:t.End])
		s.addTag(t)
		if t.keep == withText && i+1 < len(o.tags) {
			s.add(t.Past, o.tags[i+1].Start)
		} else if t.keep == withText {
			s.add(t.Past, len(o.page))
		}
	}
	s.flush()
	// Forms that name their destination in full are the same at every address but that one.
	s.address = url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/-"}
	if s.relative || bytes.Contains(s.text, []byte(address.EscapedPath())) {
		s.address.Path, s.address.RawPath = address.Path, address.RawPath
	}
	if s.relative {
		s.address.RawQuery = string(s.appendMasked(nil, []byte(address.RawQuery)))
	}
}

func hasRootedAction(form []byte) bool {
	_, action, _ := bytes.Cut(form, []byte(" action="))
	action = bytes.TrimLeft(action, `"'`)
	return bytes.HasPrefix(action, []byte("/")) || bytes.HasPrefix(action, []byte("http://")) || bytes.HasPrefix(action, []byte("https://"))
}

func (s *shape) addTag(t *tag) {
	raw := s.outline.page[t.Start:t.End]
	switch {
	case t.Opens && mayHoldToken(t.Name, raw):
		s.flush()
		s.text = s.appendMasked(s.text, raw)
	case t.Opens || t.Closes || !bytes.HasPrefix(raw, []byte("<!--")):
		s.add(t.Start, t.End)
	}
	if t.Name == atom.Script && t.Opens {
		s.flush()
		s.text = append(s.text, "</script>"...)
	} else {
		s.add(t.End, t.Past)
	}
}

// add takes in a stretch of the page. Those that adjoin are copied together.
func (s *shape) add(from, to int) {
	if from != s.to {
		s.flush()
		s.from = from
	}
	s.to = to
}

func (s *shape) flush() {
	s.text, s.from = append(s.text, s.outline.page[s.from:s.to]...), s.to
}
