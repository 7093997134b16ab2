package mcp

import (
	"time"

	"golang.org/x/time/rate"

	"webmcpd/proxy/api/inbound"
)

const (
	// maxMessage bounds a client's message and a page's report, and maxTools the definitions in a report.
	maxMessage = 2 << 20
	maxTools   = 64 << 10
	// maxStreams bounds the clients that listen to one pairing, on one replica.
	maxStreams = 16
)

// limits allow for an office that shares one address.
type limits struct {
	requests, pairings, reads *inbound.RateLimit
	// reports are counted apart, so that new requests cannot crowd out the outcome of a write.
	reports *inbound.RateLimit
	// clients counts OAuth's registrations and requests for consent.
	clients *inbound.RateLimit
	// streams are counted by pairing.
	streams *inbound.ConcurrencyLimit[string]
}

func newLimits() *limits {
	return &limits{
		requests: inbound.NewRateLimit(200, 2000),
		reports:  inbound.NewRateLimit(200, 2000),
		pairings: inbound.NewRateLimit(rate.Every(time.Minute), 500),
		reads:    inbound.NewRateLimit(10, 100),
		clients:  inbound.NewRateLimit(1, 800),
		streams:  inbound.NewConcurrencyLimit[string](maxStreams, inbound.Unlimited),
	}
}
