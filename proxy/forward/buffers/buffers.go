// Package buffers reuses the memory that holds bodies.
package buffers

import (
	"math/bits"
	"slices"
	"sync"
)

// Buffers are pooled by size, in powers of two. In one pool, all would grow to fit the largest page.
const smallest, largest = 14, 20

var pools [largest + 1]sync.Pool

// Grow makes room for more bytes. It may give the buffer up for reuse, so nothing else may point into it.
func Grow(buffer []byte, room int) []byte {
	if cap(buffer)-len(buffer) >= room {
		return buffer
	}
	defer Release(buffer)
	class := max(bits.Len(uint(len(buffer)+room-1)), smallest)
	if class > largest {
		return slices.Grow(buffer, room)
	}
	larger, ok := pools[class].Get().(*[]byte)
	if !ok {
		larger = new(make([]byte, 0, 1<<class))
	}
	return append(*larger, buffer...)
}

// Release gives a buffer up for reuse.
func Release(buffer []byte) {
	class := bits.Len(uint(cap(buffer))) - 1
	if class >= smallest && class <= largest {
		pools[class].Put(new(buffer[:0]))
	}
}
