package proxy

import (
	"math/bits"
	"slices"
	"sync"
)

// Buffers are pooled by size, in powers of two. In one pool, all would grow to fit the largest page.
const smallestBuffer, largestBuffer = 14, 20

var buffers [largestBuffer + 1]sync.Pool

// grow makes room for more bytes. It may give the buffer up for reuse, so nothing else may point into it.
func grow(buffer []byte, room int) []byte {
	if cap(buffer)-len(buffer) >= room {
		return buffer
	}
	class := max(bits.Len(uint(len(buffer)+room-1)), smallestBuffer)
	if class > largestBuffer {
		return slices.Grow(buffer, room)
	}
	larger, ok := buffers[class].Get().(*[]byte)
	if !ok {
		larger = new(make([]byte, 0, 1<<class))
	}
	defer releaseBuffer(buffer)
	return append(*larger, buffer...)
}

func releaseBuffer(buffer []byte) {
	if class := bits.Len(uint(cap(buffer))) - 1; class >= smallestBuffer && class <= largestBuffer {
		buffers[class].Put(new(buffer[:0]))
	}
}

// buffer is an io.Writer that grows through the pools.
type buffer struct {
	bytes []byte
	// Past a limit other than 0, all is dropped and overflowed is set.
	limit      int
	overflowed bool
}

func (b *buffer) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || b.limit > 0 && len(b.bytes)+len(p) > b.limit; b.overflowed {
		b.bytes = nil
	} else {
		b.bytes = append(grow(b.bytes, len(p)), p...)
	}
	return len(p), nil
}

const largeCopy = 128 << 10

// largeBuffers is the httputil.BufferPool for long files, whose cost is all in system calls.
type largeBuffers struct{}

func (largeBuffers) Get() []byte       { return grow(nil, largeCopy)[:largeCopy] }
func (largeBuffers) Put(buffer []byte) { releaseBuffer(buffer) }
