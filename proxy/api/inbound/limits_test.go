package inbound

import (
	"net/netip"
	"testing"
)

func TestAllowanceCountsEachVisitorOnce(t *testing.T) {
	once := NewAllowance(0, 1)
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

func TestSeatsRunOutForAKeyAndForAllUntilOneIsLeft(t *testing.T) {
	seats := NewSeats[string](1, 2)
	take := func(key string, want bool) func() {
		t.Helper()
		leave, ok := seats.Take(key)
		if ok != want {
			t.Fatalf("Take(%s) = %v, want %v", key, ok, want)
		}
		return leave
	}
	leave := take("a", true)
	take("a", false)
	take("b", true)
	take("c", false)
	leave()
	take("a", true)
}
