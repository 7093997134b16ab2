package store

import (
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"webmcpd/proxy/api/health"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/suites/bridge/redistest"
)

// eachStore gives test two views of the same values.
func eachStore(t *testing.T, test func(t *testing.T, one, other Store)) {
	t.Run("memory", func(t *testing.T) {
		s := Memory()
		defer s.Close()
		test(t, s, s)
	})
	t.Run("redis", func(t *testing.T) {
		server := redistest.Start(t)
		one, _ := Redis(server.URL)
		other, _ := Redis(server.URL)
		defer one.Close()
		defer other.Close()
		test(t, one, other)
	})
}

func TestNoSwapIsLostAndWatchersHearOfTheLast(t *testing.T) {
	eachStore(t, func(t *testing.T, one, other Store) {
		changed, stop := other.Watch("count")
		defer stop()
		var writers sync.WaitGroup
		for _, s := range []Store{one, other, one, other} {
			writers.Go(func() {
				for added := 0; added < 25; {
					old, _ := s.Load(t.Context(), "count")
					if swapped, _ := s.Swap(t.Context(), "count", old, old+"x", time.Minute); swapped {
						added++
					}
				}
			})
		}
		for value := ""; len(value) != 100; value, _ = other.Load(t.Context(), "count") {
			<-changed
		}
		writers.Wait()
	})
}

func TestAFullStoreRefusesNewValuesUntilOneExpires(t *testing.T) {
	eachStore(t, func(t *testing.T, one, _ Store) {
		for i := range maxValues {
			if _, err := one.Swap(t.Context(), strconv.Itoa(i), "", "value", time.Hour); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := one.Swap(t.Context(), "more", "", "value", time.Hour); !errors.Is(err, ErrFull) {
			t.Fatalf("got %v", err)
		}
		if swapped, err := one.Swap(t.Context(), "0", "value", "ending", time.Millisecond); !swapped {
			t.Fatalf("a value that is there cannot be changed: %v", err)
		}
		await.Until(t, "room for another value", func() bool {
			swapped, _ := one.Swap(t.Context(), "more", "", "value", time.Hour)
			return swapped
		})
		if value, _ := one.Load(t.Context(), "0"); value != "" {
			t.Errorf("an expired value is still %q", value)
		}
	})
}

func TestAStoreIsBoundedInBytes(t *testing.T) {
	defer func(usual int) { maxBytes = usual }(maxBytes)
	maxBytes = 100
	eachStore(t, func(t *testing.T, one, other Store) {
		swap := func(s Store, key string, from, to int, life time.Duration) error {
			swapped, err := s.Swap(t.Context(), key, strings.Repeat("x", from), strings.Repeat("x", to), life)
			if swapped == (err != nil) {
				t.Fatalf("%s from %d to %d bytes: swapped is %t, with %v", key, from, to, swapped, err)
			}
			return err
		}
		refusals := health.Total(health.Limit)
		for _, step := range []struct {
			store    Store
			key      string
			from, to int
			want     error
		}{
			{one, "a", 0, 60, nil},
			{other, "b", 0, 41, ErrFull},
			{other, "b", 0, 40, nil},
			{one, "a", 60, 61, ErrFull},
			{one, "a", 60, 60, nil},
			{one, "a", 60, 50, nil},
			{other, "b", 40, 50, nil},
		} {
			if err := swap(step.store, step.key, step.from, step.to, time.Hour); !errors.Is(err, step.want) {
				t.Fatalf("%s from %d to %d bytes: got %v, want %v", step.key, step.from, step.to, err, step.want)
			}
		}
		if counted := health.Total(health.Limit) - refusals; counted != 2 {
			t.Errorf("%d of 2 refusals were counted", counted)
		}
		swap(one, "a", 50, 50, time.Millisecond)
		await.Until(t, "the room of the expired value", func() bool { return swap(other, "c", 0, 50, time.Hour) == nil })
		if err := swap(one, "d", 0, 1, time.Hour); !errors.Is(err, ErrFull) {
			t.Errorf("more room was freed than had expired: %v", err)
		}
	})
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{"localhost:6379", "redis://:hunter2@localhost:port", "http://:hunter2@localhost"} {
		if _, err := Redis(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

// hiddenSocket is a connection as TLS gives it: the client cannot look at the socket to see that it is closed.
type hiddenSocket struct{ net.Conn }

func TestAReadOutlastsConnectionsThatRedisHasClosed(t *testing.T) {
	server := redistest.Start(t)
	admin, _ := Client(server.URL)
	defer admin.Close()
	options := *admin.Options()
	options.MaxRetries = -1
	options.Dialer = func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := net.Dial(network, address)
		return hiddenSocket{conn}, err
	}
	s := &shared{client: redis.NewClient(&options)}
	defer s.client.Close()
	s.Swap(t.Context(), "key", "", "value", time.Minute)
	var busy sync.WaitGroup
	for range 5 {
		busy.Go(func() { s.client.Do(t.Context(), "BLPOP", "nothing", "0.05") })
	}
	busy.Wait()

	if closed, err := admin.ClientKillByFilter(t.Context(), "TYPE", "normal").Result(); closed == 0 {
		t.Fatalf("no connection was closed: %v", err)
	}
	if value, err := s.Load(t.Context(), "key"); value != "value" {
		t.Errorf("got %q, %v", value, err)
	}
}
