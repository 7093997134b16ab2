package proxy

import (
	"bytes"
	"hash/maphash"
	"net/http"
	"strings"
	"sync/atomic"

	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/forward/upstream"
	"webmcpd/proxy/inject/shapes"
	"webmcpd/proxy/inject/splice"
	"webmcpd/proxy/inject/stencil"
)

// repeatBudget bounds the pages that one site remembers. What is made from them is a quarter as much again.
const repeatBudget = 8 << 20

// pageWork is what can be done once for a page that keeps coming with only some words changed.
type pageWork struct {
	edits stencil.Lazy[splice.Edits]
	// frame is the boot tag, with its nonce blanked, that manifest and gzip are for.
	frame    atomic.Pointer[string]
	manifest stencil.Lazy[shapes.Repeat]
	gzip     stencil.Lazy[packedPage]
}

type packedPage struct {
	*coding.Packed
	// tail is the manifest's element, which follows the page.
	tail []byte
}

// repeat is one sighting of such a page. Each step that it cannot stand in for is taken as for any other.
type repeat struct {
	*splice.Edits
	// work is nil if no more of it applies.
	work *pageWork
	// holes are places in the site's page and, once it is spliced, in the length bytes that came of that.
	holes  []stencil.Hole
	length int
}

var visitorSeed = maphash.MakeSeed()

// visitor stands for what the site knows the request's sender by.
func (x *exchange) visitor() uint64 {
	header, connection := x.request.Header, ""
	if upstream.IsSignedIn(x.request.Context()) {
		connection = x.request.RemoteAddr
	}
	return maphash.Comparable(visitorSeed, [...]string{strings.Join(header["Cookie"], ";"), strings.Join(header["Authorization"], ","), connection})
}

// recall returns nil unless the body, which has all come, is a repeat.
func (x *exchange) recall(contentType string, declaresCharset bool) *repeat {
	page := x.source.ahead
	work, holes := x.repeats.Match(stencil.Text{
		Name: x.public.String() + x.request.URL.EscapedPath() + " " + contentType, Bytes: page, Owner: x.visitor(),
	})
	if work == nil {
		return nil
	}
	edits := work.edits.Get(func() *splice.Edits { return splice.Record(page, holes, declaresCharset, x.outward()) })
	if edits == nil || !edits.HoldFor(page, holes) {
		return nil
	}
	return &repeat{Edits: edits, work: work, holes: holes}
}

func (x *exchange) changeRepeat(res *http.Response, boot splice.Boot, contentType string) {
	r := x.repeat
	tag, nonce := boot.Tag(), boot.NonceHole()
	frame := tag[:nonce.Start] + strings.Repeat("0", nonce.End-nonce.Start) + tag[nonce.End:]
	if r.work.frame.CompareAndSwap(nil, &frame); *r.work.frame.Load() != frame {
		r.work = nil
	}
	changed := &buffer{bytes: grow(nil, len(x.source.ahead)+minRead)}
	changed.bytes, r.holes = r.Apply(changed.bytes, x.source.ahead, r.holes, tag, nonce)
	r.length = len(changed.bytes)
	_ = x.appendManifest(changed, changed.bytes, contentType) // a buffer takes every write
	x.sendAtOnce(res.Header, x.takeOver(res, true), changed.bytes)
}

// repeatedManifest returns nil unless the spliced page is sure to have the manifest that it had before.
func (x *exchange) repeatedManifest(page []byte, contentType string) []byte {
	r := x.repeat
	if r == nil || r.work == nil {
		return nil
	}
	address := x.address()
	known := r.work.manifest.Get(func() *shapes.Repeat { return x.shapes.NewRepeat(page, r.holes, contentType, address) })
	if known == nil {
		return nil
	}
	return known.Manifest(page, r.holes, contentType, address)
}

// gzip returns the finished body in a pooled buffer, or nil if it must be compressed anew.
func (r *repeat) gzip(body []byte) []byte {
	if r.work == nil {
		return nil
	}
	known := r.work.gzip.Get(func() *packedPage {
		if packed := coding.Pack(body, r.holes); packed != nil {
			return &packedPage{packed, bytes.Clone(body[r.length:])}
		}
		return nil
	})
	if known == nil || !bytes.Equal(known.tail, body[r.length:]) {
		return nil
	}
	return known.Append(grow(nil, len(body)/3), body, r.holes)
}
