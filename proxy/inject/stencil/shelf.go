package stencil

import (
	"bytes"
	"math"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// overhead stands for the memory of an entry apart from its name, text and holes.
	overhead = 256
	// perHole stands for that of a hole, and of what a value keeps for it.
	perHole = 96
	// patience is how many texts in a row must differ from a stencil before one of them takes its place.
	patience = 8
)

// A Shelf holds the stencils of the texts seen last, each with a value for what is made from it. It is safe for concurrent use.
type Shelf[V any] struct {
	mutex   sync.Mutex
	entries *simplelru.LRU[key, *entry[V]]
	// room is what is left of the budget.
	room int
}

// Text is one sighting.
type Text struct {
	// Name keeps texts apart that must not share a value.
	Name  string
	Bytes []byte
	// Owner stands for whoever it was made for. Somebody who can see the holes would learn which of their
	// words another's text has too, so only unguessable words become holes by differing between owners.
	Owner uint64
}

// key tells apart the texts of one name, such as a page for guests and for members, by counts that no word changes.
type key struct {
	name             string
	brackets, spaces int
}

// entry has no text for a key that has been seen once: most of those never come again.
type entry[V any] struct {
	stencil
	owner  uint64
	misses atomic.Uint64
	value  V
}

func (e *entry[V]) size(id key) int {
	return overhead + len(id.name) + len(e.text) + perHole*len(e.holes)
}

// NewShelf returns a Shelf that keeps up to budget bytes of names, texts and holes.
func NewShelf[V any](budget int) *Shelf[V] {
	s := &Shelf[V]{room: budget}
	s.entries, _ = simplelru.NewLRU(math.MaxInt, func(id key, e *entry[V]) { s.room += e.size(id) }) // fails only for a size below one
	return s
}

// Match returns the holes in text, and the value that it shares with the texts of its name that
// differ from it only in those holes. It returns nil while the holes are still being learnt.
func (s *Shelf[V]) Match(text Text) (*V, []Hole) {
	id := key{text.Name, bytes.Count(text.Bytes, []byte("<")), bytes.Count(text.Bytes, []byte(" "))}
	s.mutex.Lock()
	known, seen := s.entries.Get(id)
	s.mutex.Unlock()
	if !seen {
		s.put(id, new(entry[V]))
		return nil, nil
	}
	holes, alike, fits := known.align(text.Bytes, func(word []byte) bool { return known.owner == text.Owner || isUnguessable(word) })
	if !fits {
		if alike || known.text == nil || known.misses.Add(1) == patience {
			s.put(id, &entry[V]{stencil: newStencil(text.Bytes, holes), owner: text.Owner})
		}
		return nil, nil
	}
	known.misses.Store(0)
	return &known.value, holes
}

func (s *Shelf[V]) put(id key, e *entry[V]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.entries.Remove(id)
	s.entries.Add(id, e)
	for s.room -= e.size(id); s.room < 0; {
		s.entries.RemoveOldest()
	}
}
