package splice

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/url"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/forward/csp"
	"webmcpd/synth/page/skim"
)

const (
	readSize = 32 << 10
	// maxLag is how much is kept for the scanner, in case a later address needs it to catch up.
	maxLag = 1 << 20
	// maxTag bounds the memory that one tag or comment can take.
	maxTag = 16 << 20
	// lookBehind is more than the address search reads before its place.
	lookBehind = 64
)

// Options say what Copy changes. The zero value changes nothing.
type Options struct {
	// Head is what Inspect found in the start of the same input.
	Head Head
	// XML is set for XHTML.
	XML bool
	// Boot is put before the page's own scripts, links and base element.
	Boot string
	// Addresses are replaced, but not in comments, pinned code, or the fields of a form for a third party.
	Addresses *addrmap.Replacer
	// OnHandover, if set, is told of a third party that such a form gives the site's address to.
	OnHandover func(*url.URL)
	// Pinned is the inline content that the response's headers pin.
	Pinned csp.Pinned
	// MetaPolicy returns the new content of a Content-Security-Policy meta element.
	MetaPolicy func(string) string
}

// stream passes bytes on without looking for tags for as long as they hold nothing to change.
// The scanner trails behind, and catches up only when an address has to be told apart from text.
type stream struct {
	Options
	dst io.Writer
	// window is the input from offset on, of which sent bytes have gone to dst. The scanner reads it too.
	window       []byte
	offset, sent int
	tags         skim.Scanner
	writeErr     error

	inHead  bool // the head may still hold a meta policy
	sawRoot bool
	// inText maps the text after the last tag. It is nil if that stays as it is.
	inText *addrmap.Replacer
	// thirdParty is where the open form is sent, unless that is the site.
	thirdParty *url.URL
}

// Copy copies an HTML body from src to dst with the changes that options ask for.
// Before each read it has written all that a browser could use. A bytes.Buffer is read in place.
func Copy(dst io.Writer, src io.Reader, options Options) error {
	if !options.Pinned.Scripts {
		src = options.Addresses.PrepareInlineFlight(src)
	}
	s := &stream{Options: options, dst: dst, tags: skim.Scanner{XML: options.XML}, inText: options.Addresses.InText()}
	s.inHead = !options.Head.Complete || len(options.Head.Policies) > 0
	if whole, ok := src.(*bytes.Buffer); ok {
		s.window = whole.Bytes()
		return s.finish(io.EOF)
	}
	defer func() { buffers.Release(s.window) }()
	for s.writeErr == nil {
		if len(s.window)-s.tags.At > maxTag {
			return s.Addresses.Copy(dst, io.MultiReader(bytes.NewReader(s.window[s.sent:]), src))
		}
		if err := s.fill(src); err != nil {
			return s.finish(err)
		}
		s.advance(false)
	}
	return s.writeErr
}

// fill drops what is both sent and scanned, and reads once.
func (s *stream) fill(src io.Reader) error {
	if done := min(s.tags.At, s.sent) - lookBehind; done >= readSize && done >= len(s.window)/2 {
		s.window = s.window[:copy(s.window, s.window[done:])]
		s.offset += done
		s.sent -= done
		s.tags.At -= done
	}
	s.window = buffers.Grow(s.window, readSize)
	n, err := src.Read(s.window[len(s.window):cap(s.window)])
	s.window = s.window[:len(s.window)+n]
	return err
}

// finish sends the rest, with any tag that the input broke off in.
func (s *stream) finish(readErr error) error {
	s.advance(true)
	if errors.Is(readErr, io.EOF) {
		readErr = nil
	}
	if readErr == nil && !s.XML && s.tags.Raw == 0 && s.tags.At == len(s.window) {
		s.placeBoot(s.sent)
	}
	s.send(len(s.window))
	return cmp.Or(s.writeErr, readErr)
}

// advance sends as much of the window as it can. Unless final, more may follow.
func (s *stream) advance(final bool) {
	switch {
	case s.offset+s.sent > 0:
	case bytes.HasPrefix(s.window, []byte(utf8BOM)):
		s.send(len(utf8BOM))
	case !final && bytes.HasPrefix([]byte(utf8BOM), s.window):
		return
	}
	s.tags.Document = s.window
	for s.writeErr == nil {
		if s.Boot == "" && !s.inHead {
			s.send(s.Addresses.Skip(s.window, s.sent, final))
			if s.sent == len(s.window) && (final || s.sent-s.tags.At < maxLag) {
				return
			}
		}
		var tag skim.Tag
		for target := s.sent; tag.End <= target; {
			isRaw := s.tags.Raw != 0
			if !s.tags.Next(&tag) {
				s.sendUnfinished(final)
				return
			}
			s.sendText(tag.Start, isRaw, true)
			s.passTag(tag)
		}
	}
}

// sendUnfinished sends what it can of the last text or comment, since the rest may be long in coming.
func (s *stream) sendUnfinished(final bool) {
	rest, isRaw := s.window[s.tags.At:], s.tags.Raw != 0
	s.sendText(s.tags.At, isRaw, final)
	isComment := bytes.HasPrefix(rest, []byte("<!")) || bytes.HasPrefix(rest, []byte("<?"))
	if isComment && !isRaw && s.sent >= s.tags.At { // half a tag is of no use to a browser
		s.send(len(s.window))
	}
}

func (s *stream) sendText(end int, isRaw, final bool) {
	if end <= s.sent {
		return
	}
	switch {
	case isRaw:
	case !isBlank(s.window[s.sent:end]):
		s.inHead = false
		s.placeBoot(s.sent)
	case s.Boot != "" && !final:
		return // words may follow, and the boot script goes before them all
	}
	s.sendMapped(s.inText, end, final)
}

// placeBoot sends the boot script if that has yet to be done, and it may stand at this place.
func (s *stream) placeBoot(at int) {
	isDue := s.Boot != "" && (s.sawRoot || !s.XML)
	if isDue && at == s.sent && s.offset+at >= s.Head.BootNotBefore() {
		s.replace(at, s.Boot)
		s.Boot = ""
	}
}

func (s *stream) send(end int) {
	if end > s.sent {
		s.write(s.window[s.sent:end])
		s.sent = end
	}
}

func (s *stream) sendMapped(addresses *addrmap.Replacer, end int, final bool) {
	for s.sent < end {
		match := addresses.Find(s.window[:end], s.sent, final)
		s.send(match.Start)
		if match.With == "" {
			return
		}
		s.replace(match.End, match.With)
	}
}

// replace sends other text in place of the input up to end.
func (s *stream) replace(end int, with string) {
	s.write([]byte(with))
	s.sent = end
}

func (s *stream) write(p []byte) {
	if s.writeErr == nil {
		_, s.writeErr = s.dst.Write(p)
	}
}
