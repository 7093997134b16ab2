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
	maxCallWait       = 10 * time.Second
	// maxWait bounds all of a request's waits together. It ends before the page script gives up on an answer, so that it tries again.
	maxWait = 50 * time.Second
)

// These are shared by all sites. Calls leave half of the processors to page traffic and to reports.
var (
	callCPU   = make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))
	reportCPU = make(chan struct{}, max(runtime.GOMAXPROCS(0)/4, 1))
)

// limits bounds the rate and concurrency of calls.
type limits struct {
	requests *inbound.RateLimit
	inFlight *inbound.ConcurrencyLimit[netip.Prefix]
	cpu      chan struct{}
	cpuWait  time.Duration
}

func newLimits(cpu chan struct{}, cpuWait time.Duration) *limits {
	return &limits{
		requests: inbound.NewRateLimit(requestsPerSecond, requestBurst),
		inFlight: inbound.NewConcurrencyLimit[netip.Prefix](maxPerVisitor, maxInFlight),
		cpu:      cpu, cpuWait: cpuWait,
	}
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
func (l *limits) acquireCPU(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, l.cpuWait)
	defer cancel()
	select {
	case l.cpu <- struct{}{}:
		return func() { <-l.cpu }, nil
	case <-ctx.Done():
		return nil, memory.GiveUp(ctx, "A call waited too long for a processor.")
	}
}

func peerAddr(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr()
}
