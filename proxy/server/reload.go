package server

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"webmcpd/policy"
)

// Reload is a new policy, or the reason why there is none.
type Reload struct {
	policy *policy.Policy
	err    error
}

// WatchPolicy reads the policy at path again when it changes, and on SIGHUP. Without a path, SIGHUP is only logged.
func WatchPolicy(ctx context.Context, path string) (_ <-chan Reload, stop func()) {
	ctx, stop = context.WithCancel(ctx)
	reloads := make(chan Reload)
	readNow := func() { slog.Info("there is no policy file to reload") }
	if path != "" {
		readNow = policy.Watch(ctx, path, func(next *policy.Policy, err error) {
			select {
			case reloads <- Reload{next, err}:
			case <-ctx.Done():
			}
		})
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP) // never undone: a late one must not cut a drain short
	go func() {
		for {
			select {
			case <-hangups:
				readNow()
			case <-ctx.Done():
				return
			}
		}
	}()
	return reloads, stop
}

func (s *Service) reload(next Reload) {
	err := next.err
	if err == nil {
		err = cmp.Or(s.checkUpstreams(next.policy), s.HTTPS.checkNames(next.policy))
	}
	if err == nil {
		err = s.sites.Reload(next.policy)
	}
	s.monitor.Reloaded(err)
	if err != nil {
		slog.Error("the policy was not reloaded, so the old one stays", "error", err)
		return
	}
	s.HTTPS.certify(next.policy)
	slog.Info("policy reloaded")
}
