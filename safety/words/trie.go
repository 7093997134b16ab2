package words

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// entry is one spelling of a phrase. The last word of a stem may go on.
type entry struct {
	text, class string
	isStem      bool
}

// trie finds the longest entry that a text starts with. Its nodes hold no pointers, so the garbage collector skips them.
type trie struct {
	nodes []node
	// edges holds the byte that leads to each node.
	edges []byte
	// classes starts with "", for nodes at which nothing ends.
	classes []string
}

type node struct {
	firstChild, childrenEnd int32
	// whole is the class of an entry that ends here with its word, and stem that of one whose word may go on.
	whole, stem int16
}

func newTrie(entries []entry) trie {
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	t := trie{nodes: make([]node, 1), edges: make([]byte, 1), classes: []string{""}}
	t.fill(0, entries, 0)
	return t
}

// fill completes the node of sorted entries that have their first depth bytes in common.
func (t *trie) fill(index int, entries []entry, depth int) {
	n := node{firstChild: int32(len(t.nodes))}
	var groups [][]entry
	for i, e := range entries {
		switch {
		case len(e.text) == depth && e.isStem:
			n.stem = cmp.Or(n.stem, t.classIndex(e.class))
		case len(e.text) == depth:
			n.whole = cmp.Or(n.whole, t.classIndex(e.class))
		case len(groups) > 0 && e.text[depth] == t.edges[len(t.edges)-1]:
			last := len(groups) - 1
			groups[last] = groups[last][:len(groups[last])+1]
		default:
			groups = append(groups, entries[i:i+1])
			t.nodes, t.edges = append(t.nodes, node{}), append(t.edges, e.text[depth])
		}
	}
	n.childrenEnd = int32(len(t.nodes))
	t.nodes[index] = n
	for i, group := range groups {
		t.fill(int(n.firstChild)+i, group, depth+1)
	}
}

func (t *trie) classIndex(class string) int16 {
	if !slices.Contains(t.classes, class) {
		t.classes = append(t.classes, class)
	}
	return int16(slices.Index(t.classes, class))
}

// longest returns the class and length of the longest entry that text starts with.
func (t *trie) longest(text string) (class string, length int) {
	n := &t.nodes[0]
	for i := range len(text) {
		child := bytes.IndexByte(t.edges[n.firstChild:n.childrenEnd], text[i])
		if child < 0 {
			break
		}
		n = &t.nodes[int(n.firstChild)+child]
		if n.whole != 0 && (i+1 == len(text) || text[i+1] == ' ') {
			class, length = t.classes[n.whole], i+1
		} else if n.stem != 0 {
			class, length = t.classes[n.stem], i+1
		}
	}
	return class, length
}
