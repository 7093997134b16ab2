package manifests

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
	"webmcpd/synth/page/skim"
)

// Each mask is of the same kind as what it stands for, and can be recognised if it gets into a manifest.
const (
	tokenMask  = "a1b2c3d4e5f6a7b8c9d0e1f2"
	numberMask = "8641"
	wordMask   = "xqzj"
	// headingMask, followed by a letter, is put back once the manifest is made.
	headingMask = "Xqzj"
)

const (
	shortestToken = 8
	shortestName  = 4
	// longNumber is the number of digits that no size or grid column in a class name has.
	longNumber = 3
	// maxNumbers bounds the numbers that are told apart on one page. Later ones stay.
	maxNumbers = 256
)

func showsMask(manifest []byte) bool {
	text := bytes.ReplaceAll(manifest, []byte(headingMask), nil)
	return skim.ContainsFold(text, wordMask) || skim.ContainsFold(text, numberMask) || skim.ContainsFold(text, tokenMask[:shortestToken])
}

// What may be masked in a text.
const (
	maskTokens     = 1 << iota
	maskNumbers    // all but 0 and 1, which are mostly flags
	maskIDs        // long numbers, and those in the page's address
	maskNames      // the record's, as the page's address has them
	maskReversibly // for text that a manifest may quote
)

// masks replaces what differs from one view of a page to the next, and from one record to the next.
type masks struct {
	needs *needs
	// allowed is what the excerpt's detail lets be masked.
	allowed int
	// names and ids are the parts of the page's address that say which record it shows.
	names, ids [][]byte
	// numbers each get a mask of their own, so that ids and the labels for them stay paired.
	numbers [][]byte
	// quoted is what restore puts back.
	quoted [][]byte
	// fields are those whose values were masked.
	fields []field
}

type field struct{ name, value []byte }

// meaningful has the words that the engine goes by in an address or a hidden field.
var meaningful = words.Load("harmless", "verbs", "parameters", "purposes", "name-verbs", "name-nouns")

func (m *masks) reset(address *url.URL, needs *needs, detail detail) {
	*m = masks{needs: needs, allowed: maskTokens}
	if detail != anyRecord {
		return
	}
	m.allowed = ^0
	parts := strings.Split(address.Path, "/")
	params, _ := policy.SplitParams(address.RawQuery)
	for _, param := range params {
		parts = append(parts, param.Value)
	}
	const mostParts = 20
	for _, part := range parts[:min(len(parts), mostParts)] {
		switch {
		case needs.mentions([]byte(part)):
		case part != "" && runLength([]byte(part), digit) == len(part):
			m.ids = append(m.ids, []byte(part))
		case len(part) >= shortestName && !strings.Contains(part, ".") && !isMeaningful(part):
			m.names = append(m.names, []byte(part))
		}
	}
}

func isMeaningful(text string) bool {
	return len(meaningful().Find(meaningful().Uncompound(words.Split(text)))) > 0
}

// The classes of bytes.
const (
	digit = 1 << iota
	letter
	joiner // within a token
)

var classes = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case '0' <= c && c <= '9':
			classes[c] = digit
		case 'a' <= c|0x20 && c|0x20 <= 'z', c >= 0x80:
			classes[c] = letter
		case c == '-', c == '_', c == '+':
			classes[c] = joiner
		}
	}
	return classes
}()

func runLength(text []byte, class uint8) int {
	for i, c := range text {
		if classes[c]&class == 0 {
			return i
		}
	}
	return len(text)
}

// append appends text with what kinds names masked.
func (m *masks) append(dst, text []byte, kinds int) []byte {
	kinds &= m.allowed
	mayHoldName := kinds&maskNames != 0 && len(m.names) > 0
	if !mayHoldName && !slices.ContainsFunc(text, func(c byte) bool { return classes[c] == digit }) {
		return append(dst, text...)
	}
	for wordEnd, at := 0, 0; at < len(text); {
		rest := text[at:]
		length := max(1, runLength(rest, classes[rest[0]]))
		var mask []byte
		if at >= wordEnd && kinds&maskTokens != 0 {
			wordEnd = at + runLength(rest, digit|letter|joiner)
			if word := text[at:wordEnd]; secrets.IsToken(word) && !m.needs.mentions(word) {
				dst, at = append(dst, tokenMask...), wordEnd
				continue
			}
		}
		switch name := m.nameAt(rest, kinds); {
		case name != nil:
			length, mask = len(name), m.maskName(name, kinds)
		case classes[rest[0]] == digit:
			mask = m.maskNumber(rest[:length], kinds)
		case rest[0] == '%':
			length = min(len("%20"), len(rest))
		case bytes.HasPrefix(rest, []byte("&#")):
			length = len("&#") + runLength(rest[len("&#"):], digit|letter)
		}
		if mask == nil {
			mask = rest[:length]
		}
		dst, at = append(dst, mask...), at+length
	}
	return dst
}

// hidesID reports whether a text would be masked if it were an element's id.
func (m *masks) hidesID(text []byte) bool {
	return !bytes.Equal(m.append(nil, text, maskIDs), text)
}

// nameAt returns the name of the record if text starts with it.
func (m *masks) nameAt(text []byte, kinds int) []byte {
	if kinds&maskNames == 0 {
		return nil
	}
	for _, name := range m.names {
		if len(text) >= len(name) && bytes.EqualFold(text[:len(name)], name) && runLength(text[len(name):], digit|letter) == 0 {
			return text[:len(name)]
		}
	}
	return nil
}

func (m *masks) maskName(name []byte, kinds int) []byte {
	if kinds&maskReversibly != 0 {
		return m.quote(name)
	}
	return []byte(wordMask)
}

// maskNumber returns nil for a number that stays.
func (m *masks) maskNumber(number []byte, kinds int) []byte {
	isID := indexOf(m.ids, number) >= 0
	isFlag := len(number) == 1 && number[0] <= '1'
	switch {
	case m.needs.mentions(number):
		return nil
	case kinds&maskReversibly != 0 && isID:
		return m.quote(number)
	case kinds&maskNumbers != 0 && !isFlag:
	case kinds&maskIDs != 0 && (isID || len(number) >= longNumber):
	default:
		return nil
	}
	index := indexOf(m.numbers, number)
	if index < 0 && len(m.numbers) == maxNumbers {
		return nil
	}
	if index < 0 {
		index, m.numbers = len(m.numbers), append(m.numbers, number)
	}
	return strconv.AppendInt([]byte(numberMask), int64(index), 10)
}

func indexOf(list [][]byte, wanted []byte) int {
	return slices.IndexFunc(list, func(item []byte) bool { return bytes.Equal(item, wanted) })
}
