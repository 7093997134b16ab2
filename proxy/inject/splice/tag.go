package splice

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
)

// needsAttributes reports whether a tag's attributes decide if it, or the text in it, is mapped.
func (s *stream) needsAttributes(t token, end int) bool {
	return t.opens(atom.Input) && end > s.sent || t.opens(atom.Script) && s.Pinned.Scripts || t.opens(atom.Style) && s.Pinned.Styles
}

// isCode reports whether an element's raw text is mapped.
func (s *stream) isCode(element atom.Atom, attributes attributes) bool {
	switch element {
	case atom.Script, atom.Style:
		return !s.Pinned.Holds(element.String(), attributes.typ, attributes.nonce)
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript:
		return true
	}
	return false
}

// sendTag maps a start tag, but for the attributes that must keep their text.
func (s *stream) sendTag(t token, attributes attributes, end int) {
	typed := t.name == atom.Input && !holdsChoice(attributes.typ)
	if (typed || s.Pinned.Attributes) && s.Addresses.Find(s.window[:end], s.sent, true).With != "" {
		for name, value := range s.attributeValues(end) {
			if typed && name == "value" || s.Pinned.Attributes && (name == "style" || strings.HasPrefix(name, "on")) {
				s.sendLinks(value.start)
				s.send(value.end)
			}
		}
	}
	s.sendLinks(end)
}

// holdsChoice reports whether an input's value is one that nobody reads or edits,
// and that a script may follow. If it is submitted instead, it is mapped back.
func holdsChoice(inputType string) bool {
	inputType = strings.ToLower(inputType)
	return inputType == "hidden" || inputType == "radio" || inputType == "checkbox"
}

// longestURL bounds the look back for the start of an enclosing address.
const longestURL = 2048

// sendLinks maps part of a tag. An address in another address's query is for that one's server to read, and stays.
func (s *stream) sendLinks(end int) {
	for s.sent < end {
		match := s.Addresses.Find(s.window[:end], s.sent, true)
		if s.send(match.Start); match.With == "" {
			return
		}
		before := s.window[max(s.tokenStart, match.Start-longestURL):match.Start]
		if last := bytes.LastIndexAny(before, `?"'`+spaces); last >= 0 && before[last] == '?' && bytes.HasSuffix(before, []byte("=")) {
			s.send(match.End)
			continue
		}
		s.replace(match.End, match.With)
	}
}

var attributeEscaper = strings.NewReplacer(`&`, "&amp;", `"`, "&quot;", `<`, "&lt;")

// sendPolicy sends a meta element that holds a policy.
func (s *stream) sendPolicy(policy string, end int) {
	s.Pinned.Add(policy)
	if s.MetaPolicy != nil {
		for name, value := range s.attributeValues(end) {
			if name != "content" {
				continue
			}
			if changed := s.MetaPolicy(policy); changed != policy {
				s.send(value.start)
				s.replace(value.end, `"`+attributeEscaper.Replace(changed)+`"`)
			}
			break
		}
	}
	s.send(end)
}

type span struct{ start, end int }

var attributePattern = regexp.MustCompile(`([^\s/>="']+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)`)

// attributeValues says where the current tag's values lie, quotes included: the tokenizer does not.
func (s *stream) attributeValues(end int) iter.Seq2[string, span] {
	return func(yield func(string, span) bool) {
		tag := s.window[s.tokenStart:end]
		for _, at := range attributePattern.FindAllSubmatchIndex(tag, -1) {
			if !yield(strings.ToLower(string(tag[at[2]:at[3]])), span{s.tokenStart + at[4], s.tokenStart + at[5]}) {
				return
			}
		}
	}
}
