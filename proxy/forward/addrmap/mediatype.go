package addrmap

import (
	"regexp"
	"strings"
)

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
	switch mediaType {
	case "text/xml", "application/xml", "application/rss+xml", "application/atom+xml":
		return true
	}
	return false
}

var jsonStart = regexp.MustCompile(`^(?:\x{FEFF})?\s*(?:\{\s*"|\[\s*["{\[])`)

// LooksLikeJSON reports whether a body starts as a JSON object or list that can hold text.
func LooksLikeJSON(body []byte) bool {
	return len(body) > 0 && body[0] != '<' && jsonStart.Match(body[:min(len(body), 256)])
}

// LooksLikeData reports whether a body starts as data for a script: JSON, React's flight rows or an UpdatePanel reply.
func LooksLikeData(body []byte) bool { return LooksLikeJSON(body) || recordFormatOf(body) != nil }
