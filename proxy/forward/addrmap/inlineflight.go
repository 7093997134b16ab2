package addrmap

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// Next.js cuts its flight data at arbitrary places, and puts each piece in a script of its own:
// self.__next_f.push([1,"text"]), or [3,"base64"] for a piece that is not text.
var pushStart = []byte("__next_f.push([")

const longestPushStart = len(`__next_f.push([1,`)

// PrepareInlineFlight readies a page's flight data for the mapping of its scripts, which must follow.
// Pieces that share a row with an address are joined, and text rows state the size that they will have once mapped.
func (r *Replacer) PrepareInlineFlight(page io.Reader) io.Reader {
	if r == nil {
		return page
	}
	if whole, ok := page.(*bytes.Buffer); ok && !bytes.Contains(whole.Bytes(), pushStart) {
		return page
	}
	flight := &inlineFlight{replacer: r}
	return newMapper(page, flight.append, nil, 0)
}

// A push is the string literal of one piece, at [start, end) with its quotes.
type push struct {
	start, end int
	isBinary   bool
}

// inlineFlight holds a page back from a piece that starts a row to the one that ends with a row.
type inlineFlight struct {
	replacer *Replacer
	// held are those pieces. Their places count from the start of the first.
	held []push
	// data is what they hold, and rowsEnd where its last whole row ends.
	data    []byte
	rowsEnd int
	gaveUp  bool
}

func (f *inlineFlight) append(dst, text []byte, from int, final bool) ([]byte, int) {
	for !f.gaveUp {
		searchFrom := from
		if len(f.held) > 0 {
			searchFrom += f.held[len(f.held)-1].end
		}
		piece, result := nextPush(text, searchFrom)
		if len(f.held) == 0 {
			dst = append(dst, text[from:piece.start]...)
			from = piece.start
		}
		if result != found {
			if !final && len(text)-from < maxRecord {
				return dst, from
			}
			break
		}
		f.held = append(f.held, push{start: piece.start - from, end: piece.end - from, isBinary: piece.isBinary})
		if !f.add(text[piece.start:piece.end], piece.isBinary) {
			break
		}
		if f.rowsEnd == len(f.data) {
			dst = f.release(dst, text[from:piece.end])
			from = piece.end
		}
	}
	f.gaveUp = true
	return append(dst, text[from:]...), len(text)
}

// nextPush finds the first literal that starts at or after from. If there is none, its start is the end of text.
func nextPush(text []byte, from int) (push, outcome) {
	for at := max(0, from-longestPushStart); ; at++ {
		distance := bytes.Index(text[at:], pushStart)
		if distance < 0 || at+distance+longestPushStart >= len(text) {
			return push{start: len(text)}, absent
		}
		at += distance
		piece := push{start: at + longestPushStart}
		kind := string(text[at+len(pushStart) : piece.start+1])
		piece.isBinary = kind == `3,"`
		if kind != `1,"` && !piece.isBinary {
			continue
		}
		for end := piece.start + 1; end < len(text); end++ {
			switch text[end] {
			case '\\':
				end++
			case '"':
				piece.end = end + 1
				return piece, found
			}
		}
		return piece, undecided
	}
}

// add decodes a piece, and reports whether it could.
func (f *inlineFlight) add(literal []byte, isBinary bool) bool {
	var text string
	if json.Unmarshal(literal, &text) != nil {
		return false
	}
	piece := []byte(text)
	if isBinary && json.Unmarshal(literal, &piece) != nil {
		return false
	}
	f.data = append(f.data, piece...)
	for {
		row, whole := readFlightRow(f.data[f.rowsEnd:])
		if !whole {
			return true
		}
		f.rowsEnd += row.size
	}
}

// release appends the part of the page that was held. If it has an address, one piece takes the data of all.
func (f *inlineFlight) release(dst, page []byte) []byte {
	held, data := f.held, f.data
	*f = inlineFlight{replacer: f.replacer}
	if !f.replacer.Contains(data) {
		return append(dst, page...)
	}
	carrier := slices.IndexFunc(held, func(piece push) bool { return piece.isBinary })
	var joined []byte
	if carrier >= 0 {
		// The mapping of scripts cannot see into base64.
		mapped, _ := (&recordMapper{replacer: f.replacer, started: true, format: appendFlightRow}).append(nil, data, 0, true)
		joined = base64.StdEncoding.AppendEncode(nil, mapped)
	} else {
		carrier = len(held) - 1
		joined = f.escapeRows(data)
	}
	sent := 0
	for i, piece := range held {
		dst = append(dst, page[sent:piece.start+1]...)
		if i == carrier {
			dst = append(dst, joined...)
		}
		sent = piece.end - 1
	}
	return append(dst, page[sent:]...)
}

// escapeRows writes whole rows as the inside of a string literal.
func (f *inlineFlight) escapeRows(data []byte) (literal []byte) {
	followsText := false
	for len(data) > 0 {
		row, _ := readFlightRow(data)
		escaped := escapeForScript(data[:row.size])
		if row.isText() {
			text := escapeForScript(row.content)
			size := len(unescapeJSON(string(f.replacer.Bytes(text))))
			escaped = fmt.Appendf(nil, "%s%x,%s", row.head, size, text)
		}
		if followsText && isAlphanumeric(escaped[0]) {
			// Nothing parts a text from the next row's number, which would read as more of an address at its end.
			literal = fmt.Appendf(literal, `\u%04x`, escaped[0])
			escaped = escaped[1:]
		}
		literal = append(literal, escaped...)
		data, followsText = data[row.size:], row.isText()
	}
	return literal
}

func escapeForScript(text []byte) []byte {
	quoted, _ := json.Marshal(string(text)) // a string always has a JSON form
	return quoted[1 : len(quoted)-1]
}
