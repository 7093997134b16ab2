package proxy

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"webmcpd/proxy/upstream"
)

type loopbackKey struct{}

// Server returns a server for the proxy. It bounds silence but not duration, so
// slow uploads and long streams complete. Under another server there is no Host
// check for a loopback listener, and NTLM is refused.
func (p *Proxy) Server() *http.Server {
	var pins sync.Map // by net.Conn
	server := &http.Server{
		Handler:                      p,
		ReadHeaderTimeout:            p.config.ClientIdle,
		IdleTimeout:                  p.config.ClientIdle,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     p.errorLog,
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
	if p.config.MCP != nil {
		server.RegisterOnShutdown(p.config.MCP.Drain)
	}
	return server
}

// refuse returns the answer to a request that must not be served, or nil.
func (p *Proxy) refuse(r *http.Request) *failure {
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
	name := hostName(host)
	return IsLoopbackName(name) ||
		p.config.PublicURL != nil && name == hostName(p.config.PublicURL.Host) ||
		slices.ContainsFunc(p.config.AllowedHosts, func(allowed string) bool { return name == hostName(allowed) })
}

func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: strings.TrimSpace(host)}).Hostname()), ".")
}

// IsLoopbackName reports whether a lower-case host name always means this machine to a browser.
func IsLoopbackName(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}
