// Package manifests makes the manifest of a page from an excerpt, and remembers it by that excerpt.
//
// An excerpt is a small document that holds the page's forms and what names or hides them, with
// tokens and the values of the present record masked. A manifest depends on nothing but the page in
// hand, whether or not it was remembered, so nothing of one visitor's page can reach another.
package manifests

import (
	"crypto/sha256"
	"net/url"
	"regexp"
	"slices"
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
}

// Cache serves one site under one policy. It is safe for concurrent use.
type Cache struct {
	// details are those that the policy allows, least first.
	details  []detail
	entries  *lru.Cache[[sha256.Size]byte, *entry]
	expiring atomic.Bool
}

// New returns an empty cache for manifests that are made under the given policy.
func New(rules *policy.Policy) *Cache {
	entries, _ := lru.New[[sha256.Size]byte, *entry](maxEntries) // fails only for a size below one
	return &Cache{details: detailsFor(rules), entries: entries}
}

// Manifest returns a page's manifest, which the caller must not change, or nil if none can be appended to the page.
func (c *Cache) Manifest(page Page, synthesize Synthesize) ([]byte, error) {
	x := excerpts.Get().(*excerpt)
	defer x.release()
	if !x.outline.read(page.Body) {
		if !splice.EndsInMarkup(page.Body) {
			return nil, nil
		}
		return synthesize(page.Body, page.ContentType, page.Address)
	}
	_, encoding, _ := charset.DetermineEncoding(page.Body, page.ContentType)
	for _, detail := range c.details {
		key := x.make(page, encoding, detail)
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

// detail says how much of a page its excerpt keeps. None keeps scripts' text, comments or tokens.
type detail int

const (
	// anyRecord is the same for the pages of all records: it masks their numbers, names and values.
	anyRecord detail = iota
	// thisRecord keeps the forms as they are.
	thisRecord
	// everyElement lets any selector match as it would on the page.
	everyElement
)

var (
	// A selector that tests text or a value could see what an excerpt masks, but for the attributes that name things.
	testsContent = regexp.MustCompile(`(?i)=|:(contains|matches|empty)`)
	testsName    = regexp.MustCompile(`(?i)\[\s*(id|class|name|type|for|form)\s*[~|^$*]?=`)
	// looksAround finds a selector that depends on more than an element and its ancestors.
	looksAround = regexp.MustCompile(`[:+]|~[^=]`)
)

func detailsFor(rules *policy.Policy) []detail {
	selectors := slices.Concat(rules.Hide, rules.Secrets.Fields)
	for _, selector := range selectors {
		if testsContent.MatchString(testsName.ReplaceAllString(selector.String(), "")) {
			return nil
		}
	}
	for _, rule := range rules.Rules {
		selectors = append(selectors, rule.Match.Selector)
	}
	// Journeys, and read tools that find their address on the page, look for an element anywhere.
	searchesPage := len(rules.Journeys) > 0
	for _, tool := range rules.Tools {
		searchesPage = searchesPage || tool.Read != nil && len(tool.Read.From) > 0
		if tool.Match != nil {
			selectors = append(selectors, tool.Match.Selector)
		}
	}
	needsPage := slices.ContainsFunc(selectors, func(s policy.Selector) bool { return looksAround.MatchString(s.String()) })
	switch {
	case needsPage || searchesPage:
		return []detail{everyElement}
	case len(rules.Selectors())+len(rules.Rules)+len(rules.Tools)+len(rules.Secrets.Patterns) > 0:
		return []detail{thisRecord}
	}
	return []detail{anyRecord, thisRecord}
}
