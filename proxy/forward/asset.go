package forward

import (
	"net/http"

	"webmcpd/proxy/forward/addrmap"
)

// The most that is read of a body before any is sent, to learn whether it can pass untouched.
// Code may be pinned by a hash, and then must.
const (
	maxHeldCode = 8 << 20
	maxHeldData = 1 << 20
)

// MapAsset returns what maps the site's address in a body that is not a page, or nil if it passes untouched.
func (res *Response) MapAsset() Transform {
	kind := res.Kind()
	if kind == Opaque || res.Request.Mapping == nil || res.Untouchable() != "" {
		return nil
	}
	if res.Request.Method == http.MethodHead {
		// Only the body could tell whether a GET would be changed.
		if kind != PlainText {
			res.Header.Del("Content-Length")
		}
		return nil
	}
	body := res.Peek()
	if kind == PlainText {
		body.Await(1)
		if !addrmap.LooksLikeJSON(body.Bytes()) {
			return nil
		}
	}
	if !res.NeedsMapping() {
		return nil
	}
	if kind == Code && body.Whole() && res.Request.site.hashes.Holds(body.Bytes()) {
		return nil
	}
	return res.Request.Outward().Copy
}

// NeedsMapping reads ahead, and reports whether the body holds the site's address or still might.
func (res *Response) NeedsMapping() bool {
	if res.Request.Mapping == nil {
		return false
	}
	// A browser uses no part of a script before its end, while data may be a feed that never ends.
	body := res.Peek()
	if res.Kind() == Code {
		body.Await(maxHeldCode)
	} else {
		body.ReadAhead(maxHeldData)
	}
	return !body.Ended() || body.Whole() && res.Request.Outward().Contains(body.Bytes())
}
