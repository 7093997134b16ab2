package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"webmcpd/proxy"
	"webmcpd/proxy/addrmap"
)

// drainTime is how long requests under way may take to finish after a signal to stop.
const drainTime = 10 * time.Second

func registerListen(flags *pflag.FlagSet, listen *string) {
	flags.StringVar(listen, "listen", "127.0.0.1:8080", "`address` to listen on")
}

// serveProxy serves until ctx ends, and calls ready once connections are accepted.
func serveProxy(ctx context.Context, config proxy.Config, listen string, ready func(net.Addr)) error {
	handler, err := proxy.New(config)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot listen on %s (%w); choose another address with --listen", listen, err)
	}
	if isOwnAddress(config.Upstream, listener.Addr()) {
		_ = listener.Close()
		return errors.New("--upstream is the proxy's own address; choose another port with --listen")
	}
	server := handler.Server()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	ready(listener.Addr())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if server.Shutdown(drain) != nil {
		slog.Warn("stopped with requests still under way")
		return server.Close()
	}
	return nil
}

// isOwnAddress spots an upstream that would send every request round for ever.
func isOwnAddress(upstream *url.URL, listener net.Addr) bool {
	address, ok := listener.(*net.TCPAddr)
	if !ok || cmp.Or(upstream.Port(), addrmap.DefaultPort(upstream.Scheme)) != strconv.Itoa(address.Port) {
		return false
	}
	host := strings.ToLower(upstream.Hostname())
	return host == address.IP.String() || host == "localhost" && address.IP.IsLoopback() || address.IP.IsUnspecified() && proxy.IsLoopbackName(host)
}

// browsableURL is the origin at which a browser on this machine reaches a listener.
func browsableURL(listener net.Addr) string {
	if address, ok := listener.(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(address.Port)
	}
	return "http://" + listener.String()
}
