package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"webmcpd/proxy"
	"webmcpd/proxy/server/admin"
)

// defaultDrainTimeout is what Docker waits before it kills.
const defaultDrainTimeout = 10 * time.Second

// service runs the listeners of serve and demo, from start to drain.
type service struct {
	config                   proxy.Config
	listen, admin            string
	https                    httpsFlags
	drainDelay, drainTimeout time.Duration
	// reloads is nil without a policy file.
	reloads <-chan reload

	listeners listeners
	sites     *proxy.Sites
	monitor   *admin.Monitor
}

// serve runs until ctx ends, and calls ready once connections are accepted.
func (s *service) serve(ctx context.Context, ready func()) (err error) {
	s.config.Version, s.config.Build = version(), build()
	s.monitor = admin.New(admin.Options{
		Version: version(), Simulate: s.config.Simulate, Expiries: s.https.expiries,
		Sites: func() []proxy.Site { return s.sites.List() },
	})
	if s.admin != "" {
		s.config.Observer = s.monitor
	}
	if s.sites, err = proxy.NewSites(s.config); err != nil {
		return err
	}
	defer s.listeners.close()
	if err := s.listeners.open(ctx, s.listen, s.https.redirectAddress(s.listen), s.admin); err != nil {
		return err
	}
	if err := s.checkUpstreams(s.config.Policy); err != nil {
		return err
	}
	public := s.sites.Server()
	if public.TLSConfig, err = s.https.open(s.listeners); err != nil {
		return err
	}
	defer s.https.close()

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
		server := &http.Server{Handler: handler, ReadTimeout: proxy.DefaultClientIdle, ErrorLog: public.ErrorLog}
		defer server.Close()
		go start(server, listener)
	}
	s.https.certify(s.config.Policy)
	s.monitor.SetReady(true)
	ready()

	for {
		select {
		case err := <-failed:
			return err
		case next := <-s.reloads:
			s.reload(next)
		case <-ctx.Done():
			s.drain(context.WithoutCancel(ctx), public)
			return nil
		}
	}
}

// sideHandlers answer at once, so they need no draining, and go on while the public listener drains.
func (s *service) sideHandlers() map[net.Listener]http.Handler {
	handlers := map[net.Listener]http.Handler{}
	if listener := s.listeners.redirect; listener != nil {
		handlers[listener] = s.https.redirect(s.config.PublicURL, tcpAddress(s.listeners.public).Port)
	}
	if listener := s.listeners.admin; listener != nil {
		handlers[listener] = s.monitor.Handler(tcpAddress(listener))
	}
	return handlers
}

func (s *service) drain(ctx context.Context, public *http.Server) {
	s.monitor.SetReady(false)
	slog.Info("draining")
	time.Sleep(s.drainDelay)
	ctx, cancel := context.WithTimeout(ctx, s.drainTimeout)
	defer cancel()
	if public.Shutdown(ctx) != nil {
		slog.Warn("stopped with requests still under way")
	}
}
