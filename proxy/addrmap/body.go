package addrmap

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
)

const (
	// MaxBody is the longest request body in which the public origin is mapped back throughout.
	MaxBody = 16 << 20
	// longBodyStart is how much is mapped of a longer one: the fields before a large file.
	longBodyStart = 256 << 10
)

// RequestBody maps the public origin back in a request's form fields, JSON or XML.
// It reads the part that it maps in advance, because old servers need a Content-Length.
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
	mapped := start
	if m.Back.Contains(start) {
		mapped = change(start, whole)
	}
	if r.ContentLength >= 0 {
		r.ContentLength += int64(len(mapped) - len(start))
	}
	if whole {
		r.Body = io.NopCloser(bytes.NewReader(mapped))
	} else {
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(mapped), r.Body))
	}
	return nil
}

// bodyMapper returns nil for a body that is a file, or whose exact bytes matter.
func (m *Mapping) bodyMapper(r *http.Request) func(body []byte, whole bool) []byte {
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
		return func(body []byte, whole bool) []byte { return m.appendText(nil, body, whole) }
	case mediaType == "text/plain" && r.Method == http.MethodPost && r.ContentLength > 0:
		// Scripts that name no type send their JSON as this.
		return func(body []byte, whole bool) []byte {
			if !LooksLikeJSON(body) {
				return body
			}
			return m.appendText(nil, body, whole)
		}
	case mediaType == "multipart/form-data":
		if _, parameters, _ := mime.ParseMediaType(contentType); parameters["boundary"] != "" {
			return func(body []byte, whole bool) []byte { return m.multipart(body, parameters["boundary"], whole) }
		}
	}
	return nil
}

func (m *Mapping) appendText(dst, text []byte, whole bool) []byte {
	dst, done := m.Back.Append(dst, text, 0, whole)
	return append(dst, text[done:]...)
}

var (
	partHeadersEnd = regexp.MustCompile(`\n\r?\n`)
	notPlainField  = regexp.MustCompile(`(?i);\s*filename\*?\s*=|\ncontent-length:`)
)

// multipart works on the raw bytes, since mime/multipart would respell every part's headers.
func (m *Mapping) multipart(body []byte, boundary string, whole bool) []byte {
	mapped := make([]byte, 0, len(body))
	for part := range bytes.SplitAfterSeq(body, []byte("\n--"+boundary)) {
		headers := partHeadersEnd.FindIndex(part)
		if headers == nil || notPlainField.Match(part[:headers[1]]) {
			mapped = append(mapped, part...)
			continue
		}
		mapped = m.appendText(append(mapped, part[:headers[1]]...), part[headers[1]:], whole)
	}
	return mapped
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
func LooksLikeJSON(body []byte) bool { return jsonStart.Match(body[:min(len(body), 256)]) }
