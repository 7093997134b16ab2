package server

import "context"

type drainKey struct{}

// OnDrain calls end when the server of a request begins to shut down. It is for a response that would never finish by itself.
func OnDrain(ctx context.Context, end func()) (stop func() bool) {
	draining, ok := ctx.Value(drainKey{}).(context.Context)
	if !ok {
		draining = context.Background()
	}
	return context.AfterFunc(draining, end)
}
