// Package stencil recognises a text that comes again with only some words changed, as a live
// page does with its tokens and times, so that the work on the rest of it can be done once.
package stencil

import "bytes"

// Past these limits two texts count as different ones.
const (
	maxHoles = 512
	// minFixedShare is how many bytes of text there must be for each one in a hole.
	minFixedShare = 4
)

// A Hole is the place of a word that changes. It is never empty, and has no word byte on either side.
type Hole struct {
	Start, End int
	// Elastic is set if the word's length changes too.
	Elastic bool
}

// Moved returns the hole as it lies in a text that has so many more bytes before it.
func (h Hole) Moved(by int) Hole { return Hole{h.Start + by, h.End + by, h.Elastic} }

// WordPunctuation is what a word may hold besides ASCII letters and digits: that of tokens, numbers and times.
const WordPunctuation = ":-_.+/~%|"

var inWord = func() (table [256]bool) {
	for _, c := range "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + WordPunctuation {
		table[c] = true
	}
	return table
}()

// stencil is one text with its holes blanked. It never changes.
type stencil struct {
	text  []byte
	holes []Hole
}

func newStencil(text []byte, holes []Hole) stencil {
	text = bytes.Clone(text)
	for _, hole := range holes {
		for at := hole.Start; at < hole.End; at++ {
			text[at] = '0'
		}
	}
	return stencil{text, holes}
}

// align finds the places in text of the stencil's holes, and of any other words that differ and may become holes. It
// reports whether the two are otherwise equal, and whether the stencil's holes are enough as they are.
func (s stencil) align(text []byte, mayOpen func(word []byte) bool) (holes []Hole, alike, fits bool) {
	holes, fits = make([]Hole, 0, len(s.holes)), true
	own, at, inHoles := 0, 0, 0
	for known := s.holes; len(holes) <= maxHoles; {
		fixed := s.text[own:]
		if len(known) > 0 {
			fixed = s.text[own:known[0].Start]
		}
		same := commonPrefix(fixed, text[at:])
		if len(known) == 0 && same == len(fixed) && at+same == len(text) {
			if inHoles*minFixedShare > len(text) {
				break
			}
			return holes, true, fits
		}
		for same > 0 && inWord[fixed[same-1]] {
			same--
		}
		own, at = own+same, at+same
		ownLength, length := wordLength(s.text[own:]), wordLength(text[at:])
		if ownLength == 0 || length == 0 {
			break
		}
		hole := Hole{at, at + length, length != ownLength}
		if len(known) > 0 && known[0].Start == own {
			fits = fits && (known[0].Elastic || !hole.Elastic)
			hole.Elastic, known = hole.Elastic || known[0].Elastic, known[1:]
		} else if fits = false; !mayOpen(s.text[own : own+ownLength]) {
			break
		}
		holes, own, at, inHoles = append(holes, hole), own+ownLength, hole.End, inHoles+length
	}
	return nil, false, false
}

// isUnguessable reports whether a word is a token or a time, rather than one of a few that anybody could try.
func isUnguessable(word []byte) bool {
	const shortest, shortestWithoutDigits = 8, 20
	return len(word) >= shortestWithoutDigits || len(word) >= shortest && bytes.ContainsAny(word, "0123456789")
}

func wordLength(text []byte) int {
	for length, c := range text {
		if !inWord[c] {
			return length
		}
	}
	return len(text)
}

func commonPrefix(a, b []byte) int {
	if bytes.HasPrefix(b, a) {
		return len(a)
	}
	const stride = 64
	length, limit := 0, min(len(a), len(b))
	for length+stride <= limit && bytes.Equal(a[length:length+stride], b[length:length+stride]) {
		length += stride
	}
	for length < limit && a[length] == b[length] {
		length++
	}
	return length
}
