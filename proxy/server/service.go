// Package server runs a process's listeners from start to drain, with their certificates, and reloads its policy.
package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy/server/admin"
)

// DefaultDrainTimeout is what Docker waits before it kills.
const DefaultDrainTimeout = 10 * time.Second

// sideTimeout bounds the reading of a request on the redirect and admin listeners.
const sideTimeout = time.Minute

// Sites are what the public listener serves.
type Sites interface {
	Server() *http.Server
	List() []admin.Site
	Reload(*policy.Policy) error
}

// Service is a process's listeners, and the sites behind them.
type Service struct {
	// NewSites is given a nil Observer if there is no admin listener.
	NewSites func(admin.Observer) (Sites, error)
	// Upstream and PublicURL are those of the only site, or nil.
	Upstream, PublicURL *url.URL
	// Listen and Admin are addresses. Admin may be empty.
	Listen, Admin            string
	HTTPS                    HTTPS
	DrainDelay, DrainTimeout time.Duration
	// Reloads comes from WatchPolicy, and may be nil.
	Reloads <-chan Reload
	// Version and Simulate are shown on the status page.
	Version  string
	Simulate bool

	listeners listeners
	sites     Sites
	monitor   *admin.Monitor
}

// Run serves until ctx ends, and calls ready once connections are accepted.
func (s *Service) Run(ctx context.Context, first *policy.Policy, ready func()) (err error) {
	s.monitor = admin.New(admin.Options{
		Version: s.Version, Simulate: s.Simulate, Certificates: s.HTTPS.certificates,
		Sites: func() []admin.Site { return s.sites.List() },
	})
	var observer admin.Observer
	if s.Admin != "" {
		observer = s.monitor
	}
	s.sites, err = s.NewSites(observer)
	if err != nil {
		return err
	}
	defer s.listeners.close()
	if err := s.listeners.open(ctx, s.Listen, s.HTTPS.redirectAddress(s.Listen), s.Admin); err != nil {
		return err
	}
	if err := s.checkUpstreams(first); err != nil {
		return err
	}
	public := s.sites.Server()
	public.TLSConfig, err = s.HTTPS.open(s.listeners)
	if err != nil {
		return err
	}
	defer s.HTTPS.close()

	failed := make(chan error, 3)
	start := func(server *http.Server, listener net.Listener) {
		if server.TLSConfig != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}
	defer public.Close()
	go start(public, s.listeners.public)
	for listener, handler := range s.sideHandlers() {
		server := &http.Server{Handler: handler, ReadTimeout: sideTimeout, ErrorLog: public.ErrorLog}
		defer server.Close()
		go start(server, listener)
	}
	s.HTTPS.certify(first)
	s.monitor.SetReady(true)
	ready()

	for {
		select {
		case err := <-failed:
			return err
		case next := <-s.Reloads:
			s.reload(next)
		case <-ctx.Done():
			s.drain(context.WithoutCancel(ctx), public)
			return nil
		}
	}
}

// sideHandlers answer at once, so they need no draining, and go on while the public listener drains.
func (s *Service) sideHandlers() map[net.Listener]http.Handler {
	handlers := map[net.Listener]http.Handler{}
	if listener := s.listeners.redirect; listener != nil {
		handlers[listener] = s.HTTPS.redirect(s.PublicURL, tcpAddress(s.listeners.public).Port)
	}
	if listener := s.listeners.admin; listener != nil {
		handlers[listener] = s.monitor.Handler(tcpAddress(listener))
	}
	return handlers
}

func (s *Service) drain(ctx context.Context, public *http.Server) {
	s.monitor.SetReady(false)
	slog.Info("draining")
	time.Sleep(s.DrainDelay)
	ctx, cancel := context.WithTimeout(ctx, s.DrainTimeout)
	defer cancel()
	if public.Shutdown(ctx) != nil {
		slog.Warn("stopped with requests still under way")
	}
}

// Announce logs the addresses that are served.
func (s *Service) Announce() {
	for _, site := range s.sites.List() {
		slog.Info("serving", "url", s.addressOf(site)+site.Upstream.EscapedPath(), "upstream", site.Upstream.Scheme+"://"+site.Upstream.Host)
	}
	if s.listeners.redirect != nil {
		slog.Info("redirecting to HTTPS", "url", LocalURL(s.listeners.redirect.Addr().String()).String())
	}
	if s.listeners.admin != nil {
		slog.Info("status and metrics", "url", LocalURL(s.listeners.admin.Addr().String()).String()+"/")
	}
	if s.Simulate {
		slog.Info("simulating: nothing consequential reaches the site")
	}
}

// addressOf is the origin at which to open a site.
func (s *Service) addressOf(site admin.Site) string {
	address := s.LocalURL()
	if s.HTTPS.On() {
		address.Scheme = "https"
	}
	if s.Upstream == nil {
		address.Host = net.JoinHostPort(site.Name, address.Port())
	} else if len(s.HTTPS.Domains) > 0 {
		address.Host = net.JoinHostPort(s.HTTPS.Domains[0], address.Port())
	}
	return web.OriginOf(address).String()
}

// LocalURL is the origin at which this machine reaches the public listener.
func (s *Service) LocalURL() *url.URL { return LocalURL(s.listeners.public.Addr().String()) }
