package proxy

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/inject/splice"
)

// kind is what a response's headers say that it is.
type kind int

const (
	opaque    kind = iota // never changed
	page                  // HTML, or unlabelled and so perhaps HTML
	code                  // a script or style sheet, which a hash may pin
	data                  // JSON or XML
	plainText             // changed only if it is JSON
)

const xhtml = "application/xhtml+xml"

func contentType(res *http.Response) string {
	if values := res.Header["Content-Type"]; len(values) > 0 {
		return values[len(values)-1] // as in browsers
	}
	return ""
}

func kindOf(res *http.Response) kind {
	switch mediaType := addrmap.MediaType(contentType(res)); {
	case mediaType == "text/html", mediaType == xhtml:
		return page
	case mediaType == "" && !strings.EqualFold(res.Header.Get("X-Content-Type-Options"), "nosniff"):
		return page
	case mediaType == "text/css", strings.HasSuffix(mediaType, "javascript"), strings.HasSuffix(mediaType, "ecmascript"):
		return code
	case addrmap.IsJSON(mediaType), addrmap.IsXML(mediaType), mediaType == "text/vnd.turbo-stream.html":
		return data
	case mediaType == "text/plain":
		return plainText
	}
	return opaque
}

// headerSkip says why a response must pass untouched whatever its body holds, or returns "".
func (x *exchange) headerSkip(res *http.Response) Skip {
	disposition, _, _ := strings.Cut(strings.ToLower(res.Header.Get("Content-Disposition")), ";")
	_, decodable := coding.Parse(res.Header["Content-Encoding"])
	switch disposition = strings.TrimSpace(disposition); {
	case x.excluded():
		return SkipExcluded
	case disposition != "" && disposition != "inline" && !strings.Contains(disposition, "="):
		return SkipDownload
	case res.StatusCode == http.StatusPartialContent:
		return SkipPartial
	case !x.config.IgnoreNoTransform && httpguts.HeaderValuesContainsToken(res.Header["Cache-Control"], "no-transform"):
		return SkipNoTransform
	case !decodable:
		return SkipEncoding
	}
	return ""
}

// caller is who a request seems to come from, least like a person opening a page first.
type caller int

const (
	script caller = iota
	// possiblePage is a frame, a service worker passing a navigation on, or a client that does not say.
	possiblePage
	navigation
)

func callerOf(r *http.Request) caller {
	header := r.Header
	destination := header.Get("Sec-Fetch-Dest")
	switch {
	case destination == "document", destination == "frame":
		return navigation
	case destination == "iframe":
		return possiblePage
	case strings.EqualFold(header.Get("X-Requested-With"), "XMLHttpRequest"), header["Hx-Request"] != nil, header["X-Pjax"] != nil, header["Turbo-Frame"] != nil:
		return script
	case destination == "" && acceptsHTML(r):
		// Browsers send no Sec-Fetch headers over plain HTTP.
		return navigation
	case acceptsHTML(r), destination == "" && header["Accept"] == nil:
		return possiblePage
	}
	return script
}

func acceptsHTML(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html") || r.Header.Get("Sec-Fetch-Dest") == "document"
}

var fileExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .pdf .zip .mp3 .mp4 .webm .css .js .txt")

// wantsPage guesses, before there is a response, whether a request is for a document.
func wantsPage(r *http.Request) bool {
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	return reads && acceptsHTML(r) && callerOf(r) != script && !slices.Contains(fileExtensions, strings.ToLower(path.Ext(r.URL.Path)))
}

// isPage weighs a body's start against its request: the less it looks like a document, the surer the navigation must be.
func isPage(shape splice.Shape, from caller) bool {
	return shape == splice.Document || shape == splice.Headless && from >= possiblePage || shape == splice.Markup && from == navigation
}
