package proxy

import (
	"context"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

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

// Server returns a server for the proxy. It bounds silence but not duration, so
// slow uploads and long streams complete. Under another server there is no Host
// check for a loopback listener, and NTLM is refused.
func (p *Proxy) Server() *http.Server { return newServer(p, &p.config) }

func newServer(handler http.Handler, config *Config) *http.Server {
	var pins sync.Map // by net.Conn
	server := &http.Server{
		Handler:                      handler,
		ReadHeaderTimeout:            config.ClientIdle,
		IdleTimeout:                  config.ClientIdle,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     newErrorLog(config.Logger),
		BaseContext: func(listener net.Listener) context.Context {
			address, ok := listener.Addr().(*net.TCPAddr)
			return context.WithValue(context.Background(), loopbackKey{}, ok && address.IP.IsLoopback())
		},
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			pin := new(upstream.Pin)
			pins.Store(conn, pin)
			return upstream.WithPin(ctx, pin)
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state != http.StateClosed && state != http.StateHijacked {
				return
			}
			if pin, ok := pins.LoadAndDelete(conn); ok {
				pin.(*upstream.Pin).Close()
			}
		},
	}
	if config.MCP != nil {
		server.RegisterOnShutdown(config.MCP.Drain)
	}
	return server
}

// newErrorLog takes net/http's complaints. Scanners fail handshakes all day, so those are for debugging only.
func newErrorLog(logger *slog.Logger) *log.Logger { return log.New(errorLog{logger}, "", 0) }

type errorLog struct{ logger *slog.Logger }

func (l errorLog) Write(line []byte) (int, error) {
	message, level := strings.TrimSpace(string(line)), slog.LevelWarn
	if strings.HasPrefix(message, "http: TLS handshake error") {
		level = slog.LevelDebug
	}
	l.logger.Log(context.Background(), level, message)
	return len(line), nil
}

// refuse returns the answer to a request that must not be served, or nil.
func (p *Proxy) refuse(r *http.Request) *forward.Failure {
	if r.Method == http.MethodConnect {
		return &noTunnels
	}
	// Any web page can point a name of its own at 127.0.0.1, and then read what is served under that name.
	if loopback, _ := r.Context().Value(loopbackKey{}).(bool); loopback && r.Host != "" && !p.answersTo(r.Host) {
		return &unknownHost
	}
	return nil
}

func (p *Proxy) answersTo(host string) bool {
	name := forward.HostName(host)
	return IsLoopbackName(name) || slices.Contains(p.config.Domains, name) ||
		p.config.PublicURL != nil && name == forward.HostName(p.config.PublicURL.Host) ||
		slices.ContainsFunc(p.config.AllowedHosts, func(allowed string) bool { return name == forward.HostName(allowed) })
}

// IsLoopbackName reports whether a lower-case host name always means this machine to a browser.
func IsLoopbackName(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}
