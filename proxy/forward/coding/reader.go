package coding

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is the most that the zstd content coding may ask a decoder to remember (RFC 9659).
const maxZstdWindow = 8 << 20

// A Reader decodes one body. It reads nothing before its own first Read.
type Reader struct {
	coding  Coding
	src     io.Reader
	decoded io.Reader
	// outer undoes the codings that were applied after this one.
	outer *Reader
	// srcEnded is set once src has come to a clean end.
	srcEnded bool

	buffered *bufio.Reader
	gzip     gzip.Reader
	brotli   *brotli.Reader
	zstd     *zstd.Decoder
}

var readers = sync.Pool{New: func() any { return &Reader{buffered: bufio.NewReaderSize(nil, 16<<10)} }}

// NewReader returns a Reader that undoes a coding from Parse. Call Release after its last Read has returned.
func NewReader(coding Coding, src io.Reader) *Reader {
	r := readers.Get().(*Reader)
	first, later, isLayered := strings.Cut(string(coding), ",")
	r.coding, r.src = Coding(first), src
	if isLayered {
		r.outer = NewReader(Coding(later), src)
		r.src = r.outer
	}
	return r
}

// Decode is NewReader for the coding that a header names. It leaves a body as it is if it reports false.
func Decode(header http.Header, src io.Reader) (*Reader, bool) {
	name, known := Parse(header["Content-Encoding"])
	return NewReader(name, src), known && name != Identity
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if r.decoded == nil {
		decoded, err := r.start()
		if err != nil {
			return 0, err
		}
		r.decoded = decoded
	}
	n, err = r.decoded.Read(p)
	if err != nil && r.isSloppyEnd(err) {
		err = io.EOF
	}
	return n, err
}

// isSloppyEnd reports whether browsers would take a decoder's error for the end of the body.
// They leave it to HTTP to say that a body broke off, check no gzip trailer, and ignore what a careless script prints after it.
func (r *Reader) isSloppyEnd(err error) bool {
	endsEarly := r.srcEnded && errors.Is(err, io.ErrUnexpectedEOF)
	hasExcess := r.coding == Brotli && strings.Contains(err.Error(), "excessive input") // the error is not exported
	return endsEarly || hasExcess || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader)
}

// source reads a Reader's src.
type source Reader

func (s *source) Read(p []byte) (int, error) {
	n, err := s.src.Read(p)
	s.srcEnded = errors.Is(err, io.EOF)
	return n, err
}

func (r *Reader) start() (_ io.Reader, err error) {
	r.buffered.Reset((*source)(r))
	switch r.coding {
	case Gzip:
		return &r.gzip, r.gzip.Reset(r.buffered)
	case Brotli:
		if r.brotli == nil {
			r.brotli = brotli.NewReader(nil)
		}
		return r.brotli, r.brotli.Reset(r.buffered)
	case Zstd:
		if r.zstd == nil {
			r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return nil, err
			}
		}
		return r.zstd, r.zstd.Reset(r.buffered)
	case Deflate:
		// Old servers leave out the zlib wrapper, and browsers accept that.
		if header, _ := r.buffered.Peek(2); isZlibHeader(header) {
			return zlib.NewReader(r.buffered)
		}
		return flate.NewReader(r.buffered), nil
	}
	return r.src, nil
}

func isZlibHeader(start []byte) bool {
	const deflateMethod = 8
	return len(start) == 2 && start[0]&0x0f == deflateMethod && binary.BigEndian.Uint16(start)%31 == 0
}

// Release gives the Reader's memory back for reuse.
func (r *Reader) Release() {
	if r.outer != nil {
		r.outer.Release()
	}
	r.src, r.decoded = nil, nil
	r.outer, r.srcEnded = nil, false
	r.buffered.Reset(nil)
	readers.Put(r)
}
