package coding

import (
	"bytes"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// batchSize is how much is gathered before any is compressed. Most pages are smaller, so they hold
// a compressor only for a moment: a few then serve all connections, and stay in the CPU's cache.
const batchSize = 256 << 10

type compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// crowd is how many bodies may hold a compressor, of about a megabyte, before further ones get statelessGzip.
var crowd = int64(12 + runtime.GOMAXPROCS(0))

var holders atomic.Int64

func isCrowded() bool { return holders.Load() >= crowd }

// statelessGzip is gzip that keeps nothing between batches, and so compresses a little less.
const statelessGzip Coding = "stateless gzip"

// Pages are compressed anew for each request, so every coding runs at its fastest useful level.
// The constructors fail only for an invalid level or option.
var compressors = map[Coding]*sync.Pool{
	Zstd: {New: func() any {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(128<<10), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true))
		return w
	}},
	Brotli: {New: func() any { return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 2, LGWin: 17}) }},
	Gzip: {New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
		return w
	}},
	statelessGzip: {New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.StatelessCompression)
		return w
	}},
	Deflate: {New: func() any {
		w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
		return w
	}},
}

// A Writer encodes one body, and passes it on in few, large writes.
type Writer struct {
	coding Coding
	dst    io.Writer
	// compressor is nil until the first batch, and after the last.
	compressor     compressor
	batch, encoded bytes.Buffer
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// NewWriter returns a Writer that applies a coding from Best. Call Release when done with it.
func NewWriter(coding Coding, dst io.Writer) *Writer {
	w := writers.Get().(*Writer)
	w.coding, w.dst = coding, dst
	return w
}

func (w *Writer) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		taken, _ := w.batch.Write(p[n:min(len(p), n+batchSize-w.batch.Len())])
		n += taken
		if w.batch.Len() == batchSize {
			err = w.Flush()
		}
	}
	return n, err
}

// Flush passes on all that was written, in a form that can be decoded without the rest.
func (w *Writer) Flush() error {
	if w.coding == Gzip && w.compressor == nil && isCrowded() {
		w.coding = statelessGzip
	}
	return w.send(compressor.Flush)
}

// Close ends the body. A body that broke off must not be closed, or it would look whole.
func (w *Writer) Close() error {
	return w.send(func(c compressor) error {
		defer w.releaseCompressor() // before the wait for the client
		return c.Close()
	})
}

func (w *Writer) send(finish func(compressor) error) error {
	ready := &w.batch
	if w.coding != Identity {
		if w.compressor == nil {
			w.compressor = compressors[w.coding].Get().(compressor)
			w.compressor.Reset(&w.encoded)
			w.countHolder(1)
		}
		if _, err := w.batch.WriteTo(w.compressor); err != nil {
			return err
		}
		if err := finish(w.compressor); err != nil {
			return err
		}
		ready = &w.encoded
	}
	_, err := ready.WriteTo(w.dst)
	return err
}

func (w *Writer) releaseCompressor() {
	if w.compressor != nil {
		compressors[w.coding].Put(w.compressor)
		w.compressor = nil
		w.countHolder(-1)
	}
}

func (w *Writer) countHolder(change int64) {
	if w.coding != statelessGzip {
		holders.Add(change)
	}
}

// Release gives the Writer's memory back for reuse.
func (w *Writer) Release() {
	w.releaseCompressor()
	w.batch.Reset()
	w.encoded.Reset()
	w.dst = nil
	writers.Put(w)
}
