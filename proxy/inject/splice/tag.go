package splice

import (
	"bytes"
	"iter"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"webmcpd/proxy/forward/addrmap"
)

// needsAttributes reports whether a tag's attributes decide if it, or the text in it, is mapped.
func (s *stream) needsAttributes(t token, end int) bool {
	return t.opens(atom.Input) && end > s.sent || t.opens(atom.Script) && s.Pinned.Scripts || t.opens(atom.Style) && s.Pinned.Styles
}

// replacerFor returns what maps an element's raw text, or nil.
func (s *stream) replacerFor(element atom.Atom, attributes attributes) *addrmap.Replacer {
	switch element {
	case atom.Script, atom.Style:
		if s.Pinned.Holds(element.String(), attributes.typ, attributes.nonce) {
			return nil
		}
		return s.Addresses
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript:
		return s.Addresses
	case atom.Textarea:
		if s.thirdParty() != nil {
			return nil
		}
	}
	return s.Addresses.InText()
}

// sendTag maps a start tag, but for the attributes that must keep their text.
func (s *stream) sendTag(t token, attributes attributes, end int) {
	isInput := t.name == atom.Input
	mayKeepText := isInput || s.Pinned.Attributes
	if !mayKeepText || s.Addresses.Skip(s.window[:end], s.sent, true) == end {
		s.sendLinks(end)
		return
	}
	for name, value := range s.attributeValues(end) {
		isCode := name == "style" || strings.HasPrefix(name, "on")
		switch {
		case isInput && name == "value":
			s.sendLinks(value.start)
			s.sendValue(attributes.typ, value.end)
		case isCode && s.Pinned.Attributes:
			s.sendLinks(value.start)
			s.send(value.end)
		}
	}
	s.sendLinks(end)
}

// sendValue sends an input's value. What goes to a third party never comes back through us, and may be signed.
func (s *stream) sendValue(inputType string, end int) {
	recipient := s.thirdParty()
	switch {
	case recipient != nil:
		if s.OnHandover != nil && s.Addresses.Contains(s.window[s.sent:end]) {
			s.OnHandover(recipient)
			s.OnHandover = nil // once for a page
		}
		s.send(end)
	case holdsChoice(inputType):
		s.sendLinks(end)
	default:
		s.sendMapped(s.Addresses.InText(), end, true)
	}
}

// passFormTag notes a form's start or end. Few forms hold an address, so the tag is parsed only when asked about.
func (s *stream) passFormTag(opens bool, tag []byte) {
	s.formTag, s.recipient = s.formTag[:0], nil
	if opens && s.Addresses != nil && bytes.Contains(tag, []byte("//")) {
		s.formTag = append(s.formTag, tag...)
	}
}

// thirdParty returns where the open form is sent, or nil if that is the site.
func (s *stream) thirdParty() *url.URL {
	for _, attribute := range attributePattern.FindAllSubmatch(s.formTag, -1) {
		if !bytes.EqualFold(attribute[1], []byte("action")) {
			continue
		}
		action, err := url.Parse(html.UnescapeString(strings.Trim(string(attribute[2]), `"'`+spaces)))
		if err == nil && s.Addresses.IsThirdParty(action) {
			s.recipient = action
		}
		break
	}
	s.formTag = s.formTag[:0]
	return s.recipient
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
