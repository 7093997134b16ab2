package inject

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"webmcpd/proxy/forward"
)

// pageText lets the splicer, which needs ASCII-compatible bytes, work on UTF-16:
// the only charset of browsers' that is not. Every other is spliced as it is.
type pageText struct {
	// wide is nil but for UTF-16. It keeps a byte order mark, as U+FEFF.
	wide encoding.Encoding
}

func textOf(contentType string, start []byte) pageText {
	var name string
	switch _, label, _ := strings.Cut(strings.ToLower(contentType), "charset="); {
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		name = "utf-16le"
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		name = "utf-16be"
	case !bytes.HasPrefix(start, []byte("\xef\xbb\xbf")) && label != "":
		label, _, _ = strings.Cut(label, ";")
		if declared, err := htmlindex.Get(strings.Trim(label, `"'`)); err == nil {
			name, _ = htmlindex.Name(declared)
		}
	}
	switch name {
	case "utf-16le":
		return pageText{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case "utf-16be":
		return pageText{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	}
	return pageText{}
}

// readable returns the start of a body as the splicer will see it.
func (t pageText) readable(start []byte) []byte {
	if t.wide == nil {
		return start
	}
	decoded, _ := t.wide.NewDecoder().Bytes(start[:len(start)&^1]) // it replaces what it cannot decode
	return decoded
}

// contentType describes a body as the splicer will see it.
func (t pageText) contentType(declared string) string {
	if t.wide == nil {
		return declared
	}
	return "text/html; charset=utf-8"
}

// isBinary spots a file that a careless script sends with the default type.
func (t pageText) isBinary(start []byte) bool {
	start = start[:min(len(start), 512)]
	return t.wide == nil && (bytes.HasPrefix(start, []byte("%PDF-")) ||
		bytes.IndexByte(start, 0) >= 0 && !bytes.HasPrefix(bytes.TrimLeft(start, "\xef\xbb\xbf \t\r\n"), []byte("<")))
}

func (t pageText) wrap(change forward.Transform) forward.Transform {
	if t.wide == nil {
		return change
	}
	return func(dst io.Writer, src io.Reader) error {
		encoder := transform.NewWriter(dst, t.wide.NewEncoder())
		if err := change(encoder, transform.NewReader(src, t.wide.NewDecoder())); err != nil {
			return err
		}
		return encoder.Close()
	}
}
