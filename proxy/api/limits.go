package api

import (
	"context"
	"net/http"
	"net/netip"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// One tool call takes up to five requests, and an office shares one address.
const (
	requestsPerSecond = 100
	requestBurst      = 400
	maxPerVisitor     = 16
	maxInFlight       = 64
	maxVisitors       = 10_000
	turnWait          = 10 * time.Second
)

// turns leaves half of the processors to page traffic, however many sites there are.
var turns = make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))

// limits bounds the rate and concurrency of calls.
type limits struct {
	mu       sync.Mutex
	visitors *simplelru.LRU[netip.Prefix, *allowance]
	inFlight int
}

type allowance struct {
	rate     *rate.Limiter
	inFlight int
}

func newLimits() *limits {
	visitors, _ := simplelru.NewLRU[netip.Prefix, *allowance](maxVisitors, nil) // fails only for a size below 1
	return &limits{visitors: visitors}
}

// enter admits a request at once or not at all. leave must be called when it is over.
func (l *limits) enter(visitor netip.Prefix) (leave func(), ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own, known := l.visitors.Get(visitor)
	if !known {
		own = &allowance{rate: rate.NewLimiter(requestsPerSecond, requestBurst)}
		l.visitors.Add(visitor, own)
	}
	if own.inFlight == maxPerVisitor || l.inFlight == maxInFlight || !own.rate.Allow() {
		return nil, false
	}
	own.inFlight++
	l.inFlight++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		own.inFlight--
		l.inFlight--
	}, true
}

// takeTurn waits for the right to use a processor.
func (*limits) takeTurn(ctx context.Context) (done func(), ok bool) {
	ctx, cancel := context.WithTimeout(ctx, turnWait)
	defer cancel()
	select {
	case turns <- struct{}{}:
		return func() { <-turns }, true
	case <-ctx.Done():
		return nil, false
	}
}

// visitorAt counts an IPv6 network as one visitor, since each has a whole one.
func visitorAt(address netip.Addr) netip.Prefix {
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64)) // an unknown address gives the zero prefix
	return prefix
}

func peerAddr(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr()
}
