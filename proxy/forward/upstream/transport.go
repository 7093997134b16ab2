// Package upstream holds the connections to a site. It never sends a request
// twice, and never lets one visitor use a connection that another signed in on.
package upstream

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync/atomic"
	"time"
)

// ErrOutcomeUnknown marks a failure after the request was sent: the site may have acted on it.
var ErrOutcomeUnknown = errors.New("the request was sent but not answered")

var errClosed = errors.New("the site closed the connection")

// dialTimeout bounds connecting, with the TLS handshake.
const dialTimeout = 15 * time.Second

// Options configure a Transport. Zero durations mean no limit.
type Options struct {
	// Roots are the trusted authorities; nil means the system's.
	Roots *x509.CertPool
	// Timeout bounds the wait for response headers, once the request is sent.
	Timeout time.Duration
	// Idle is how long an unused connection is kept.
	Idle time.Duration
	// Spellings are header names to send in exactly this letter case, besides the well-known ones.
	Spellings []string
}

// WebSocketHeaders are spelt as in their specification, which some peers insist on.
var WebSocketHeaders = []string{
	"Sec-WebSocket-Key", "Sec-WebSocket-Version", "Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions", "Sec-WebSocket-Accept",
}

// Transport is an http.RoundTripper that speaks HTTP/1.1 and reads responses as leniently as a browser.
// It neither asks for compression nor undoes it.
type Transport struct {
	shared *http.Transport
	// spellings is keyed by Go's spelling.
	spellings map[string]string
}

// New returns a Transport.
func New(options Options) *Transport {
	plain := &net.Dialer{Timeout: dialTimeout}
	secure := &tls.Dialer{
		NetDialer: plain,
		Config:    &tls.Config{RootCAs: options.Roots, ClientSessionCache: tls.NewLRUClientSessionCache(0)},
	}
	t := &Transport{spellings: map[string]string{}, shared: &http.Transport{
		Proxy: refuseReplay,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return newLenientConn(plain.DialContext(ctx, network, address))
		},
		DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return newLenientConn(secure.DialContext(ctx, network, address))
		},
		DisableCompression:    true,
		MaxIdleConnsPerHost:   512,
		IdleConnTimeout:       options.Idle,
		ResponseHeaderTimeout: options.Timeout,
		ExpectContinueTimeout: 500 * time.Millisecond,
	}}
	for _, name := range slices.Concat(WebSocketHeaders, []string{"SOAPAction"}, options.Spellings) {
		if canonical := http.CanonicalHeaderKey(name); !slices.Contains(transportsOwn, canonical) {
			t.spellings[canonical] = name
		}
	}
	return t
}

// transportsOwn are the headers that net/http writes itself: another spelling would be sent as a second header.
var transportsOwn = []string{"Host", "Content-Length", "Transfer-Encoding", "Trailer", "User-Agent", "Connection", "Upgrade", "Expect"}

type sentKey struct{}

// RoundTrip sends a request once. It may respell the request's headers, and add to its trace, in place.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	transport, err := t.transportFor(r)
	if err != nil {
		return nil, err
	}
	sent, ctx := new(atomic.Bool), r.Context()
	// httputil makes a trace for each request. Adding another would compose the two by reflection.
	trace := httptrace.ContextClientTrace(ctx)
	if trace == nil {
		trace = new(httptrace.ClientTrace)
		ctx = httptrace.WithClientTrace(ctx, trace)
	}
	trace.GotConn = func(got httptrace.GotConnInfo) { got.Conn.(*lenientConn).awaited.Store(r) }
	trace.WroteHeaders = func() { sent.Store(true) }
	if !isStaticFile(r) {
		ctx = context.WithValue(ctx, sentKey{}, sent)
	}
	if ctx != r.Context() {
		r = r.WithContext(ctx)
	}
	for canonical, spelling := range t.spellings {
		if values, ok := r.Header[canonical]; ok {
			delete(r.Header, canonical)
			r.Header[spelling] = values
		}
	}
	res, err := transport.RoundTrip(r)
	if err != nil && sent.Load() {
		return nil, fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
	}
	return res, err
}

// refuseReplay stands in the Proxy hook because net/http calls that before
// each attempt. Left alone, it would repeat a GET that a closing connection had
// carried, and on old sites a GET may delete something.
func refuseReplay(r *http.Request) (*url.URL, error) {
	if sent, ok := r.Context().Value(sentKey{}).(*atomic.Bool); ok && sent.Load() {
		return nil, errClosed
	}
	return nil, nil
}

// isStaticFile reports whether a browser is loading part of a page from a plain path, which is safe to ask for again.
func isStaticFile(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Dest") {
	case "script", "style", "font", "image":
		return r.Method == http.MethodGet && r.URL.RawQuery == ""
	}
	return false
}

// CloseIdleConnections closes the shared connections that are not in use.
func (t *Transport) CloseIdleConnections() { t.shared.CloseIdleConnections() }
