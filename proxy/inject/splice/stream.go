package splice

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/csp"
	"webmcpd/proxy/inject/skim"
)

const (
	readSize = 32 << 10
	// maxLag is how much is kept for the tokenizer, in case a later address needs it to catch up.
	maxLag = 1 << 20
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

// stream passes bytes on without tokenizing them for as long as they hold
// nothing to change. The tokenizer trails behind, and skims to catch up only when
// an address has to be told apart from text.
type stream struct {
	Options
	dst    io.Writer
	src    io.Reader
	tokens *tokens
	// window is the input from offset on. The other positions are in the window.
	window     []byte
	offset     int
	tokenStart int // of the token that the tokenizer is reading
	fed        int // to the tokenizer
	sent       int // to dst
	readErr    error
	writeErr   error

	inHead  bool // the head may still hold a meta policy
	sawRoot bool
	// inRawText maps the current raw text. It is nil if that stays as it is.
	inRawText *addrmap.Replacer
	// formTag is the start tag of the form that is open, and recipient the third party that it is sent to, once known.
	formTag   []byte
	recipient *url.URL
}

var windows = sync.Pool{New: func() any { return new([]byte) }}

// Copy copies an HTML body from src to dst with the changes that options ask for.
// Before each read it has written all that a browser could use. A bytes.Buffer is read in place.
func Copy(dst io.Writer, src io.Reader, options Options) error {
	if !options.Pinned.Scripts {
		src = options.Addresses.PrepareInlineFlight(src)
	}
	s := &stream{Options: options, dst: dst, src: src}
	if whole, ok := src.(*bytes.Buffer); ok {
		s.window, s.readErr = whole.Next(whole.Len()), io.EOF
	} else {
		window := windows.Get().(*[]byte)
		s.window = (*window)[:0]
		defer func() {
			if *window = s.window; cap(s.window) <= maxLag {
				windows.Put(window)
			}
		}()
	}
	s.tokens = newTokens(s, options.XML)
	defer s.tokens.release()
	s.inHead = !options.Head.Complete || len(options.Head.Policies) > 0
	s.skipBOM()
	s.run()
	if s.writeErr != nil || errors.Is(s.readErr, io.EOF) {
		return s.writeErr
	}
	return s.readErr
}

func (s *stream) skipBOM() {
	for len(s.window) < len(utf8BOM) && bytes.HasPrefix([]byte(utf8BOM), s.window) && s.readErr == nil {
		s.fill()
	}
	if bytes.HasPrefix(s.window, []byte(utf8BOM)) {
		s.send(len(utf8BOM))
		s.tokenStart, s.fed = s.sent, s.sent
	}
}

func (s *stream) run() {
	for s.writeErr == nil {
		if s.Boot == "" && !s.inHead {
			s.send(s.Addresses.Skip(s.window, s.sent, s.readErr != nil))
			if s.sent == len(s.window) && s.readErr != nil {
				return
			}
			if s.sent == len(s.window) && s.sent-s.tokenStart < maxLag {
				s.fill()
				continue
			}
		}
		for target := s.offset + s.sent; s.offset+s.tokenStart <= target; {
			if !s.skim() && !s.step() {
				s.finish()
				return
			}
		}
	}
}

// step handles one token, and reports whether there was one.
func (s *stream) step() bool {
	t := s.tokens.next()
	if t.kind == html.ErrorToken {
		return false
	}
	end := s.tokenStart + len(t.raw)
	var attributes attributes
	if t.opens(atom.Meta) && (s.inHead || s.Boot != "") || s.needsAttributes(t, end) {
		attributes = s.tokens.attributes()
	}
	if s.Boot != "" && s.followsBoot(t, attributes) {
		s.placeBoot()
	}
	switch {
	case s.inHead && t.opens(atom.Meta) && attributes.isPolicy():
		s.sendPolicy(attributes.content, end)
	case end <= s.sent:
	case t.isStartTag():
		s.sendTag(t, attributes, end)
	case t.kind == html.TextToken && t.name != 0:
		s.sendMapped(s.inRawText, end, true)
	case t.kind == html.TextToken && !bytes.HasPrefix(t.raw, []byte("<![CDATA[")):
		s.sendMapped(s.Addresses.InText(), end, true)
	default:
		s.send(end)
	}
	if s.tokens.rawText != 0 {
		s.inRawText = s.replacerFor(t.name, attributes)
	}
	if t.name == atom.Form {
		s.passFormTag(t.isStartTag(), s.window[s.tokenStart:end])
	}
	s.sawRoot = s.sawRoot || t.kind == html.StartTagToken && t.name == atom.Html
	s.inHead = s.inHead && !t.endsHead()
	s.tokenStart = end
	return true
}

// finish sends what the tokenizer would not take: a tag that the input broke off in, or all after a token too long.
func (s *stream) finish() {
	if errors.Is(s.tokens.Err(), html.ErrBufferExceeded) && s.readErr == nil {
		s.writeErr = s.Addresses.Copy(s.dst, io.MultiReader(bytes.NewReader(s.window[s.sent:]), s.src))
		return
	}
	if s.Boot != "" && s.tokenStart == len(s.window) && !s.XML && errors.Is(s.readErr, io.EOF) && EndsInMarkup(s.window) {
		s.placeBoot()
	}
	s.send(len(s.window))
}

// followsBoot reports whether the boot script belongs before a token. Titles and
// meta elements stay ahead of it: a script before X-UA-Compatible would change the document mode.
func (s *stream) followsBoot(t token, attributes attributes) bool {
	switch {
	case t.kind == html.TextToken:
		return t.isContent() && s.mayPlaceBoot()
	case t.opens(atom.Meta):
		return attributes.isPolicy() && s.mayPlaceBoot()
	case t.kind == html.CommentToken, t.kind == html.DoctypeToken, t.name == atom.Title, t.name == atom.Meta, t.opens(atom.Html), t.opens(atom.Head):
		return false
	}
	return s.mayPlaceBoot()
}

func (s *stream) mayPlaceBoot() bool {
	return s.sent == s.tokenStart && s.offset+s.tokenStart >= s.Head.BootNotBefore() && (s.sawRoot || !s.XML)
}

func (s *stream) placeBoot() {
	s.replace(s.sent, s.Boot)
	s.Boot = ""
}

// Read feeds the tokenizer.
func (s *stream) Read(p []byte) (int, error) {
	for s.fed == len(s.window) {
		if s.readErr != nil {
			return 0, s.readErr
		}
		if s.sendUnfinished(); s.writeErr != nil {
			return 0, s.writeErr
		}
		s.fill()
	}
	n := skim.CopyTag(p, s.window[s.fed:])
	s.fed += n
	return n, nil
}

// sendUnfinished sends what it can of the token being read, since the rest may be long in coming.
func (s *stream) sendUnfinished() {
	text := s.window[s.tokenStart:]
	switch {
	case s.tokens.rawText != 0:
		s.sendMapped(s.inRawText, len(s.window), false)
	case bytes.HasPrefix(text, []byte("<!")), bytes.HasPrefix(text, []byte("<?")):
		s.send(len(s.window))
	case bytes.HasPrefix(text, []byte("<")):
		// Half a tag is of no use to a browser.
	case s.Boot == "":
		s.sendMapped(s.Addresses.InText(), len(s.window), false)
	case !isBlank(bytes.TrimSuffix(text, []byte("<"))) && s.mayPlaceBoot():
		s.placeBoot()
		s.sendMapped(s.Addresses.InText(), len(s.window), false)
	}
}

// fill drops what is both sent and tokenized, and reads once.
func (s *stream) fill() {
	if done := min(s.tokenStart, s.sent); done >= readSize && done >= len(s.window)/2 {
		s.window = s.window[:copy(s.window, s.window[done:])]
		s.offset += done
		s.tokenStart, s.fed, s.sent = s.tokenStart-done, s.fed-done, s.sent-done
	}
	s.window = slices.Grow(s.window, readSize)
	var n int
	n, s.readErr = s.src.Read(s.window[len(s.window):cap(s.window)])
	s.window = s.window[:len(s.window)+n]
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
	if s.writeErr == nil && len(p) > 0 {
		_, s.writeErr = s.dst.Write(p)
	}
}
