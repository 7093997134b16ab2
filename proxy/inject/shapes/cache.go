// Package shapes remembers manifests by the shape of a page's forms, so that most
// pages are skimmed and hashed instead of parsed.
//
// A shape is a small document cut out of the page, with its tokens masked. What is
// remembered for it is the manifest of that document, so it holds nothing that is
// not in the key, and one visitor's labels cannot reach another. It is used only
// once it has been seen to equal the manifest of a whole page.
package shapes

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/html/charset"

	"webmcpd/policy"
	"webmcpd/proxy/inject/splice"
)

// Together these bound the cache at 64 MiB. A usual manifest is about 1 KiB.
const (
	maxShapes   = 4096
	maxManifest = 16 << 10
)

// Synthesize makes a document's manifest. It must give the same for the same arguments.
type Synthesize func(body []byte, contentType string, address *url.URL) ([]byte, error)

// Cache serves one site under one policy. It is safe for concurrent use.
type Cache struct {
	synthesize Synthesize
	// cuts are those that the policy allows, smallest first.
	cuts    []cut
	entries *lru.Cache[key, *entry]
	// Version, if set, changes when something outside the page may change its manifest.
	Version func() uint64
}

type key [sha256.Size]byte

// entry is nil for a shape that has been seen once: most of those never come again.
type entry struct {
	// manifest is nil if the shape proved too little to go by.
	manifest []byte
	// suspects are the manifest's words that could be the echo of a token.
	suspects string
}

// New returns an empty cache before synthesize, which works under the given policy.
func New(rules *policy.Policy, synthesize Synthesize) *Cache {
	entries, _ := lru.New[key, *entry](maxShapes) // fails only for a size below one
	return &Cache{synthesize: synthesize, cuts: cutsFor(rules), entries: entries}
}

var shapePool = sync.Pool{New: func() any { return new(shape) }}

// Manifest returns a page's manifest, which the caller must not change, or nil if none can be appended to the page.
func (c *Cache) Manifest(body []byte, contentType string, address *url.URL) ([]byte, error) {
	_, encoding, _ := charset.DetermineEncoding(body, contentType)
	whole := sync.OnceValues(func() ([]byte, error) { return c.synthesize(body, contentType, address) })
	s := shapePool.Get().(*shape)
	defer s.release()
	if !s.outline.read(body) {
		if !splice.EndsInMarkup(body) {
			return nil, nil
		}
		return whole()
	}
	for _, cut := range c.cuts {
		s.cut(cut, address)
		id := s.key(encoding + c.version())
		known, seen := c.entries.Get(id)
		if !seen {
			c.entries.ContainsOrAdd(id, nil)
			break
		}
		if known == nil {
			want, err := whole()
			if err != nil {
				return nil, err
			}
			known = c.try(s, encoding, want)
			c.entries.Add(id, known)
		}
		if known.serves(s) {
			return known.manifest, nil
		}
	}
	return whole()
}

func (c *Cache) version() string {
	if c.Version == nil {
		return ""
	}
	return strconv.FormatUint(c.Version(), 10)
}

func (e *entry) serves(s *shape) bool { return e.manifest != nil && !echoes(e.suspects, s.tokens) }

func (c *Cache) try(s *shape, encoding string, want []byte) *entry {
	got, err := c.synthesize(s.text, "text/html; charset="+encoding, &s.address)
	if err != nil || len(got) > maxManifest || !bytes.Equal(got, want) {
		return &entry{}
	}
	return &entry{manifest: bytes.Clone(got), suspects: suspectsIn(got)}
}

func (s *shape) key(encoding string) (id key) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, encoding, s.address.String())
	hash.Write(s.text)
	hash.Sum(id[:0])
	return id
}
