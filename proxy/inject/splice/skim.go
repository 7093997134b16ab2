package splice

import (
	"golang.org/x/net/html/atom"

	"webmcpd/proxy/inject/skim"
)

// skim moves the tokenizer past the tags that have been sent as they are. It reports
// whether it has also sent the next address, which needs no tokenizer in most places.
func (s *stream) skim() bool {
	if s.Boot != "" || s.inHead || !s.tokens.maySkip() {
		return false
	}
	var tag skim.Tag
	tags, sent := skim.From(s.window, s.tokenStart), false
	tags.Foreign = s.tokens.foreign
	for !sent && tags.Next(&tag) && tag.Start <= s.sent {
		if tag.Past > s.sent {
			if sent = s.sendPlain(tag); !sent {
				s.tokenStart = tag.Start
				break
			}
		}
		if tag.Name == atom.Form {
			s.passFormTag(tag.Opens, s.window[tag.Start:tag.End])
		}
		s.tokenStart, s.tokens.foreign = tag.Past, tags.Foreign
	}
	s.fed = s.tokenStart
	return sent
}

// sendPlain sends a start tag, script or style in which every address is mapped, and reports whether it was one.
func (s *stream) sendPlain(tag skim.Tag) bool {
	if !tag.Opens || tag.Name == atom.Input || s.Pinned.Attributes || s.Pinned.Scripts || s.Pinned.Styles {
		return false
	}
	textEnd := tag.End
	if tag.Past > tag.End {
		closer := "</" + tag.Name.String() + ">"
		textEnd = tag.Past - len(closer)
		if tag.Name != atom.Script && tag.Name != atom.Style || string(s.window[textEnd:tag.Past]) != closer {
			return false
		}
	}
	s.tokenStart = tag.Start
	if s.sendLinks(tag.End); textEnd > max(tag.End, s.sent) {
		s.sendMapped(s.Addresses, textEnd, true)
	}
	s.send(tag.Past)
	return true
}
