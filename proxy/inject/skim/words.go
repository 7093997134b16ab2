package skim

import "bytes"

// KeepsTags reports whether the word at page[start:end], which holds no space, bracket or quote, could be
// swapped for any other such word of which this is true, without a tag or comment beginning or ending elsewhere.
func KeepsTags(page []byte, start, end int) bool {
	before, last := bytes.TrimSuffix(page[:start], []byte("/")), page[end-1]
	isName := bytes.HasSuffix(before, []byte("<")) || bytes.HasSuffix(before, []byte("<!")) || bytes.HasSuffix(before, []byte("<!["))
	return !isName && last != '/' && last != '-'
}
