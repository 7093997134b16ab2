package api

import (
	"context"
	"net/http"
	"net/netip"
	"runtime"
	"time"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/api/memory"
)

// One tool call takes up to five requests, and an office of 200 shares one address.
const (
	requestsPerSecond = 500
	requestBurst      = 4000
	maxPerVisitor     = 256
	maxInFlight       = 1024
	maxCPUWait        = 10 * time.Second
)

// cpuSlots leaves half of the processors to page traffic, however many sites there are.
var cpuSlots = make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))

// limits bounds the rate and concurrency of calls.
type limits struct {
	requests *inbound.RateLimit
	inFlight *inbound.ConcurrencyLimit[netip.Prefix]
}

func newLimits() *limits {
	return &limits{inbound.NewRateLimit(requestsPerSecond, requestBurst), inbound.NewConcurrencyLimit[netip.Prefix](maxPerVisitor, maxInFlight)}
}

// enter admits a request at once or not at all. release must be called when it is over.
func (l *limits) enter(address netip.Addr) (release func(), ok bool) {
	release, ok = l.inFlight.Acquire(inbound.Visitor(address))
	if ok && !l.requests.Allow(address) {
		release()
		return nil, false
	}
	return release, ok
}

// acquireCPU waits for the right to use a processor.
func acquireCPU(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, maxCPUWait)
	defer cancel()
	select {
	case cpuSlots <- struct{}{}:
		return func() { <-cpuSlots }, nil
	case <-ctx.Done():
		return nil, memory.ErrBusy
	}
}

func peerAddr(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr()
}
