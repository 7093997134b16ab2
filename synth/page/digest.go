package page

import (
	"hash/fnv"
	"strconv"
)

// Digest is a short stand-in for some texts, by which a later step tells whether they are still the same.
func Digest(texts ...string) string {
	hash := fnv.New64a()
	for _, text := range texts {
		_, _ = hash.Write(append([]byte(text), 0))
	}
	return strconv.FormatUint(hash.Sum64()>>16, 36)
}

// RowDigest stands for the text of e's row. It is "" if e is in none.
func (e *Element) RowDigest() string {
	if row := e.Row(); row != nil {
		return Digest(row.RowText())
	}
	return ""
}
