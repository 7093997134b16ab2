package addrmap

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
)

const (
	// MaxBody is the longest request body that is read whole before it is sent.
	MaxBody = 16 << 20
	// longBodyStart is how much is read of one known to be longer: the fields before a large file.
	longBodyStart = 256 << 10
)

// ErrLateAddress ends a body that names the public origin after its length has been sent.
// Sent as it is, the site would store that address; broken off, the site discards it.
var ErrLateAddress = errors.New("a long request body holds the public address past its start")

// RequestBody maps the public origin back in a request's form fields, JSON or XML. It reads the body,
// or the start of a long one, in advance, because old servers need a Content-Length.
func (m *Mapping) RequestBody(r *http.Request) error {
	change := m.bodyMapper(r)
	if change == nil {
		return nil
	}
	limit := int64(MaxBody)
	if r.ContentLength > MaxBody {
		limit = longBodyStart
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, limit))
	if err != nil {
		return err
	}
	whole := int64(len(start)) < limit || r.ContentLength == limit
	if whole && !m.Back.Contains(start) {
		r.Body = io.NopCloser(bytes.NewReader(start))
		return nil
	}
	mapped, done := change(make([]byte, 0, len(start)), start, 0, whole)
	var body io.Reader = bytes.NewReader(mapped)
	if !whole {
		rest := newMapper(r.Body, change, start, done)
		rest.keepsLength = r.ContentLength >= 0
		body = io.MultiReader(body, rest)
	}
	if r.Body = io.NopCloser(body); r.ContentLength >= 0 {
		r.ContentLength += int64(len(mapped) - done)
	}
	return nil
}

// bodyMapper returns nil for a body that is a file, or whose exact bytes matter.
func (m *Mapping) bodyMapper(r *http.Request) appender {
	if r.Body == nil {
		return nil
	}
	for _, name := range []string{"Content-Encoding", "Content-Disposition", "Content-Range", "Content-Md5", "Content-Digest", "Digest"} {
		if r.Header[name] != nil {
			return nil
		}
	}
	contentType := r.Header.Get("Content-Type")
	switch mediaType := MediaType(contentType); {
	case mediaType == "application/x-www-form-urlencoded", IsJSON(mediaType), IsXML(mediaType) && r.Method == http.MethodPost:
		return m.Back.Append
	case mediaType == "text/plain" && r.Method == http.MethodPost && r.ContentLength > 0:
		// Scripts that name no type send their JSON as this.
		var replacer *Replacer
		started := false
		return func(dst, text []byte, from int, final bool) ([]byte, int) {
			if !started && LooksLikeJSON(text) {
				replacer = m.Back
			}
			started = true
			return replacer.Append(dst, text, from, final)
		}
	case mediaType == "multipart/form-data":
		if _, parameters, _ := mime.ParseMediaType(contentType); parameters["boundary"] != "" {
			return (&parts{back: m.Back, delimiter: []byte("\n--" + parameters["boundary"])}).append
		}
	}
	return nil
}

// maxPartHeaders is the longest that a part's headers are waited for. After that it counts as a file.
const maxPartHeaders = 16 << 10

var (
	partHeadersEnd = regexp.MustCompile(`\n\r?\n`)
	notPlainField  = regexp.MustCompile(`(?i);\s*filename\*?\s*=|\ncontent-length:`)
)

// parts maps a multipart body's raw bytes, since mime/multipart would respell every part's headers.
type parts struct {
	back      *Replacer
	delimiter []byte
	// inContent is set past a part's headers. Then content is nil for a file.
	inContent bool
	content   *Replacer
}

func (p *parts) append(dst, text []byte, from int, final bool) ([]byte, int) {
	for {
		end := len(text)
		length := bytes.Index(text[from:], p.delimiter)
		if length >= 0 {
			end = from + length + len(p.delimiter)
		} else if !final {
			end = max(from, end-len(p.delimiter))
		}
		ends := final || length >= 0
		if !p.inContent {
			part := text[from:min(end, from+maxPartHeaders)]
			headers := partHeadersEnd.FindIndex(part)
			if headers == nil && !ends && len(part) < maxPartHeaders {
				return dst, from
			}
			if p.inContent, p.content = true, nil; headers != nil && !notPlainField.Match(part[:headers[1]]) {
				dst, from, p.content = append(dst, part[:headers[1]]...), from+headers[1], p.back
			}
		}
		if dst, from = p.content.Append(dst, text[:end], from, ends); length < 0 {
			return dst, from
		}
		p.inContent = false
	}
}

// MediaType returns a Content-Type's type in lower case. It is as lenient as
// browsers are: of several types the last counts, and parameters may be malformed.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType[strings.LastIndexByte(mediaType, ',')+1:]))
}

// IsJSON reports whether a media type is JSON.
func IsJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json") || strings.HasSuffix(mediaType, "/x-json")
}

// IsXML reports whether a media type is plain XML or a feed. Other XML types are files, and may be signed.
func IsXML(mediaType string) bool {
	return mediaType == "text/xml" || mediaType == "application/xml" || mediaType == "application/rss+xml" || mediaType == "application/atom+xml"
}

var jsonStart = regexp.MustCompile(`^(?:\x{FEFF})?\s*(?:\{\s*"|\[\s*["{\[])`)

// LooksLikeJSON reports whether a body starts as a JSON object or list that can hold text.
func LooksLikeJSON(body []byte) bool {
	return len(body) > 0 && body[0] != '<' && jsonStart.Match(body[:min(len(body), 256)])
}
