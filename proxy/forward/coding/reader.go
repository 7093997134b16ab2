package coding

import (
	"bufio"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is the most that the zstd content coding may ask a decoder to remember (RFC 9659).
const maxZstdWindow = 8 << 20

const gzipMagic = "\x1f\x8b"

// A Reader decodes one body. It reads nothing before its own first Read.
type Reader struct {
	coding  Coding
	src     io.Reader
	decoded io.Reader

	buffered *bufio.Reader
	gzip     gzip.Reader
	brotli   *brotli.Reader
	zstd     *zstd.Decoder
}

var readers = sync.Pool{New: func() any { return &Reader{buffered: bufio.NewReaderSize(nil, 16<<10)} }}

// NewReader returns a Reader that undoes a coding from Parse. Call Release after its last Read has returned.
func NewReader(coding Coding, src io.Reader) *Reader {
	r := readers.Get().(*Reader)
	r.coding, r.src = coding, src
	return r
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if r.decoded == nil {
		if r.decoded, err = r.start(); err != nil {
			r.decoded = nil
			return 0, err
		}
	}
	return r.decoded.Read(p)
}

func (r *Reader) start() (_ io.Reader, err error) {
	r.buffered.Reset(r.src)
	switch r.coding {
	case Gzip:
		return &gzipMembers{member: &r.gzip, src: r.buffered}, r.gzip.Reset(r.buffered)
	case Brotli:
		if r.brotli == nil {
			r.brotli = brotli.NewReader(nil)
		}
		return r.brotli, r.brotli.Reset(r.buffered)
	case Zstd:
		if r.zstd == nil {
			if r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)); err != nil {
				return nil, err
			}
		}
		return r.zstd, r.zstd.Reset(r.buffered)
	case Deflate:
		// Old servers leave out the zlib wrapper, and browsers accept that.
		if header, _ := r.buffered.Peek(2); len(header) == 2 && header[0]&0x0f == 8 && (int(header[0])<<8|int(header[1]))%31 == 0 {
			return zlib.NewReader(r.buffered)
		}
		return flate.NewReader(r.buffered), nil
	}
	return r.src, nil
}

// Release gives the Reader's memory back for reuse.
func (r *Reader) Release() {
	r.src, r.decoded = nil, nil
	r.buffered.Reset(nil)
	readers.Put(r)
}

// gzipMembers ends cleanly at whatever a careless script prints after the compressed data, as browsers do.
type gzipMembers struct {
	member *gzip.Reader
	src    *bufio.Reader
	ended  bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if g.ended {
		next, err := g.src.Peek(2)
		if err != nil {
			return 0, err
		}
		if string(next) != gzipMagic {
			return 0, io.EOF
		}
		if err := g.member.Reset(g.src); err != nil {
			return 0, err
		}
	}
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if g.ended = errors.Is(err, io.EOF); g.ended {
		err = nil
	}
	return n, err
}
