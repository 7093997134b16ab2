package api

import (
	"crypto/rand"
	"errors"
	"net/netip"
	"sync"
	"time"

	"webmcpd/synth/page"
)

const (
	// keptHeader carries the name under which a call's page has been kept.
	keptHeader = "Webmcpd-Kept"
	keptFor    = 2 * time.Minute
	// The bytes that one address and all of them may have kept. Past them, pages are sent whole.
	maxKeptPerVisitor = 16 << 20
	maxKept           = 48 << 20
)

var errNotKept = errors.New("the earlier page is not here: send the whole page")

// keptPages is shared by all sites, so that its bound is the process's.
var keptPages = &pageStore{pages: map[keptKey]*keptPage{}, sizes: map[netip.Prefix]int{}}

// pageStore holds each tab's latest whole snapshot, so that its next steps need send only what has changed.
// A page is found only by its random name, from the address that sent it, and is never dropped to make room for another.
type pageStore struct {
	mutex sync.Mutex
	pages map[keptKey]*keptPage
	sizes map[netip.Prefix]int
	size  int
}

// pageOwner is one visitor of one site.
type pageOwner struct {
	site    *callHandler
	visitor netip.Prefix
}

type keptKey struct {
	pageOwner
	name string
}

type keptPage struct {
	snapshot *page.Snapshot
	size     int
	expiry   *time.Timer
}

// keep returns the page's name, or "" if there is no room. size is the memory that the snapshot holds.
func (s *pageStore) keep(owner pageOwner, snapshot *page.Snapshot, size int) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.size+size > maxKept || s.sizes[owner.visitor]+size > maxKeptPerVisitor {
		return ""
	}
	name := rand.Text()
	expiry := time.AfterFunc(keptFor, func() { s.forget(owner, name) })
	s.pages[keptKey{owner, name}] = &keptPage{snapshot, size, expiry}
	s.size += size
	s.sizes[owner.visitor] += size
	return name
}

func (s *pageStore) get(owner pageOwner, name string) *keptPage {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.pages[keptKey{owner, name}]
}

func (s *pageStore) forget(owner pageOwner, name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	kept := s.pages[keptKey{owner, name}]
	if kept == nil {
		return
	}
	kept.expiry.Stop()
	delete(s.pages, keptKey{owner, name})
	s.size -= kept.size
	s.sizes[owner.visitor] -= kept.size
	if s.sizes[owner.visitor] == 0 {
		delete(s.sizes, owner.visitor)
	}
}
