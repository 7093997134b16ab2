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

// An Allowance limits how often each visitor may do one thing. It is safe for concurrent use.
type Allowance struct {
	rate     rate.Limit
	burst    int
	visitors *lru.Cache[netip.Prefix, *rate.Limiter]
}

// NewAllowance returns an allowance that remembers the visitors seen most recently.
func NewAllowance(perSecond rate.Limit, burst int) *Allowance {
	visitors, _ := lru.New[netip.Prefix, *rate.Limiter](maxVisitors) // fails only for a size below 1
	return &Allowance{perSecond, burst, visitors}
}

// Allow reports whether the visitor at an address may do it now, and counts it if so.
func (a *Allowance) Allow(address netip.Addr) bool {
	visitor := Visitor(address)
	limiter, known := a.visitors.Get(visitor)
	if !known {
		limiter = rate.NewLimiter(a.rate, a.burst)
		if other, raced, _ := a.visitors.PeekOrAdd(visitor, limiter); raced {
			limiter = other
		}
	}
	return limiter.Allow()
}

// Unlimited is a number of seats that never runs out.
const Unlimited = math.MaxInt

// Seats limit how many requests are under way at once. They are safe for concurrent use.
type Seats[K comparable] struct {
	perKey int

	mu    sync.Mutex
	free  int
	taken map[K]int
}

// NewSeats returns a total of seats, of which one key may hold perKey.
func NewSeats[K comparable](perKey, total int) *Seats[K] {
	return &Seats[K]{perKey: perKey, free: total, taken: map[K]int{}}
}

// Take gives a seat at once or not at all. leave must be called to give it back.
func (s *Seats[K]) Take(key K) (leave func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.free == 0 || s.taken[key] == s.perKey {
		return nil, false
	}
	s.free--
	s.taken[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.free++
		if s.taken[key]--; s.taken[key] == 0 {
			delete(s.taken, key)
		}
	}, true
}
