package forward

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"webmcpd/proxy/forward/addrmap"
)

// The most that is read of a body before any is sent, to learn whether it can pass untouched.
// Code may be pinned by a hash, and then must.
const (
	maxHeldCode = 8 << 20
	maxHeldData = 1 << 20
	// alwaysHeld is read without asking for room.
	alwaysHeld = 128 << 10
	// longestWait is how long code that may be pinned waits for room.
	longestWait = 10 * time.Second
)

// heldRoom is the memory that all bodies share for being read ahead.
var heldRoom = semaphore.NewWeighted(48 << 20)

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
		if !addrmap.LooksLikeData(body.Bytes()) {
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
	body := res.Peek()
	res.readAhead(alwaysHeld)
	if !body.Ended() && len(body.Bytes()) >= alwaysHeld {
		res.readAheadInSharedRoom()
	}
	return !body.Ended() || body.Whole() && res.Request.Outward().Contains(body.Bytes())
}

func (res *Response) readAhead(size int) {
	// A browser uses no part of a script before its end, while data may be a feed that never ends.
	if res.Kind() == Code {
		res.Peek().Await(size)
	} else {
		res.Peek().ReadAhead(size)
	}
}

// readAheadInSharedRoom reads on if there is room. Otherwise the body is mapped as a stream.
func (res *Response) readAheadInSharedRoom() {
	isCode := res.Kind() == Code
	size := int64(maxHeldData)
	if isCode {
		size = maxHeldCode
	}
	if isCode && res.Request.site.hashes.Any() {
		waiting, cancel := context.WithTimeout(res.Request.Context(), longestWait)
		defer cancel()
		if heldRoom.Acquire(waiting, size) != nil {
			return
		}
	} else if !heldRoom.TryAcquire(size) {
		return
	}
	res.readAhead(int(size))
	used := min(size, int64(len(res.Peek().Bytes())))
	heldRoom.Release(size - used)
	res.roomHeld += used
}
