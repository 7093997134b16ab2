package synth

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// closeJSON ends JSON that was cut off, so that its start can be judged and its secrets masked. Other text stays as it is.
func closeJSON(cut string) string {
	decoder := json.NewDecoder(strings.NewReader(cut))
	decoder.UseNumber()
	var closers []string
	// A batch may have several documents. start is where the last begins, and whole where its last whole token ends.
	var start, whole int64
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			return cut
		}
		whole = decoder.InputOffset()
		switch token {
		case json.Delim('{'):
			closers = append(closers, "}")
		case json.Delim('['):
			closers = append(closers, "]")
		case json.Delim('}'), json.Delim(']'):
			closers = closers[:len(closers)-1]
		}
		if len(closers) == 0 {
			start = whole
		}
	}
	if len(closers) == 0 {
		return cut
	}
	slices.Reverse(closers)
	for _, text := range endings(cut, int(whole)) {
		text += strings.Join(closers, "")
		if json.Valid([]byte(text[start:])) {
			return text
		}
	}
	return cut
}

// endings lists the ways to finish the member in which JSON was cut, the fullest first.
func endings(cut string, whole int) []string {
	var texts []string
	for end := len(cut); end > max(whole, len(cut)-len(`\u0000`)); end-- {
		texts = append(texts, cut[:end]+`"`)
	}
	return append(texts, cut[:whole], cut[:whole]+":null")
}
