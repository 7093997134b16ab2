package forward

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/forward/coding"
)

// A body is copied in pieces of these sizes. The cost of a long file is all in system calls.
const (
	smallCopy = 32 << 10
	largeCopy = 128 << 10
)

// Send writes the response to the visitor, through change or, if that is nil, with the body as it came.
// A changed body that ends before anything had to be flushed gets a Content-Length.
func (res *Response) Send(change Transform) error {
	if change == nil {
		return res.sendUntouched()
	}
	body := res.Peek()
	encoding := res.chooseEncoding()
	res.DescribeChanged()
	if encoding != coding.Identity {
		res.Header["Content-Encoding"] = []string{string(encoding)}
	}
	res.encoder = coding.NewWriter(encoding, writerFunc(res.write))
	defer res.encoder.Release()
	if err := change(res.encoder, body.Decoded(res.Flush)); err != nil {
		_ = res.Flush() // what did arrive is shown, as it would be without us
		return err
	}
	res.ending = true
	defer res.sendHeader() // for an empty body
	return res.encoder.Close()
}

// Flush passes on all that has been written so far.
func (res *Response) Flush() error {
	if res.encoder != nil {
		if err := res.encoder.Flush(); err != nil {
			return err
		}
	}
	res.sendHeader()
	return http.NewResponseController(res.client).Flush()
}

func (res *Response) chooseEncoding() coding.Coding {
	header := res.Request.Header
	// Compression that the site did not ask for must not let another site measure the page's secrets (BREACH).
	mayCompress := res.Compress && header.Get("Sec-Fetch-Site") != "cross-site"
	if res.peeked.coding == coding.Identity && !mayCompress {
		return coding.Identity
	}
	return coding.Best(header["Accept-Encoding"])
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (res *Response) write(p []byte) (int, error) {
	if res.ending && !res.headerSent {
		res.Header["Content-Length"] = []string{strconv.Itoa(len(p))}
	}
	res.sendHeader()
	return res.client.Write(p)
}

func (res *Response) sendHeader() {
	if res.headerSent {
		return
	}
	res.headerSent = true
	res.separateHosts()
	header := res.client.Header()
	// Otherwise net/http would guess a type, and with it a charset.
	header["Content-Type"] = nil
	maps.Copy(header, res.Header)
	res.client.WriteHeader(res.StatusCode)
}

func (res *Response) sendUntouched() error {
	var src io.Reader = res.Body
	if res.peeked != nil {
		src = res.peeked.untouched()
	}
	if len(res.Trailer) > 0 {
		res.Header["Trailer"] = slices.Sorted(maps.Keys(res.Trailer))
	}
	size := smallCopy
	if res.ContentLength >= 2*largeCopy {
		size = largeCopy
	}
	buffer := buffers.Grow(nil, size)[:size]
	defer buffers.Release(buffer)
	// A stream's first bytes may be long in coming, and its reader waits for the headers.
	for flush := res.ContentLength < 0; ; flush = true {
		if flush {
			if err := res.Flush(); err != nil {
				return err
			}
		}
		n, readErr := src.Read(buffer)
		res.sendHeader()
		if _, err := res.client.Write(buffer[:n]); n > 0 && err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			break
		}
		if readErr != nil {
			return readErr
		}
	}
	for name, values := range res.Trailer {
		res.client.Header()[http.TrailerPrefix+name] = values
	}
	return nil
}

// DescribeChanged takes out what the headers say about the site's bytes.
func (res *Response) DescribeChanged() {
	for _, name := range []string{"Content-Length", "Content-Encoding", "Accept-Ranges", "Content-Md5", "Digest", "Content-Digest", "Repr-Digest"} {
		delete(res.Header, name)
	}
	res.isChanged = true
	res.Request.stamp.mark(res.Header)
	res.Vary("Accept-Encoding")
}

// Vary tells caches that the response depends on a request header.
func (res *Response) Vary(name string) {
	vary := res.Header["Vary"]
	if !httpguts.HeaderValuesContainsToken(vary, name) && !httpguts.HeaderValuesContainsToken(vary, "*") {
		res.Header.Set("Vary", strings.Join(append(vary, name), ", "))
	}
}
