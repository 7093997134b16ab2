package forward

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// A stamp stands for everything of ours that shapes a changed response. That
// response's ETag holds the stamp and the site's own ETag, so a revalidation
// needs no state, and fails as soon as either changes. It is weak, since it is
// the same in every content coding.
type stamp string

func newStamp(inputs ...any) stamp {
	sum := sha256.Sum256(fmt.Appendln(nil, inputs...))
	return stamp(fmt.Sprintf("%x", sum[:4]))
}

// mark gives a changed response its ETag. A page with only a date gets one too: a date alone cannot
// tell our copy from one cached before the proxy was installed. That one holds the date, because
// a cache that is sent both validators compares only the ETags.
func (s stamp) mark(header http.Header) {
	prefix := `W/"wm` + string(s) + "."
	if own := header.Get("Etag"); own != "" {
		header.Set("Etag", prefix+base64.RawURLEncoding.EncodeToString([]byte(own))+`"`)
	} else if date := header.Get("Last-Modified"); date != "" {
		header.Set("Etag", prefix+"~"+string(newStamp(date))+`"`)
	}
}

// markedTag allows for the suffix that a compressing front proxy adds.
var markedTag = regexp.MustCompile(`"wm([0-9a-f]{8})\.([\w-]*?)(?:~[0-9a-f]{8})?(?:-(?:gzip|br|zstd))?"`)

// restore puts the site's own ETags back in a request, and reports whether the
// client holds a current copy of a changed response. If it wants a page, no other copy will do.
func (s stamp) restore(header http.Header, wantsPage bool) bool {
	if own, marked, _ := s.unmark(header["If-Match"]); marked && own != "" {
		header.Set("If-Match", own)
	}
	own, marked, current := s.unmark(header["If-None-Match"])
	if !marked && (!wantsPage || header.Get("If-None-Match") == "*") {
		return false
	}
	header.Del("If-None-Match")
	if !current {
		header.Del("If-Modified-Since")
	} else if own != "" {
		header.Set("If-None-Match", own)
	}
	return current
}

// unmark returns the site's ETags within ours, whether there were any of ours, and whether all have this stamp.
func (s stamp) unmark(values []string) (own string, marked, current bool) {
	if values == nil {
		return "", false, false
	}
	tags := markedTag.FindAllStringSubmatch(strings.Join(values, ","), -1)
	current = len(tags) > 0
	var originals []string
	for _, tag := range tags {
		original, err := base64.RawURLEncoding.DecodeString(tag[2])
		current = current && err == nil && stamp(tag[1]) == s
		if len(original) > 0 {
			originals = append(originals, string(original))
		}
	}
	return strings.Join(originals, ", "), len(tags) > 0, current
}

// resumeRange asks for the rest of a body whose start the client has.
var resumeRange = regexp.MustCompile(`^bytes=[1-9]\d*-$`)

// resumesChangedBody reports whether a response continues, with the site's bytes, a body that we may have changed.
// Only an ETag tells the two apart: ours never matches the site's, while their dates are the same.
func (r *Request) resumesChangedBody(raw *http.Response) bool {
	isPart := raw.StatusCode == http.StatusPartialContent && r.Method == http.MethodGet && r.ContentLength == 0
	condition := r.Header.Get("If-Range")
	if !isPart || strings.Contains(condition, `"`) {
		return false
	}
	res := r.Adopt(raw)
	kind := res.Kind()
	mayChange := kind == Page || kind != Opaque && r.Mapping != nil
	if !mayChange || res.Untouchable() != PartialContent {
		return false
	}
	// Download tools resume without any condition. So do scripts that follow a log.
	return condition != "" || kind == Data && resumeRange.MatchString(r.Header.Get("Range"))
}
