// Package manifests makes the manifest of a page from an excerpt, and remembers it by that excerpt.
//
// An excerpt is a small document that holds the page's forms and what names or hides them, with
// tokens and the values of the present record masked. A manifest depends on nothing but the page in
// hand, whether or not it was remembered, so nothing of one visitor's page can reach another.
package manifests

import (
	"crypto/sha256"
	"net/url"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/html/charset"

	"webmcpd/policy"
	"webmcpd/proxy/inject/splice"
)

const (
	// Together these bound the cache at 32 MiB. A usual manifest is about 1 KiB.
	maxEntries  = 2048
	maxManifest = 16 << 10
	// maxAge bounds how long the labels of a private page stay in memory.
	maxAge = 10 * time.Minute
)

// Synthesize makes a document's manifest. It must give the same for the same arguments.
type Synthesize func(body []byte, contentType string, address *url.URL) ([]byte, error)

// Page is a whole HTML document.
type Page struct {
	Body        []byte
	ContentType string
	Address     *url.URL
	// Version differs whenever something outside the page, such as a stylesheet, may change its manifest.
	Version uint64

	// excerpt holds the page's outline, from its first use until the manifest is made.
	excerpt *excerpt
}

func (p *Page) outline() *outline {
	if p.excerpt == nil {
		p.excerpt = excerpts.Get().(*excerpt)
		p.excerpt.outline.read(p.Body)
	}
	return &p.excerpt.outline
}

// release keeps the excerpt's memory for reuse, unless the page was huge.
func (p *Page) release() {
	const mostTags, mostText = 16 << 10, 1 << 20
	x := p.excerpt
	p.excerpt = nil
	x.outline.page, x.masks = nil, masks{}
	if cap(x.outline.tags) <= mostTags && cap(x.text) <= mostText {
		excerpts.Put(x)
	}
}

// Cache serves one site under one policy. It is safe for concurrent use.
type Cache struct {
	needs    *needs
	entries  *lru.Cache[[sha256.Size]byte, *entry]
	expiring atomic.Bool
}

// New returns an empty cache for manifests that are made under the given policy.
func New(rules *policy.Policy) *Cache {
	entries, _ := lru.New[[sha256.Size]byte, *entry](maxEntries) // fails only for a size below one
	return &Cache{needs: needsOf(rules), entries: entries}
}

// Manifest returns a page's manifest, which the caller must not change, or nil if none can be appended to the page.
func (c *Cache) Manifest(page *Page, synthesize Synthesize) ([]byte, error) {
	defer page.release()
	if !page.outline().isComplete {
		if !splice.EndsInMarkup(page.Body) {
			return nil, nil
		}
		return synthesize(page.Body, page.ContentType, page.Address)
	}
	x := page.excerpt
	_, encoding, _ := charset.DetermineEncoding(page.Body, page.ContentType)
	for _, detail := range c.needs.details {
		key := x.make(page, encoding, c.needs, detail)
		if x.splitsID {
			continue
		}
		known, found := c.entries.Get(key)
		if !found {
			manifest, err := synthesize(x.text, x.contentType, &x.address)
			if err != nil {
				return nil, err
			}
			known = newEntry(manifest)
			c.remember(key, known)
		}
		if manifest := known.manifestFor(x); manifest != nil {
			return manifest, nil
		}
	}
	return synthesize(page.Body, page.ContentType, page.Address)
}

func (c *Cache) remember(key [sha256.Size]byte, e *entry) {
	if len(e.manifest) > maxManifest {
		return
	}
	c.entries.Add(key, e)
	if c.expiring.CompareAndSwap(false, true) {
		time.AfterFunc(maxAge, func() {
			c.expiring.Store(false)
			c.entries.Purge()
		})
	}
}
