package inbound

import (
	"net/netip"
	"testing"
)

func TestRateLimitCountsEachVisitorOnce(t *testing.T) {
	once := NewRateLimit(0, 1)
	for _, step := range []struct {
		address string
		want    bool
	}{
		{"192.0.2.1", true}, {"::ffff:192.0.2.1", false}, {"::ffff:192.0.2.2", true},
		{"2001:db8::1", true}, {"2001:db8::2", false}, {"2001:db8:0:1::1", true},
	} {
		if got := once.Allow(netip.MustParseAddr(step.address)); got != step.want {
			t.Errorf("Allow(%s) = %v, want %v", step.address, got, step.want)
		}
	}
}

func TestConcurrencyLimitRunsOutForAKeyAndForAllUntilOneIsLeft(t *testing.T) {
	limit := NewConcurrencyLimit[string](1, 2)
	take := func(key string, want bool) func() {
		t.Helper()
		release, ok := limit.Acquire(key)
		if ok != want {
			t.Fatalf("Acquire(%s) = %v, want %v", key, ok, want)
		}
		return release
	}
	release := take("a", true)
	take("a", false)
	take("b", true)
	take("c", false)
	release()
	take("a", true)
}
