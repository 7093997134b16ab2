package proxy

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"webmcpd/proxy/forward/coding"
)

// A transformer copies a decoded body with our changes.
type transformer func(dst io.Writer, src io.Reader) error

// change sends the body through transform.
func (x *exchange) change(res *http.Response, isPage bool, transform transformer) {
	accepted := x.takeOver(res, isPage)
	if !x.source.gathered() {
		x.sendAsStream(res.Header, coding.Best(accepted), transform)
		return
	}
	changed := &buffer{bytes: grow(nil, len(x.source.ahead)+minRead)}
	x.flush = func() error { return nil }
	if err := transform(changed, bytes.NewBuffer(x.source.ahead)); err != nil {
		x.sendBody = func() error { return err }
		return
	}
	x.sendAtOnce(res.Header, accepted, changed.bytes)
}

// takeOver keeps httputil from sending the body, and returns the Accept-Encoding that holds for ours.
func (x *exchange) takeOver(res *http.Response, isPage bool) []string {
	x.describeChanged(res.Header)
	res.Body, res.ContentLength, res.Trailer = http.NoBody, 0, nil
	// Compression that the site did not ask for must not let another site measure the page's secrets (BREACH).
	if x.source.coding == coding.Identity && (!isPage || x.request.Header.Get("Sec-Fetch-Site") == "cross-site") {
		return nil
	}
	return x.request.Header["Accept-Encoding"]
}

// sendAtOnce takes over a pooled buffer that holds the whole body.
func (x *exchange) sendAtOnce(header http.Header, accepted []string, changed []byte) {
	body, encoding := x.encode(changed, accepted)
	setEncoding(header, encoding)
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	x.sendBody = func() error {
		defer releaseBuffer(body)
		_, err := x.writer.Write(body)
		return err
	}
}

// encode takes over a pooled buffer, and returns one.
func (x *exchange) encode(body []byte, accepted []string) ([]byte, coding.Coding) {
	if x.repeat != nil && coding.FavoursGzip(accepted) {
		if encoded := x.repeat.gzip(body); encoded != nil {
			releaseBuffer(body)
			return encoded, coding.Gzip
		}
	}
	encoding := coding.Best(accepted)
	if encoding == coding.Identity {
		return body, encoding
	}
	defer releaseBuffer(body)
	return coding.Append(grow(nil, len(body)/3), encoding, body), encoding
}

func (x *exchange) sendAsStream(header http.Header, encoding coding.Coding, transform transformer) {
	setEncoding(header, encoding)
	x.sendBody = func() error {
		out := coding.NewWriter(encoding, x.writer)
		defer out.Release()
		x.flush = func() error {
			if err := out.Flush(); err != nil {
				return err
			}
			return http.NewResponseController(x.writer).Flush()
		}
		if err := transform(out, x.source.decoded(x.flush)); err != nil {
			_ = x.flush() // what did arrive is shown, as it would be without us
			return err
		}
		return out.Close()
	}
}

func setEncoding(header http.Header, encoding coding.Coding) {
	if encoding != coding.Identity {
		header["Content-Encoding"] = []string{string(encoding)}
	}
}

// describeChanged takes out what a header says about the site's bytes.
func (x *exchange) describeChanged(header http.Header) {
	for _, name := range []string{"Content-Length", "Content-Encoding", "Accept-Ranges", "Content-Md5", "Digest", "Content-Digest", "Repr-Digest"} {
		delete(header, name)
	}
	x.stamp.mark(header)
	addVary(header, "Accept-Encoding")
}

func addVary(header http.Header, name string) {
	if vary := header["Vary"]; !httpguts.HeaderValuesContainsToken(vary, name) && !httpguts.HeaderValuesContainsToken(vary, "*") {
		header.Set("Vary", strings.Join(append(vary, name), ", "))
	}
}
