package addrmap

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"slices"
)

// ReadAhead is how much of a request's body is read before any is sent: all of most forms, and the fields before a file.
const ReadAhead = 128 << 10

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// exactBodyHeaders mark a body that is a file, or whose exact bytes matter.
var exactBodyHeaders = []string{
	"Content-Encoding", "Content-Disposition", "Content-Range",
	"Content-Md5", "Content-Digest", "Repr-Digest", "Digest", "X-Amz-Content-Sha256",
}

// RequestBody maps the public origin back in a request's form fields, JSON or XML.
// A body that states its length goes on stating one, because old servers take no other.
func (m *Mapping) RequestBody(r *http.Request) error {
	change := m.bodyMapper(r)
	if change == nil {
		return nil
	}
	if r.ContentLength < 0 {
		r.Body = io.NopCloser(newMapper(r.Body, change, nil, 0))
		return nil
	}
	start := make([]byte, min(r.ContentLength, ReadAhead))
	if _, err := io.ReadFull(r.Body, start); err != nil {
		return err
	}
	isWhole := r.ContentLength <= ReadAhead
	mapped, done := change(make([]byte, 0, len(start)), start, 0, isWhole)
	r.ContentLength += int64(len(mapped) - done)
	if isWhole {
		r.Body = io.NopCloser(bytes.NewReader(mapped))
		return nil
	}

	// An upload can be streamed if padding can make up for what later fields lose. Parsers ignore what follows its last part.
	mediaType := MediaType(r.Header.Get("Content-Type"))
	if mediaType != multipartType || m.mayGrow() {
		if held, err := spool(r, io.MultiReader(bytes.NewReader(mapped), newMapper(r.Body, change, start, done))); held {
			return err
		}
	}
	padding := byte('\n')
	if mediaType == formType {
		padding = '&'
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(mapped), newMapper(r.Body, keepLength(change, padding), start, done)))
	return nil
}

// keepLength makes a change whose output is as long as its input. It pads the end, and leaves unmapped what would not fit.
func keepLength(change appender, padding byte) appender {
	spare := 0
	return func(dst, text []byte, from int, final bool) ([]byte, int) {
		changed, done := change(dst, text, from, final)
		growth := len(changed) - len(dst) - (done - from)
		if growth > spare {
			changed = append(changed[:len(dst)], text[from:done]...)
		} else {
			spare -= growth
		}
		if final {
			changed = append(changed, bytes.Repeat([]byte{padding}, spare)...)
		}
		return changed, done
	}
}

// bodyMapper returns nil for a body that is not mapped.
func (m *Mapping) bodyMapper(r *http.Request) appender {
	isExact := slices.ContainsFunc(exactBodyHeaders, func(name string) bool { return r.Header[name] != nil })
	if r.Body == nil || isExact {
		return nil
	}
	contentType := r.Header.Get("Content-Type")
	isPost := r.Method == http.MethodPost
	switch mediaType := MediaType(contentType); {
	case mediaType == formType, IsJSON(mediaType), IsXML(mediaType) && isPost:
		return m.backInBody.Append
	case mediaType == "text/plain" && isPost && r.ContentLength > 0:
		return m.mapIfJSON()
	case mediaType == multipartType:
		_, parameters, _ := mime.ParseMediaType(contentType) // without a boundary nothing is mapped
		if boundary := parameters["boundary"]; boundary != "" {
			return (&parts{back: m.backInBody, delimiter: []byte("\n--" + boundary)}).append
		}
	}
	return nil
}

// mapIfJSON is for scripts that name no type, and so send their JSON as plain text.
func (m *Mapping) mapIfJSON() appender {
	var replacer *Replacer
	started := false
	return func(dst, text []byte, from int, final bool) ([]byte, int) {
		if !started && LooksLikeJSON(text) {
			replacer = m.backInBody
		}
		started = true
		return replacer.Append(dst, text, from, final)
	}
}
