package proxy

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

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

// source is a response's body, which can be looked into and then sent either
// decoded or as it came. Reads run on another goroutine, so that a pause of the
// upstream's can be noticed.
type source struct {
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

// newSource takes over the body of a response whose coding is known. All that is decoded passes through watch.
func newSource(res *http.Response, watch func(io.Reader) io.Reader) *source {
	s := &source{
		body: res.Body, ahead: grow(nil, int(min(max(res.ContentLength, 0), gatherSize))+minRead),
		arrivals: make(chan arrival, 1), timer: time.NewTimer(decisionTime), deadline: time.Now().Add(decisionTime),
	}
	// A site that knows the length has made the whole body, and only the network holds the rest up.
	if s.reader, s.pause = s.body, flushPause; res.ContentLength >= 0 {
		s.pause = decisionPause
	}
	if s.coding, _ = coding.Parse(res.Header["Content-Encoding"]); s.coding != coding.Identity {
		s.decoder = coding.NewReader(s.coding, readerFunc(s.readEncoded))
		s.reader = s.decoder
	}
	s.reader = watch(s.reader)
	return s
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (s *source) readEncoded(p []byte) (int, error) {
	n, err := s.body.Read(p)
	if !s.changing.Load() {
		s.encoded = append(grow(s.encoded, n), p[:n]...)
	}
	return n, err
}

// receive adds to ahead, and reports whether it could before the timeout. A nil timeout waits for ever.
func (s *source) receive(timeout <-chan time.Time) bool {
	if !s.reading {
		s.reading = true
		s.ahead = grow(s.ahead, minRead)
		room := s.ahead[len(s.ahead):cap(s.ahead)]
		go func() {
			n, err := s.reader.Read(room)
			s.arrivals <- arrival{n, err}
		}()
	}
	select {
	case arrived := <-s.arrivals:
		s.paused, s.reading, s.ahead, s.err = false, false, s.ahead[:len(s.ahead)+arrived.n], arrived.err
		return true
	case <-timeout:
		return false
	}
}

func (s *source) after(wait time.Duration) <-chan time.Time {
	s.timer.Reset(wait)
	return s.timer.C
}

// readAhead reads until size bytes are ahead or the body ends. Unless patient, it
// reports false if it stopped because the upstream is slow.
func (s *source) readAhead(size int, patient bool) bool {
	for len(s.ahead) < size && s.err == nil {
		if patient {
			s.receive(nil)
		} else if time.Now().After(s.deadline) || !s.receive(s.after(decisionPause)) {
			return false
		}
	}
	return true
}

// gather reads what comes within one pause. Most pages are then changed in one go, and
// so hold the buffers for that only while they have a processor.
func (s *source) gather() {
	for timeout := s.after(s.pause); len(s.ahead) < gatherSize && s.err == nil && !s.paused; {
		s.paused = !s.receive(timeout)
	}
}

// whole reports whether the body has been read to a clean end.
func (s *source) whole() bool { return errors.Is(s.err, io.EOF) }

// gathered reports whether all of a body is ahead, and is small enough to be changed in one go.
func (s *source) gathered() bool { return s.whole() && len(s.ahead) <= gatherSize }

// untouched returns the body as it came, from its first byte, however far it is looked into before the first Read.
func (s *source) untouched() io.ReadCloser {
	sent := 0
	return io.NopCloser(readerFunc(func(p []byte) (int, error) {
		if s.reading && (s.decoder != nil || sent == len(s.ahead)) {
			s.receive(nil)
		}
		held := s.ahead
		if s.decoder != nil {
			held = s.encoded
		}
		if sent == len(held) {
			return s.body.Read(p)
		}
		n := copy(p, held[sent:])
		sent += n
		return n, nil
	}))
}

// decoded returns the decoded body from its first byte. The reader calls flush before any long wait.
func (s *source) decoded(flush func() error) io.Reader {
	s.changing.Store(true)
	sent, flushed := 0, time.Now()
	return readerFunc(func(p []byte) (int, error) {
		for sent == len(s.ahead) {
			if s.err != nil {
				return 0, s.err
			}
			if !s.reading {
				s.ahead, sent = grow(s.ahead[:0], len(copyBuffer{})), 0
			}
			if s.paused || time.Since(flushed) > flushTime || !s.receive(s.after(s.pause)) {
				if err := flush(); err != nil {
					return 0, err
				}
				s.receive(nil)
				flushed = time.Now()
			}
		}
		n := copy(p, s.ahead[sent:])
		sent += n
		return n, nil
	})
}

func (s *source) release() {
	_ = s.body.Close() // it ends a read that is under way
	if s.reading {
		s.receive(nil)
	}
	s.timer.Stop()
	if s.decoder != nil {
		s.decoder.Release()
	}
	releaseBuffer(s.ahead)
	releaseBuffer(s.encoded)
}
