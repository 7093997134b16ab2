package addrmap

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// maxRecord is the most that is held back of a body to keep a stated length true.
const maxRecord = 8 << 20

// A recordFormat reads the record that data starts with, appends it to dst mapped, and returns its size in data.
type recordFormat func(r *Replacer, dst, data []byte) (mapped []byte, size int, result outcome)

var (
	flightStart      = regexp.MustCompile(`^[0-9a-f]{0,8}:(?:[A-Z]{0,2}[\[{"]|[A-Za-z][0-9a-f]{1,8},|null)`)
	updatePanelStart = regexp.MustCompile(`^\d{1,8}\|[a-zA-Z#]{1,32}\|`)
	// unclearStart is a whole text that may yet become either.
	unclearStart = regexp.MustCompile(`^[0-9a-f]{0,8}(?::\w{0,9}|\|[a-zA-Z#]{0,32})?$`)
)

func recordFormatOf(body []byte) recordFormat {
	start := body[:min(len(body), 64)]
	switch {
	case flightStart.Match(start):
		return appendFlightRow
	case updatePanelStart.Match(start):
		return appendUpdatePanelRecord
	}
	return nil
}

// recordMapper maps a body record by record if its start shows a format, and otherwise as plain text.
type recordMapper struct {
	replacer *Replacer
	started  bool
	format   recordFormat
	// gaveUp is set after a record that is malformed or too long. The rest is valid only if it stays as it is.
	gaveUp bool
}

func (m *recordMapper) append(dst, text []byte, from int, final bool) ([]byte, int) {
	if !m.started {
		if !final && unclearStart.Match(text) {
			return dst, from
		}
		m.started, m.format = true, recordFormatOf(text)
	}
	if m.format == nil {
		return m.replacer.Append(dst, text, from, final)
	}
	for from < len(text) && !m.gaveUp {
		mapped, size, result := m.format(m.replacer, dst, text[from:])
		if result == undecided && !final && len(text)-from < maxRecord {
			return dst, from
		}
		m.gaveUp = result != found
		dst, from = mapped, from+size
	}
	return append(dst, text[from:]...), len(text)
}

// A flightRow is a row of React's flight data. Most end with their line. Long text and binary data state their size instead.
type flightRow struct {
	// head is all before the stated size, such as "1f:T". It is nil for a line.
	head    []byte
	content []byte
	size    int
}

func (row flightRow) isText() bool { return bytes.HasSuffix(row.head, []byte("T")) }

var sizedRowStart = regexp.MustCompile(`^([0-9a-f]*:[TAOoUSsLlGgMmVb])([0-9a-f]{1,7}),`)

// readFlightRow reports false if the row is not all there.
func readFlightRow(data []byte) (flightRow, bool) {
	parts := sizedRowStart.FindSubmatch(data[:min(len(data), 32)])
	if parts == nil {
		size := bytes.IndexByte(data, '\n') + 1
		return flightRow{content: data[:size], size: size}, size > 0
	}
	length, _ := strconv.ParseInt(string(parts[2]), 16, 32) // they are few, and all digits
	size := len(parts[0]) + int(length)
	if size > len(data) {
		return flightRow{}, false
	}
	return flightRow{head: parts[1], content: data[len(parts[0]):size], size: size}, true
}

func appendFlightRow(r *Replacer, dst, data []byte) ([]byte, int, outcome) {
	row, whole := readFlightRow(data)
	switch {
	case !whole:
		return dst, 0, undecided
	case row.head == nil:
		dst, _ = r.Append(dst, row.content, 0, true)
	case row.isText():
		text := r.Bytes(row.content)
		dst = fmt.Appendf(dst, "%s%x,%s", row.head, len(text), text)
	default:
		dst = append(dst, data[:row.size]...)
	}
	return dst, row.size, found
}

// appendUpdatePanelRecord maps ASP.NET's length|type|id|content|, whose length counts UTF-16 units.
func appendUpdatePanelRecord(r *Replacer, dst, data []byte) ([]byte, int, outcome) {
	parts := bytes.SplitN(data, []byte("|"), 4)
	if len(parts) < 4 {
		return dst, 0, undecided
	}
	length, err := strconv.Atoi(string(parts[0]))
	if err != nil || length < 0 {
		return dst, 0, absent
	}
	rest := parts[3]
	if len(rest) <= length {
		return dst, 0, undecided
	}
	end := sizeOfUnits(rest, length)
	if end == len(rest) || !utf8.FullRune(rest[end:]) {
		return dst, 0, undecided
	}
	if rest[end] != '|' {
		return dst, 0, absent
	}
	content := r.Bytes(rest[:end])
	// Addresses are ASCII, so each byte more is a unit more.
	dst = fmt.Appendf(dst, "%d|%s|%s|%s|", length+len(content)-end, parts[1], parts[2], content)
	return dst, len(data) - len(rest) + end + 1, found
}

// sizeOfUnits returns how many bytes the first UTF-16 units of text take up. A byte of a legacy charset is one unit.
func sizeOfUnits(text []byte, units int) int {
	size := 0
	for units > 0 && size < len(text) {
		if !utf8.FullRune(text[size:]) {
			return len(text)
		}
		char, width := utf8.DecodeRune(text[size:])
		size += width
		units -= utf16.RuneLen(char)
	}
	return size
}
