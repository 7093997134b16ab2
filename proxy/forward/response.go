package forward

import (
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/forward/csp"
)

// Response is the site's response on its way to the visitor.
type Response struct {
	*http.Response
	// Request is the visitor's.
	Request *Request
	// Compress lets a changed body be compressed although the site did not compress it.
	Compress bool

	client http.ResponseWriter
	// peeked is the body, if we had to look at it.
	peeked *Body
	// roomHeld is how much of heldRoom that takes up.
	roomHeld int64
	// encoder takes a changed body while it is being sent.
	encoder *coding.Writer
	// isChanged is set once the headers describe a body of ours.
	isChanged bool
	// headerSent is set once the status and headers are out, and ending while the last of a changed body is written.
	headerSent, ending bool
}

// Adopt takes a response to this request that was fetched in another way. It can be looked at, but not sent.
func (r *Request) Adopt(res *http.Response) *Response { return &Response{Response: res, Request: r} }

// Release gives back the memory that Peek took.
func (res *Response) Release() {
	if res.peeked != nil {
		res.peeked.release()
	}
	if res.roomHeld > 0 {
		heldRoom.Release(res.roomHeld)
	}
}

func (res *Response) mapHeaders() {
	// It offers other ways to reach the site's origin, not ours.
	delete(res.Header, "Alt-Svc")
	r := res.Request
	if res.StatusCode == http.StatusNotModified && r.revalidating {
		// The stored copy's policy admits the stored copy's script; a new one may not.
		res.Header.Del(csp.Header)
		res.Header.Del(csp.ReportOnlyHeader)
		res.DescribeChanged()
	}
	if r.Mapping == nil {
		return
	}
	location := res.Header.Get("Location")
	r.Mapping.ResponseHeaders(res.Header)
	csp.ChangeHeaders(res.Header, func(policy string) string { return csp.Map(policy, r.Mapping) })
	for _, policy := range res.Header[csp.Header] {
		r.site.hashes.Learn([]byte(policy))
	}
	if target, err := url.Parse(location); err == nil && r.Mapping.Out.IsThirdParty(target) && addrmap.HandsOverAddress(r.site.own, target) {
		r.WarnOfHandover(target)
	}
	mayLoop := location != "" && r.Method == http.MethodGet && res.Header["Set-Cookie"] == nil
	if mayLoop && res.Header.Get("Location") == r.Address().String() {
		r.NeedsPublicName = "It redirects to the address that was asked for. If it wants HTTPS instead, use an https:// upstream."
		r.Log(slog.LevelWarn, "the upstream redirects to the address that was asked for; "+
			"if it wants its public name use --preserve-host, and if it wants HTTPS use an https:// upstream")
	}
}

// Peek returns the body, to be looked into before it is sent. The response must not be Untouchable.
func (res *Response) Peek() *Body {
	if res.peeked != nil {
		return res.peeked
	}
	res.peeked = newBody(res.Response)
	if res.Request.Mapping != nil {
		res.peeked.reader = res.Request.site.hashes.Watch(res.peeked.reader)
	}
	return res.peeked
}

// ContentType is the last Content-Type header, which is the one that browsers use.
func (res *Response) ContentType() string {
	if values := res.Header["Content-Type"]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Kind is what a response's headers say that it is.
type Kind int

// The kinds.
const (
	Opaque    Kind = iota // never changed
	Page                  // HTML, or unlabelled and so perhaps HTML
	Code                  // a script or style sheet, which a hash may pin
	Data                  // JSON, XML or React's flight data
	PlainText             // changed only if it is data for a script
)

// XHTML is the media type of a page that is XML.
const XHTML = "application/xhtml+xml"

// Kind goes by the status and the headers.
func (res *Response) Kind() Kind {
	mediaType := addrmap.MediaType(res.ContentType())
	switch {
	case res.StatusCode == http.StatusNoContent, res.StatusCode == http.StatusResetContent, res.StatusCode == http.StatusNotModified:
		return Opaque
	case mediaType == "text/html", mediaType == XHTML:
		return Page
	case mediaType == "" && !strings.EqualFold(res.Header.Get("X-Content-Type-Options"), "nosniff"):
		return Page
	case mediaType == "text/css", strings.HasSuffix(mediaType, "javascript"), strings.HasSuffix(mediaType, "ecmascript"):
		return Code
	case addrmap.IsJSON(mediaType), addrmap.IsXML(mediaType), mediaType == "text/vnd.turbo-stream.html", mediaType == "text/x-component":
		return Data
	case mediaType == "text/plain":
		return PlainText
	}
	return Opaque
}

// A Reason says why a response must pass untouched, whatever its body holds.
type Reason string

// The reasons.
const (
	Excluded        Reason = "excluded"
	Download        Reason = "download"
	PartialContent  Reason = "partial-content"
	NoTransform     Reason = "no-transform"
	UnknownEncoding Reason = "unknown-encoding"
)

// Untouchable returns "" if the body may be changed.
func (res *Response) Untouchable() Reason {
	disposition, _, _ := strings.Cut(strings.ToLower(res.Header.Get("Content-Disposition")), ";")
	disposition = strings.TrimSpace(disposition)
	_, decodable := coding.Parse(res.Header["Content-Encoding"])
	switch {
	case res.Request.Excluded():
		return Excluded
	case disposition != "" && disposition != "inline" && !strings.Contains(disposition, "="):
		return Download
	case res.StatusCode == http.StatusPartialContent:
		return PartialContent
	case res.Request.site.options.RespectNoTransform && httpguts.HeaderValuesContainsToken(res.Header["Cache-Control"], "no-transform"):
		return NoTransform
	case !decodable:
		return UnknownEncoding
	}
	return ""
}

// A Transform copies a decoded body with our changes.
type Transform func(dst io.Writer, src io.Reader) error
