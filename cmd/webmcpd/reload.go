package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"webmcpd/policy"
)

// reload is a new policy, or the reason why there is none.
type reload struct {
	policy *policy.Policy
	err    error
}

// watchPolicy reads the policy at path again when it changes, and on SIGHUP. Without a path, SIGHUP is only logged.
func watchPolicy(ctx context.Context, path string) (_ <-chan reload, stop func()) {
	ctx, stop = context.WithCancel(ctx)
	reloads := make(chan reload)
	readNow := func() { slog.Info("there is no policy file to reload") }
	if path != "" {
		readNow = policy.Watch(ctx, path, func(next *policy.Policy, err error) {
			select {
			case reloads <- reload{next, err}:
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

func (s *service) reload(next reload) {
	err := next.err
	if err == nil {
		err = cmp.Or(s.checkUpstreams(next.policy), s.https.checkNames(next.policy))
	}
	if err == nil {
		err = s.sites.Reload(next.policy)
	}
	if s.monitor.Reloaded(err); err != nil {
		slog.Error("the policy was not reloaded, so the old one stays", "error", err)
		return
	}
	s.https.certify(next.policy)
	slog.Info("policy reloaded")
}
