package splice

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/inject/skim"
	"webmcpd/proxy/inject/stencil"
)

// Edits are what was found and changed in a whole HTML page, whose headers pin no inline content.
// They splice, without reading it, a page that differs from that one only in its holes.
type Edits struct {
	Head          Head
	NeedsWatching bool
	addresses     *addrmap.Replacer
	list          []edit
}

// edit is placed after a hole, since those may change in length. Hole -1 is the page's start.
type edit struct {
	hole, offset, length int
	with                 string
}

// bootMark stands for the boot script, whose nonce may change.
const bootMark = "<boot>"

// Record returns nil for a page whose splicing may depend on what is in its holes.
func Record(page []byte, holes []stencil.Hole, declaresCharset bool, addresses *addrmap.Replacer) *Edits {
	e := &Edits{Head: Inspect(page, true, declaresCharset), NeedsWatching: NeedsWatching(page), addresses: addresses}
	movesCharset := func(hole stencil.Hole) bool { return hole.Elastic && hole.Start < charsetWindow && !declaresCharset }
	if len(e.Head.Policies) > 0 || !e.HoldFor(page, holes) || slices.ContainsFunc(holes, movesCharset) {
		return nil
	}
	last, base := -1, 0
	options := Options{Head: e.Head, Boot: bootMark, Addresses: addresses, record: func(start, end int, with string) {
		for ; last+1 < len(holes) && holes[last+1].End <= start; last++ {
			base = holes[last+1].End
		}
		e.list = append(e.list, edit{last, start - base, end - start, with})
	}}
	_ = Copy(io.Discard, bytes.NewBuffer(page), options) // neither end can fail
	return e
}

// noticed are the names and values of attributes that splicing goes by when nothing is pinned.
var noticed = strings.Fields("type value hidden radio checkbox amp charset http-equiv content-type content-security-policy")

// HoldFor reports whether the words in a page's holes are none that splicing would take notice of.
func (e *Edits) HoldFor(page []byte, holes []stencil.Hole) bool {
	for _, hole := range holes {
		word := page[hole.Start:hole.End]
		if !skim.KeepsTags(page, hole.Start, hole.End) || watchedIn(word) != (watched{}) || e.addresses.Mentions(around(page, hole)) {
			return false
		}
		for part := range bytes.SplitSeq(word, []byte("/")) { // which may stand between two attributes
			if slices.ContainsFunc(noticed, func(name string) bool { return len(name) == len(part) && strings.EqualFold(name, string(part)) }) {
				return false
			}
		}
	}
	return true
}

// around returns a hole with as much of its neighbours as could be part of the same address.
func around(page []byte, hole stencil.Hole) []byte {
	// reach is more than a host's name with all that may stand before or after it.
	const reach = 320
	start, end := hole.Start, hole.End
	for start > max(0, hole.Start-reach) && !endsAddress(page[start-1]) {
		start--
	}
	for end < min(len(page), hole.End+reach) && !endsAddress(page[end]) {
		end++
	}
	return page[start:end]
}

func endsAddress(c byte) bool { return c <= ' ' || strings.IndexByte(`"'<>=?,`, c) >= 0 }

// Apply appends to dst what Copy would write for a page that the edits hold for. It returns
// where the holes are in that, with one more for the changing part of the boot script, if it has one.
func (e *Edits) Apply(dst, page []byte, holes []stencil.Hole, boot string, inBoot stencil.Hole) ([]byte, []stencil.Hole) {
	moved, done, waiting := make([]stencil.Hole, 0, len(holes)+1), 0, holes
	copyTo := func(end int) {
		for ; len(waiting) > 0 && waiting[0].End <= end; waiting = waiting[1:] {
			moved = append(moved, waiting[0].Moved(len(dst)-done))
		}
		dst = append(dst, page[done:end]...)
	}
	for _, change := range e.list {
		start := change.offset
		if change.hole >= 0 {
			start += holes[change.hole].End
		}
		if copyTo(start); change.with == bootMark {
			if change.with = boot; inBoot.End > 0 {
				moved = append(moved, inBoot.Moved(len(dst)))
			}
		}
		dst, done = append(dst, change.with...), start+change.length
	}
	copyTo(len(page))
	return dst, moved
}
