package mcp

import (
	"net/http"
	"net/netip"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const (
	// maxMessage bounds a client's message and a page's report, and maxTools the definitions in a report.
	maxMessage = 2 << 20
	maxTools   = 64 << 10
	// uploadTime is how long a message may take to arrive.
	uploadTime  = time.Minute
	maxVisitors = 10_000
	// maxReads bounds the reads without a browser that are under way.
	maxReads = 8
	// maxStreams bounds the clients that listen to one pairing, on one replica.
	maxStreams = 16
)

// limits are per address, and allow for an office that shares one.
type limits struct {
	requests, pairings, reads *allowance
	reading                   chan struct{}

	mu      sync.Mutex
	streams map[string]int
}

func newLimits() *limits {
	return &limits{
		requests: newAllowance(200, 2000), pairings: newAllowance(rate.Every(time.Minute), 100), reads: newAllowance(10, 100),
		reading: make(chan struct{}, maxReads), streams: map[string]int{},
	}
}

// openStream admits one more listener to a pairing, or none. leave must be called when it goes.
func (l *limits) openStream(pairing string) (leave func(), ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams[pairing] == maxStreams {
		return nil, false
	}
	l.streams[pairing]++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.streams[pairing]--; l.streams[pairing] == 0 {
			delete(l.streams, pairing)
		}
	}, true
}

// An allowance limits how often each visitor may do one thing.
type allowance struct {
	rate     rate.Limit
	burst    int
	visitors *lru.Cache[netip.Prefix, *rate.Limiter]
}

func newAllowance(perSecond rate.Limit, burst int) *allowance {
	visitors, _ := lru.New[netip.Prefix, *rate.Limiter](maxVisitors) // fails only for a size below 1
	return &allowance{perSecond, burst, visitors}
}

func (a *allowance) allow(address netip.Addr) bool {
	visitor, _ := address.Prefix(min(address.BitLen(), 64)) // an IPv6 visitor has a whole network
	limiter, known := a.visitors.Get(visitor)
	if !known {
		limiter = rate.NewLimiter(a.rate, a.burst)
		a.visitors.Add(visitor, limiter)
	}
	return limiter.Allow()
}

func tooOften(w http.ResponseWriter, message string) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, message, http.StatusTooManyRequests)
}
