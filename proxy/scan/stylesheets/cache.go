// Package stylesheets fetches and keeps a site's own stylesheets, so that a page which is
// read without a browser can be read as a person sees it.
package stylesheets

import (
	"context"
	"hash/maphash"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"webmcpd/synth/page"
	"webmcpd/synth/page/style"
)

const (
	maxEntries = 512
	// maxRules bounds the memory of all entries, at about 25 MB.
	maxRules    = 5 * style.MaxRules
	maxAddress  = 2048
	maxFetching = 4
	// lifetime is how long a sheet is used before it is fetched again, and retryAfter the same for a failure.
	lifetime     = 5 * time.Minute
	retryAfter   = time.Minute
	fetchTimeout = 10 * time.Second
	// readWait and viewWait bound how long one read and one page view wait for all their sheets.
	readWait = 5 * time.Second
	viewWait = 300 * time.Millisecond
)

// A Cache holds the stylesheets of one site. It is safe for concurrent use.
type Cache struct {
	site    Site
	changes atomic.Uint64
	slots   *semaphore.Weighted
	// background limits what page views fetch, since a site may give its sheet a new address on each.
	background *rate.Limiter
	seed       maphash.Seed

	mu        sync.Mutex
	entries   *simplelru.LRU[string, *entry]
	seenPaths *simplelru.LRU[string, struct{}]
	rules     int
}

type entry struct {
	sheet   *style.Sheet
	digest  uint64
	expires time.Time
	// fetched is closed when the first fetch has ended.
	fetched chan struct{}
}

// New returns an empty cache.
func New(site Site) *Cache {
	c := &Cache{site: site, slots: semaphore.NewWeighted(maxFetching), seed: maphash.MakeSeed()}
	c.background = rate.NewLimiter(rate.Every(2*time.Second), 128)
	// These fail only for a size below one.
	c.entries, _ = simplelru.NewLRU(maxEntries, c.evicted)
	c.seenPaths, _ = simplelru.NewLRU[string, struct{}](maxEntries, nil)
	return c
}

// Version changes whenever ForView may answer otherwise, and at least once in a sheet's lifetime.
// What was made from the sheets can be kept under the version that was read beforehand.
func (c *Cache) Version() uint64 {
	return c.changes.Load() + uint64(time.Now().UnixNano()/int64(lifetime)) //nolint:gosec // the time is positive
}

// ForRead returns the loader for a page that is read without a browser. It waits for sheets that are not yet at hand.
func (c *Cache) ForRead(address *url.URL) page.StyleLoader { return c.loader(address, readWait, false) }

// ForView returns the loader for one page view. It waits briefly, and only for a file that it has never seen.
func (c *Cache) ForView(address *url.URL) page.StyleLoader { return c.loader(address, viewWait, true) }

// ForVisitor is ForRead for a request that may carry credentials. A sheet that the site gives
// only to those who are logged in is fetched with them, and is not kept.
func (c *Cache) ForVisitor(ctx context.Context, address *url.URL, request http.Header) page.StyleLoader {
	shared := c.ForRead(address)
	own := c.site
	own.Options.Header = http.Header{"Cookie": request["Cookie"], "Authorization": request["Authorization"]}
	hasCredentials := len(request["Cookie"])+len(request["Authorization"]) > 0
	deadline := time.Now().Add(readWait)
	return func(link *url.URL) *style.Sheet {
		if sheet := shared(link); sheet != nil || !hasCredentials || !own.serves(link, address) {
			return sheet
		}
		limited, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		if text, ok := own.get(limited, link); ok {
			return style.Parse(text)
		}
		return nil
	}
}

func (c *Cache) loader(from *url.URL, wait time.Duration, isView bool) page.StyleLoader {
	deadline := time.Now().Add(wait)
	return func(address *url.URL) *style.Sheet {
		if !c.site.serves(address, from) {
			return nil
		}
		found, isNewFile := c.lookUp(address, isView)
		if found == nil {
			return nil
		}
		if isNewFile || !isView {
			select {
			case <-found.fetched:
			case <-time.After(time.Until(deadline)):
			}
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		return found.sheet
	}
}

// lookUp returns the entry for an address, and starts to fetch it if it is missing or old.
func (c *Cache) lookUp(address *url.URL, isView bool) (found *entry, isNewFile bool) {
	key := c.site.keyOf(address)
	if len(key) > maxAddress {
		return nil, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	found, isKnown := c.entries.Get(key)
	if isKnown && time.Now().Before(found.expires) || isView && !c.background.Allow() {
		return found, false
	}
	if !isKnown {
		found = &entry{fetched: make(chan struct{})}
		c.entries.Add(key, found)
		isNewFile = !c.seenPaths.Contains(address.Path)
		c.seenPaths.Add(address.Path, struct{}{})
	}
	found.expires = time.Now().Add(lifetime)
	go c.refresh(key, address, found, !isKnown)
	return found, isNewFile
}

func (c *Cache) refresh(key string, address *url.URL, e *entry, isFirst bool) {
	if isFirst {
		defer close(e.fetched)
	}
	sheet, digest := c.fetch(address)
	c.mu.Lock()
	defer c.mu.Unlock()
	if sheet == nil {
		e.expires = time.Now().Add(retryAfter)
		return
	}
	if current, _ := c.entries.Peek(key); current != e || e.sheet != nil && digest == e.digest {
		return
	}
	c.evicted(key, e)
	e.sheet, e.digest = sheet, digest
	c.rules += sheet.Rules()
	c.changes.Add(1)
	for c.rules > maxRules {
		c.entries.RemoveOldest()
	}
}

func (c *Cache) evicted(_ string, e *entry) {
	if e.sheet != nil {
		c.rules -= e.sheet.Rules()
		c.changes.Add(1)
	}
}

func (c *Cache) fetch(address *url.URL) (*style.Sheet, uint64) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return nil, 0
	}
	defer c.slots.Release(1)
	text, ok := c.site.get(ctx, address)
	if !ok {
		return nil, 0
	}
	return style.Parse(text), maphash.String(c.seed, text)
}
