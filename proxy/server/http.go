package server

import (
	"cmp"
	"context"
	"log"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/forward/upstream"
)

var (
	unknownHost = forward.Failure{Status: http.StatusForbidden, Title: "This host name is not served here",
		Advice: "A loopback listener answers only to loopback names. Start webmcpd with --public-url or --allow-host to add this one."}
	noTunnels = forward.Failure{Status: http.StatusMethodNotAllowed, Title: "This is not a forward proxy",
		Advice: "Open its address as you would the site's."}
)

type loopbackKey struct{}

type drainKey struct{}

// NewHTTP returns a server that bounds a client's silence but not a request's duration, so
// slow uploads and long streams complete. Under another server there is no Host
// check for a loopback listener, and NTLM is refused.
func NewHTTP(handler http.Handler, idle time.Duration, logger *slog.Logger) *http.Server {
	var clients sync.Map // by net.Conn
	draining, drain := context.WithCancel(context.Background())
	server := &http.Server{
		Handler:                      handler,
		ReadHeaderTimeout:            idle,
		IdleTimeout:                  idle,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     log.New(errorLog{logger}, "", 0),
		BaseContext: func(listener net.Listener) context.Context {
			address, ok := listener.Addr().(*net.TCPAddr)
			ctx := context.WithValue(context.Background(), drainKey{}, draining)
			return context.WithValue(ctx, loopbackKey{}, ok && address.IP.IsLoopback())
		},
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			client := new(upstream.ClientConn)
			clients.Store(conn, client)
			return upstream.WithClientConn(ctx, client)
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state != http.StateClosed && state != http.StateHijacked {
				return
			}
			if client, ok := clients.LoadAndDelete(conn); ok {
				client.(*upstream.ClientConn).Close()
			}
		},
	}
	server.RegisterOnShutdown(drain)
	return server
}

// OnDrain calls end when the server of a request begins to shut down. It is for a response that would never finish by itself.
func OnDrain(ctx context.Context, end func()) (stop func() bool) {
	draining, _ := ctx.Value(drainKey{}).(context.Context)
	return context.AfterFunc(cmp.Or(draining, context.Background()), end)
}

// errorLog takes net/http's complaints. Scanners fail handshakes all day, so those are for debugging only.
type errorLog struct{ logger *slog.Logger }

func (l errorLog) Write(line []byte) (int, error) {
	message, level := strings.TrimSpace(string(line)), slog.LevelWarn
	if strings.HasPrefix(message, "http: TLS handshake error") {
		level = slog.LevelDebug
	}
	l.logger.Log(context.Background(), level, message)
	return len(line), nil
}

// Refusal returns the answer to a request that must not be served, or nil. A loopback listener
// answers only to loopback names and to hosts, since any web page can point a name of its own at 127.0.0.1.
func Refusal(r *http.Request, hosts []string) *forward.Failure {
	if r.Method == http.MethodConnect {
		return &noTunnels
	}
	isLoopback, _ := r.Context().Value(loopbackKey{}).(bool)
	if !isLoopback || r.Host == "" {
		return nil
	}
	name := forward.HostName(r.Host)
	if inbound.IsLoopbackName(name) || slices.ContainsFunc(hosts, func(host string) bool { return name == forward.HostName(host) }) {
		return nil
	}
	return &unknownHost
}
