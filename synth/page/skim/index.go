package skim

import (
	"encoding/binary"
	"math/bits"
)

// IndexFold returns where a word in lower case first stands in text, whatever the case of its ASCII letters, or -1.
// It tries 32 places at a time, and unlike bytes.Index does not slow down when the word's first letter is common.
func IndexFold(text []byte, word string) int {
	const block, ones, highBits, allButCase = 32, 0x0101010101010101, 0x8080808080808080, 0xdfdfdfdfdfdfdfdf
	last := len(word) - 1
	firsts, lasts := ones*uint64(word[0]), ones*uint64(word[last])
	at := 0
	for ; at+last+block <= len(text); at += block {
		starts, ends := (*[block]byte)(text[at:]), (*[block]byte)(text[at+last:])
		// fits sets the high bit for each of eight places where the first and the last letter may fit.
		fits := func(i int) uint64 {
			differences := (binary.LittleEndian.Uint64(starts[i:]) ^ firsts) | (binary.LittleEndian.Uint64(ends[i:]) ^ lasts)
			return (differences&allButCase - ones) & highBits
		}
		found := block
		for places := fits(0)>>7 | fits(8)>>6 | fits(16)>>5 | fits(24)>>4; places != 0; places &= places - 1 {
			bit := bits.TrailingZeros64(places)
			if place := bit%8*8 + bit/8; HasPrefixFold(text[at+place:], word) {
				found = min(found, place)
			}
		}
		if found < block {
			return at + found
		}
	}
	for ; at+last < len(text); at++ {
		if text[at]|0x20 == word[0]|0x20 && HasPrefixFold(text[at:], word) {
			return at
		}
	}
	return -1
}

// ContainsFold reports whether IndexFold finds the word.
func ContainsFold(text []byte, word string) bool { return IndexFold(text, word) >= 0 }

// HasPrefixFold ignores the case of ASCII letters only. The prefix is in lower case.
func HasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		c := text[i]
		if isLetter(c) {
			c |= 0x20
		}
		if c != prefix[i] {
			return false
		}
	}
	return true
}
