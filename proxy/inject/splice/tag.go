package splice

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/csp"
	"webmcpd/synth/page/skim"
)

// passTag sends what is left of a tag, and notes what it means for the markup that follows.
func (s *stream) passTag(tag skim.Tag) {
	raw := s.window[tag.Start:tag.End]
	if s.Boot != "" && followsBoot(tag, raw) {
		s.placeBoot(tag.Start)
	}
	switch {
	case tag.End <= s.sent:
	case s.inHead && isPolicy(tag, raw):
		s.sendPolicy(tag, raw)
	case tag.Opens:
		s.sendStartTag(tag, raw)
	}
	s.send(tag.End)
	s.inText = s.Addresses.InText()
	switch {
	case tag.StartsRaw:
		s.inText = s.replacerFor(tag.Name, raw)
	case tag.Name == atom.Form:
		s.thirdParty = s.thirdPartyOf(raw)
	case tag.Name == atom.Html:
		s.sawRoot = s.sawRoot || tag.Opens && !tag.IsEmpty
	}
	s.inHead = s.inHead && !startsBody(tag)
}

// followsBoot reports whether the boot script belongs before a tag. Titles and meta
// elements stay ahead of it: a script before X-UA-Compatible would change the document mode.
func followsBoot(tag skim.Tag, raw []byte) bool {
	switch tag.Name {
	case atom.Title, atom.Meta:
		return isPolicy(tag, raw)
	case atom.Html, atom.Head:
		return tag.Closes
	}
	return tag.Opens || tag.Closes
}

// replacerFor returns what maps an element's raw text, or nil.
func (s *stream) replacerFor(element atom.Atom, tag []byte) *addrmap.Replacer {
	switch element {
	case atom.Script, atom.Style:
		if s.Pinned != (csp.Pinned{}) && s.Pinned.Holds(element.String(), attribute(tag, "type"), attribute(tag, "nonce")) {
			return nil
		}
		return s.Addresses
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript:
		return s.Addresses
	case atom.Textarea:
		if s.thirdParty != nil {
			return nil
		}
	}
	return s.Addresses.InText()
}

// sendStartTag maps a tag, but for the attributes that must keep their text.
func (s *stream) sendStartTag(tag skim.Tag, raw []byte) {
	isInput := tag.Name == atom.Input
	for each := skim.Attributes(raw); (isInput || s.Pinned.Attributes) && each.Next(); {
		isCode := each.Is("style") || skim.HasPrefixFold(each.Name(), "on")
		switch {
		case isInput && each.Is("value"):
			s.sendLinks(tag, tag.Start+each.ValueStart)
			s.sendValue(tag, attribute(raw, "type"), tag.Start+each.ValueEnd)
		case isCode && s.Pinned.Attributes:
			s.sendLinks(tag, tag.Start+each.ValueStart)
			s.send(tag.Start + each.ValueEnd)
		}
	}
	s.sendLinks(tag, tag.End)
}

// sendValue sends an input's value. What goes to a third party never comes back through us, and may be signed.
func (s *stream) sendValue(tag skim.Tag, inputType string, end int) {
	switch {
	case s.thirdParty != nil:
		if s.OnHandover != nil && s.Addresses.Contains(s.window[min(s.sent, end):end]) {
			s.OnHandover(s.thirdParty)
			s.OnHandover = nil // once for a page
		}
		s.send(end)
	case holdsChoice(inputType):
		s.sendLinks(tag, end)
	default:
		s.sendMapped(s.Addresses.InText(), end, true)
	}
}

// thirdPartyOf returns where a form is sent, or nil if that is the site or the tag ends the form.
func (s *stream) thirdPartyOf(form []byte) *url.URL {
	action, err := url.Parse(strings.Trim(attribute(form, "action"), skim.Spaces))
	if err != nil || !s.Addresses.IsThirdParty(action) {
		return nil
	}
	return action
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
func (s *stream) sendLinks(tag skim.Tag, end int) {
	for s.sent < end {
		match := s.Addresses.Find(s.window[:end], s.sent, true)
		s.send(match.Start)
		if match.With == "" {
			return
		}
		before := s.window[max(tag.Start, match.Start-longestURL):match.Start]
		before = bytes.TrimRight(before, "htpws") // the start of its scheme may have been sent already
		if last := bytes.LastIndexAny(before, `?"'`+skim.Spaces); last >= 0 && before[last] == '?' && bytes.HasSuffix(before, []byte("=")) {
			s.send(match.End)
			continue
		}
		s.replace(match.End, match.With)
	}
}

var attributeEscaper = strings.NewReplacer(`&`, "&amp;", `"`, "&quot;", `<`, "&lt;")

// sendPolicy sends a meta element that holds a policy.
func (s *stream) sendPolicy(tag skim.Tag, raw []byte) {
	policy := attribute(raw, "content")
	s.Pinned.Add(policy)
	if s.MetaPolicy == nil || policy == "" {
		return
	}
	changed := s.MetaPolicy(policy)
	for each := skim.Attributes(raw); changed != policy && each.Next(); {
		if each.Is("content") {
			quote := bytes.IndexAny(raw[each.ValueEnd:][:1], `"'`) + 1 // its length
			s.send(tag.Start + each.ValueStart - quote)
			s.replace(tag.Start+each.ValueEnd+quote, `"`+attributeEscaper.Replace(changed)+`"`)
			return
		}
	}
}
