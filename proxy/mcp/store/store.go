// Package store keeps small expiring values, in memory or in Redis, and tells
// whoever is waiting when one changes.
package store

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"webmcpd/proxy/api/inbound"
)

// maxValues is the most values that a store holds at once.
const maxValues = 10_000

// maxBytes bounds all the values together, since anybody may make one. Tests lower it.
var maxBytes = 256 << 20

// ErrFull is the error for a value that there is no room for.
var ErrFull = errors.New("the store is full")

// refuse tells the operator of a full store, and returns ErrFull.
func refuse() error {
	inbound.NoteRefusal("There is no room for more MCP connections or calls.")
	return ErrFull
}

// A Store is safe for concurrent use.
type Store interface {
	// Load returns a key's value, or "" if it has none.
	Load(ctx context.Context, key string) (string, error)
	// Swap gives a key a new value for a time, unless its value is no longer old.
	Swap(ctx context.Context, key, old, value string, life time.Duration) (swapped bool, err error)
	// Watch returns a channel that receives after the key may have changed, until stop is called.
	Watch(key string) (changed <-chan struct{}, stop func())
	Close() error
}

// watchers are those in this process who wait for changes.
type watchers struct {
	mu    sync.Mutex
	byKey map[string][]chan struct{}
}

func (w *watchers) Watch(key string) (<-chan struct{}, func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byKey == nil {
		w.byKey = map[string][]chan struct{}{}
	}
	changed := make(chan struct{}, 1)
	w.byKey[key] = append(w.byKey[key], changed)
	return changed, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byKey[key] = slices.DeleteFunc(w.byKey[key], func(other chan struct{}) bool { return other == changed })
		if len(w.byKey[key]) == 0 {
			delete(w.byKey, key)
		}
	}
}

func (w *watchers) wake(key string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	signal(w.byKey[key])
}

func (w *watchers) wakeAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, channels := range w.byKey {
		signal(channels)
	}
}

func signal(channels []chan struct{}) {
	for _, changed := range channels {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
