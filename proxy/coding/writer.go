package coding

import (
	"bufio"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

type compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// A Writer encodes one body, and passes it on in few, large writes.
type Writer struct {
	coding     Coding
	compressor compressor // nil for Identity
	buffered   *bufio.Writer
}

// Pages are compressed anew for each request, so every coding runs at its fastest useful level.
// The constructors fail only for an invalid level or option.
var writers = map[Coding]*sync.Pool{
	Identity: writerPool(Identity, func() compressor { return nil }),
	Zstd: writerPool(Zstd, func() compressor {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(128<<10), zstd.WithEncoderCRC(false))
		return w
	}),
	Brotli: writerPool(Brotli, func() compressor {
		return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 2, LGWin: 17})
	}),
	Gzip: writerPool(Gzip, func() compressor {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
		return w
	}),
	Deflate: writerPool(Deflate, func() compressor {
		w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
		return w
	}),
}

func writerPool(coding Coding, newCompressor func() compressor) *sync.Pool {
	return &sync.Pool{New: func() any {
		return &Writer{coding: coding, compressor: newCompressor(), buffered: bufio.NewWriterSize(nil, 32<<10)}
	}}
}

// NewWriter returns a Writer that applies a coding from Best. Call Release when done with it.
func NewWriter(coding Coding, dst io.Writer) *Writer {
	w := writers[coding].Get().(*Writer)
	w.buffered.Reset(dst)
	if w.compressor != nil {
		w.compressor.Reset(w.buffered)
	}
	return w
}

func (w *Writer) Write(p []byte) (int, error) {
	if w.compressor == nil {
		return w.buffered.Write(p)
	}
	return w.compressor.Write(p)
}

// Flush passes on all that was written, in a form that can be decoded without the rest.
func (w *Writer) Flush() error { return w.drain(compressor.Flush) }

// Close ends the body. A body that broke off must not be closed, or it would look whole.
func (w *Writer) Close() error { return w.drain(compressor.Close) }

func (w *Writer) drain(finish func(compressor) error) error {
	if w.compressor != nil {
		if err := finish(w.compressor); err != nil {
			return err
		}
	}
	return w.buffered.Flush()
}

// Release gives the Writer's memory back for reuse.
func (w *Writer) Release() {
	w.buffered.Reset(nil)
	writers[w.coding].Put(w)
}
