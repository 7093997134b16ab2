package page

import "slices"

// Patched returns the whole snapshot that s describes by its differences from base, which it leaves unchanged.
//
// s.Strings continues base's, and s.States replaces some of base's, or removes them with null. s.Tree is a series of
// edits: a count, that many new numbers, then the start and length of a run to copy from base's tree.
func (s *Snapshot) Patched(base *Snapshot) (*Snapshot, error) {
	tree, err := applyEdits(base.Tree, s.Tree)
	if err != nil {
		return nil, err
	}
	whole := *s
	whole.Base = ""
	whole.Tree = tree
	whole.Strings = slices.Concat(base.Strings, s.Strings)
	whole.States = make(map[int]*State, len(base.States))
	for _, states := range []map[int]*State{base.States, s.States} {
		for number, state := range states {
			delete(whole.States, number)
			if state != nil {
				whole.States[number] = new(*state)
			}
		}
	}
	return &whole, nil
}

func applyEdits(base, edits Numbers) (Numbers, error) {
	tree := make(Numbers, 0, len(base)+len(edits))
	// An element is in a page once. Runs overlap only in the end marks and text around those that have moved.
	copiable := 2 * len(base)
	for len(edits) > 0 {
		count := int(edits[0])
		if count < 0 || count > len(edits)-3 {
			return nil, errMalformed
		}
		from, length := int(edits[count+1]), int(edits[count+2])
		isInBase := from >= 0 && length >= 0 && from+length <= len(base)
		if !isInBase || length > copiable {
			return nil, errMalformed
		}
		tree = append(tree, edits[1:count+1]...)
		tree = append(tree, base[from:from+length]...)
		copiable -= length
		edits = edits[count+3:]
	}
	return tree, nil
}
