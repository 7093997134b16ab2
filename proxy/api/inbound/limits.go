package inbound

import (
	"math"
	"net/netip"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const maxVisitors = 10_000

// Visitor returns the addresses that count as one visitor with this one: in IPv6, each has a whole network.
func Visitor(address netip.Addr) netip.Prefix {
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64)) // an unknown address gives the zero prefix
	return prefix
}

// A RateLimit limits how often each visitor may do one thing. It is safe for concurrent use.
type RateLimit struct {
	rate     rate.Limit
	burst    int
	visitors *lru.Cache[netip.Prefix, *rate.Limiter]
}

// NewRateLimit returns a limit that remembers the visitors seen most recently.
func NewRateLimit(perSecond rate.Limit, burst int) *RateLimit {
	visitors, _ := lru.New[netip.Prefix, *rate.Limiter](maxVisitors) // fails only for a size below 1
	return &RateLimit{perSecond, burst, visitors}
}

// Allow reports whether the visitor at an address may do it now, and counts it if so.
func (l *RateLimit) Allow(address netip.Addr) bool {
	visitor := Visitor(address)
	limiter, known := l.visitors.Get(visitor)
	if !known {
		limiter = rate.NewLimiter(l.rate, l.burst)
		if other, raced, _ := l.visitors.PeekOrAdd(visitor, limiter); raced {
			limiter = other
		}
	}
	return limiter.Allow()
}

// Unlimited is a total that never runs out.
const Unlimited = math.MaxInt

// A ConcurrencyLimit bounds how many requests are under way at once. It is safe for concurrent use.
type ConcurrencyLimit[K comparable] struct {
	perKey int

	mu    sync.Mutex
	free  int
	taken map[K]int
}

// NewConcurrencyLimit admits total requests, of which one key may have perKey.
func NewConcurrencyLimit[K comparable](perKey, total int) *ConcurrencyLimit[K] {
	return &ConcurrencyLimit[K]{perKey: perKey, free: total, taken: map[K]int{}}
}

// Acquire admits a request at once or not at all. release must be called when it is over.
func (l *ConcurrencyLimit[K]) Acquire(key K) (release func(), ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.free == 0 || l.taken[key] == l.perKey {
		return nil, false
	}
	l.free--
	l.taken[key]++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.free++
		l.taken[key]--
		if l.taken[key] == 0 {
			delete(l.taken, key)
		}
	}, true
}
