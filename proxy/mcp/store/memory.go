package store

import (
	"context"
	"sync"
	"time"
)

type memory struct {
	watchers
	mu      sync.Mutex
	entries map[string]entry
	bytes   int
}

type entry struct {
	value  string
	expiry *time.Timer
}

// Memory returns a store for one process.
func Memory() Store { return &memory{entries: map[string]entry{}} }

func (m *memory) Load(_ context.Context, key string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.entries[key].value, nil
}

func (m *memory) Swap(_ context.Context, key, old, value string, life time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key].value != old {
		return false, nil
	}
	isOneTooMany := old == "" && len(m.entries) >= maxValues
	if isOneTooMany || m.bytes-len(old)+len(value) > maxBytes {
		return false, refuse()
	}
	m.remove(key)
	var expiry *time.Timer
	expiry = time.AfterFunc(life, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.entries[key].expiry == expiry {
			m.remove(key)
		}
	})
	m.entries[key] = entry{value, expiry}
	m.bytes += len(value)
	m.wake(key)
	return true, nil
}

func (m *memory) remove(key string) {
	if e, ok := m.entries[key]; ok {
		e.expiry.Stop()
		m.bytes -= len(e.value)
		delete(m.entries, key)
	}
}

func (m *memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.entries {
		m.remove(key)
	}
	return nil
}
