package secrets

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"sort"
	"strings"
)

// unescaped is text with one layer of percent, JSON and HTML escapes undone. It
// remembers where they were, so that a secret found in it can be masked in the source.
type unescaped struct {
	text    string
	escapes []escape
}

type escape struct{ plain, source span }

func (u unescaped) changed() bool { return len(u.escapes) > 0 }

// Unescape undoes one layer of percent, backslash and HTML escapes, and leaves a broken escape as it is.
func Unescape(s string) string { return unescape(s).text }

func unescape(s string) unescaped {
	var text strings.Builder
	var escapes []escape
	copied := 0
	for at := 0; at < len(s); at++ {
		if s[at] != '%' && s[at] != '\\' && s[at] != '&' {
			continue
		}
		plain, length := readEscape(s[at:])
		if length == 0 {
			continue
		}
		text.WriteString(s[copied:at])
		escapes = append(escapes, escape{span{text.Len(), text.Len() + len(plain)}, span{at, at + length}})
		text.WriteString(plain)
		copied = at + length
		at = copied - 1
	}
	if len(escapes) == 0 {
		return unescaped{text: s}
	}
	text.WriteString(s[copied:])
	return unescaped{text.String(), escapes}
}

// readEscape returns the meaning and length of the escape that s starts with.
func readEscape(s string) (plain string, length int) {
	const longestEntity = 12
	switch s[0] {
	case '%':
		if len(s) >= 3 && all(s[1:3], isHex) {
			decoded, _ := hex.DecodeString(s[1:3])
			return string(decoded), 3
		}
	case '&':
		if end := strings.IndexByte(s[:min(len(s), longestEntity)], ';') + 1; end > 0 {
			if plain := html.UnescapeString(s[:end]); plain != "" && len(plain) <= 4 && plain != s[:end] {
				return plain, end
			}
		}
	case '\\':
		return readBackslashEscape(s)
	}
	return "", 0
}

func readBackslashEscape(s string) (plain string, length int) {
	const escaped, meant = `"'\/nrt`, "\"'\\/\n\r\t"
	if len(s) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(escaped, s[1]); i >= 0 {
		return meant[i : i+1], 2
	}
	if s[1] != 'u' || len(s) < 6 {
		return "", 0
	}
	length = 6
	isHighSurrogate := s[2]|0x20 == 'd' && s[3] >= '8'
	if isHighSurrogate && len(s) >= 12 && s[6:8] == `\u` {
		length = 12
	}
	if json.Unmarshal([]byte(`"`+s[:length]+`"`), &plain) != nil {
		return "", 0
	}
	return plain, length
}

// source returns the bytes of the source that became the given ones.
func (u unescaped) source(found span) span {
	return span{u.sourceOfByte(found.start).start, u.sourceOfByte(found.end - 1).end}
}

func (u unescaped) sourceOfByte(at int) span {
	next := sort.Search(len(u.escapes), func(i int) bool { return u.escapes[i].plain.start > at })
	if next > 0 {
		last := u.escapes[next-1]
		if at < last.plain.end {
			return last.source
		}
		at += last.source.end - last.plain.end
	}
	return span{at, at + 1}
}
