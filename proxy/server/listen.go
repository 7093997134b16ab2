package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
)

// listeners are a process's sockets. All but public may be nil.
type listeners struct {
	public, redirect, admin net.Listener
}

// open leaves out a redirect or admin listener whose address is empty.
func (l *listeners) open(ctx context.Context, public, redirect, admin string) (err error) {
	l.public, err = listenOn(ctx, "listen", public)
	if err == nil && redirect != "" {
		l.redirect, err = listenOn(ctx, "http-listen", redirect)
	}
	if err == nil && admin != "" {
		l.admin, err = listenOn(ctx, "admin", admin)
	}
	return err
}

func listenOn(ctx context.Context, flag, address string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("--%s: give a host and port such as 127.0.0.1:8080, or :8080 for every interface", flag)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with --%s", address, cmp.Or(errors.Unwrap(err), err), flag)
	}
	return listener, nil
}

func (l *listeners) byFlag() map[string]net.Listener {
	all := map[string]net.Listener{"listen": l.public, "http-listen": l.redirect, "admin": l.admin}
	maps.DeleteFunc(all, func(_ string, listener net.Listener) bool { return listener == nil })
	return all
}

func (l *listeners) close() {
	for _, listener := range l.byFlag() {
		_ = listener.Close() // its server may have done so
	}
}

// checkUpstreams refuses an upstream that would send requests round for ever, or make the admin listener public.
func (s *Service) checkUpstreams(next *policy.Policy) error {
	upstreams := map[string]*url.URL{"--upstream": s.Upstream}
	for _, site := range next.Sites {
		upstreams["the upstream of "+site.Host], _ = url.Parse(site.Upstream) // checked when the policy was loaded
	}
	for name, upstream := range upstreams {
		for flag, listener := range s.listeners.byFlag() {
			if upstream != nil && isOwnAddress(upstream, tcpAddress(listener)) {
				return fmt.Errorf("%s is the proxy's own address; choose another port with --%s", name, flag)
			}
		}
	}
	return nil
}

func isOwnAddress(upstream *url.URL, address *net.TCPAddr) bool {
	if cmp.Or(upstream.Port(), web.DefaultPort(upstream.Scheme)) != strconv.Itoa(address.Port) {
		return false
	}
	host := strings.ToLower(upstream.Hostname())
	if address.IP.IsUnspecified() && inbound.IsLoopbackName(host) {
		return true
	}
	return host == address.IP.String() || host == "localhost" && address.IP.IsLoopback()
}

// tcpAddress returns nil for a nil listener.
func tcpAddress(listener net.Listener) *net.TCPAddr {
	if listener == nil {
		return nil
	}
	return listener.Addr().(*net.TCPAddr)
}

// LocalURL is the origin at which this machine reaches an address that is listened on.
func LocalURL(address string) *url.URL {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = "localhost:" + port
	}
	return &url.URL{Scheme: "http", Host: address}
}
