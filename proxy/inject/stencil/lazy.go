package stencil

import (
	"math/bits"
	"sync/atomic"
)

// Lazy is a value that costs more to build than it saves on one text. It is safe for concurrent use.
type Lazy[V any] struct {
	asked atomic.Uint64
	value atomic.Pointer[V]
}

// Get returns nil until it is asked a second time. If build then returns nil, it is called again ever more rarely.
func (l *Lazy[V]) Get(build func() *V) *V {
	if l.value.Load() == nil {
		if count := l.asked.Add(1); count > 1 && bits.OnesCount64(count) == 1 {
			l.value.CompareAndSwap(nil, build())
		}
	}
	return l.value.Load()
}
