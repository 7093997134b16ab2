package forward

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/forward/coding"
)

const (
	// A decision waits this long for the upstream's next bytes, and this long in all, then goes on with what has come.
	decisionPause = 50 * time.Millisecond
	decisionTime  = 250 * time.Millisecond
	// Output is flushed when the upstream pauses this long, or has trickled for this long.
	flushPause = 3 * time.Millisecond
	flushTime  = 100 * time.Millisecond

	// minRead is the least room that a read is given.
	minRead = 4 << 10
	// gatherSize is how much of a page that keeps coming is read before work on it starts.
	gatherSize = 256 << 10
)

// Body is a response's body, which can be looked into and then sent either
// decoded or as it came. Reads run on another goroutine, so that a pause of the
// upstream's can be noticed.
type Body struct {
	body    io.ReadCloser
	coding  coding.Coding
	decoder *coding.Reader
	reader  io.Reader
	// ahead is what has been decoded, and err what ended it.
	ahead []byte
	err   error
	// encoded is what ahead was decoded from, until the body is known to be changed.
	encoded  []byte
	changing atomic.Bool

	// pause is the wait after which output is flushed, and paused is set if it has passed since the last arrival.
	pause  time.Duration
	paused bool

	reading  bool
	arrivals chan arrival
	timer    *time.Timer
	deadline time.Time
}

type arrival struct {
	n   int
	err error
}

// newBody takes over the body of a response whose coding is known.
func newBody(res *http.Response) *Body {
	expected := int(min(max(res.ContentLength, 0), gatherSize))
	b := &Body{
		body: res.Body, reader: res.Body, ahead: buffers.Grow(nil, expected+minRead), pause: flushPause,
		arrivals: make(chan arrival, 1), timer: time.NewTimer(decisionTime), deadline: time.Now().Add(decisionTime),
	}
	// A site that knows the length has made the whole body, and only the network holds the rest up.
	if res.ContentLength >= 0 {
		b.pause = decisionPause
	}
	b.coding, _ = coding.Parse(res.Header["Content-Encoding"])
	if b.coding != coding.Identity {
		b.decoder = coding.NewReader(b.coding, readerFunc(b.readEncoded))
		b.reader = b.decoder
	}
	return b
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (b *Body) readEncoded(p []byte) (int, error) {
	n, err := b.body.Read(p)
	if !b.changing.Load() {
		b.encoded = append(buffers.Grow(b.encoded, n), p[:n]...)
	}
	return n, err
}

// receive adds to ahead, and reports whether it could before the timeout. A nil timeout waits for ever.
func (b *Body) receive(timeout <-chan time.Time) bool {
	if !b.reading {
		b.reading = true
		b.ahead = buffers.Grow(b.ahead, minRead)
		room := b.ahead[len(b.ahead):cap(b.ahead)]
		go func() {
			n, err := b.reader.Read(room)
			b.arrivals <- arrival{n, err}
		}()
	}
	select {
	case arrived := <-b.arrivals:
		b.paused, b.reading = false, false
		b.ahead, b.err = b.ahead[:len(b.ahead)+arrived.n], arrived.err
		return true
	case <-timeout:
		return false
	}
}

func (b *Body) after(wait time.Duration) <-chan time.Time {
	b.timer.Reset(wait)
	return b.timer.C
}

// Bytes returns what has been read so far, decoded. It is valid until more is read.
func (b *Body) Bytes() []byte { return b.ahead }

// Await reads until there are size Bytes or the body ends, however long that takes.
func (b *Body) Await(size int) {
	for len(b.ahead) < size && b.err == nil {
		b.receive(nil)
	}
}

// ReadAhead is like Await, but stops and reports false if the upstream is slow.
func (b *Body) ReadAhead(size int) bool {
	for len(b.ahead) < size && b.err == nil {
		if time.Now().After(b.deadline) || !b.receive(b.after(decisionPause)) {
			return false
		}
	}
	return true
}

// Gather awaits the first bytes, and reads what comes within one pause. Most pages are then
// changed in one go, and so hold the buffers for that only while they have a processor.
func (b *Body) Gather() {
	b.Await(1)
	for timeout := b.after(b.pause); len(b.ahead) < gatherSize && b.err == nil && !b.paused; {
		b.paused = !b.receive(timeout)
	}
}

// Ended reports whether nothing more will come.
func (b *Body) Ended() bool { return b.err != nil }

// Whole reports whether the body has been read to a clean end.
func (b *Body) Whole() bool { return errors.Is(b.err, io.EOF) }

// untouched returns the body as it came, from its first byte, however far it is looked into before the first Read.
func (b *Body) untouched() io.Reader {
	sent := 0
	return readerFunc(func(p []byte) (int, error) {
		if b.reading && (b.decoder != nil || sent == len(b.ahead)) {
			b.receive(nil)
		}
		held := b.ahead
		if b.decoder != nil {
			held = b.encoded
		}
		if sent == len(held) {
			return b.body.Read(p)
		}
		n := copy(p, held[sent:])
		sent += n
		return n, nil
	})
}

// Decoded returns the decoded body from its first byte. The reader calls flush before any long wait.
func (b *Body) Decoded(flush func() error) io.Reader {
	if b.Whole() && !b.changing.Swap(true) {
		return bytes.NewBuffer(b.ahead) // which can be read in place
	}
	b.changing.Store(true)
	sent, flushed := 0, time.Now()
	return readerFunc(func(p []byte) (int, error) {
		for sent == len(b.ahead) {
			if b.err != nil {
				return 0, b.err
			}
			if !b.reading {
				b.ahead, sent = buffers.Grow(b.ahead[:0], smallCopy), 0
			}
			if b.paused || time.Since(flushed) > flushTime || !b.receive(b.after(b.pause)) {
				if err := flush(); err != nil {
					return 0, err
				}
				b.receive(nil)
				flushed = time.Now()
			}
		}
		n := copy(p, b.ahead[sent:])
		sent += n
		return n, nil
	})
}

func (b *Body) release() {
	_ = b.body.Close() // it ends a read that is under way
	if b.reading {
		b.receive(nil)
	}
	b.timer.Stop()
	if b.decoder != nil {
		b.decoder.Release()
	}
	buffers.Release(b.ahead)
	buffers.Release(b.encoded)
}
