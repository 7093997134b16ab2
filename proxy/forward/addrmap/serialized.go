package addrmap

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"

	"webmcpd/synth/page/skim"
)

// PHP's serialize() writes a string as s:5:"hello"; and refuses the whole value if the length is wrong.
// Such values travel in fields, JSON and database editors, so they are looked for in every text.

const (
	// maxSerialized is the most text that one such string may take up.
	maxSerialized = 1 << 20
	// maxNesting bounds values that were serialized again.
	maxNesting = 4
	// longestEscape is the most bytes that stand for one, as in %5Cu0022.
	longestEscape = 12
)

var (
	serializedColons = []string{":", "%3a"}
	serializedQuotes = []string{`"`, `\"`, `\\\"`, `\u0022`, "&quot;", "&#34;", "&#034;", "&#x22;", `\&quot;`, `\&#34;`, "%22", "%5c%22", "%5c%5c%5c%22"}
)

// A serialized is the start of a serialized string.
type serialized struct {
	length                         int
	lengthAt, lengthEnd, contentAt int
	// quote is its opening quote, whose escaping is that of the content.
	quote []byte
}

// nextSerialized finds the first string whose length starts within text[from:until], or at the end of an unfinished text.
func nextSerialized(text []byte, from, until int, colon string, final bool) (serialized, outcome) {
	for at := max(1, from-len(colon)); at < until; at++ {
		distance := bytes.IndexByte(text[at:until], colon[0])
		if distance < 0 {
			break
		}
		at += distance
		lengthAt := at + len(colon)
		inRange := from <= lengthAt && lengthAt < until
		if text[at-1] != 's' || !inRange || !skim.HasPrefixFold(text[at:], colon) {
			continue
		}
		c := cursor{text: text, at: lengthAt}
		digits := c.takeDigits(7)
		header := serialized{lengthAt: lengthAt, lengthEnd: c.at}
		if len(digits) == 0 || digits[0] == '0' {
			continue
		}
		if c.take(colons) != nil {
			header.quote = c.take(serializedQuotes)
		}
		if header.quote != nil {
			header.length, _ = strconv.Atoi(string(digits)) // they are few, and all digits
			header.contentAt = c.at
			return header, found
		}
		if c.ranOut && !final {
			return header, undecided
		}
	}
	return serialized{}, absent
}

// end returns where the closing quote stands. If there is none at the stated length, it returns how far it looked.
func (s serialized) end(text []byte, final bool) (int, outcome) {
	plainEnd := s.contentAt + s.length
	if len(s.quote) == 1 && plainEnd < len(text) && bytes.HasPrefix(text[plainEnd:], []byte(`";`)) {
		return plainEnd, found
	}
	limit := s.contentAt + min(s.length*longestEscape, maxSerialized) + len(s.quote)
	searched := text[:min(limit, len(text))]
	length := 0
	for measured, at := s.contentAt, s.contentAt; ; at += len(s.quote) {
		distance := bytes.Index(searched[at:], s.quote)
		if distance < 0 {
			break
		}
		at += distance
		length += s.unescapedLength(text[measured:at])
		measured = at
		if at+len(s.quote) == len(text) && !final {
			return at, undecided
		}
		if length == s.length {
			return at, found
		}
		if length > s.length {
			return at, absent
		}
	}
	if limit > len(text) && !final {
		return len(text), undecided
	}
	return len(searched), absent
}

// unescapedLength undoes each layer of escaping that the quote has.
func (s serialized) unescapedLength(escaped []byte) int {
	content, quote := string(escaped), string(s.quote)
	if quote == `"` {
		// The text of an HTML element escapes other signs, but need not escape quotes.
		return len(html.UnescapeString(content))
	}
	for range maxNesting {
		unescape := unescapeJSON
		switch {
		case quote == `"`:
			return len(content)
		case strings.Contains(quote, "%"):
			unescape = unescapeQuery
		case strings.Contains(quote, "&"):
			unescape = html.UnescapeString
		}
		content, quote = unescape(content), unescape(quote)
	}
	return len(content)
}

// Malformed text comes out of these two empty, and so fails to have the stated length.

func unescapeQuery(escaped string) string {
	text, _ := url.QueryUnescape(escaped)
	return text
}

func unescapeJSON(escaped string) (text string) {
	_ = json.Unmarshal([]byte(`"`+escaped+`"`), &text)
	return text
}

// widenToSerialized returns the change to the serialized string that holds an address, or else the address's own.
func (r *Replacer) widenToSerialized(text []byte, from int, final bool, depth int, address Match) Match {
	for _, colon := range serializedColons {
		for at := from; at < address.Start; {
			header, result := nextSerialized(text, at, address.Start, colon, final)
			if result == absent {
				break
			}
			if result == found {
				at, result = header.end(text, final)
			}
			switch {
			case result == undecided:
				return Match{Start: header.lengthAt}
			case at <= address.Start:
			case result == found:
				return r.mapSerialized(text[:at], header, depth)
			default:
				// Its length was wrong already. Taking all that was searched in one match keeps the work linear.
				mapped, done := r.appendToDepth(nil, text[:at], header.lengthAt, final && at == len(text), 0)
				return Match{Start: header.lengthAt, End: done, With: string(mapped)}
			}
		}
	}
	return address
}

// mapSerialized maps a string that runs to the end of text.
func (r *Replacer) mapSerialized(text []byte, header serialized, depth int) Match {
	content, _ := r.appendToDepth(nil, text, header.contentAt, true, depth-1)
	length := header.length + header.unescapedLength(content) - header.unescapedLength(text[header.contentAt:])
	with := strconv.Itoa(length) + string(text[header.lengthEnd:header.contentAt]) + string(content)
	return Match{Start: header.lengthAt, End: len(text), With: with}
}
