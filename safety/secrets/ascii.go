package secrets

import "strings"

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isHex(b byte) bool    { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }

// alnumOr returns a test for letters, digits and the given punctuation.
func alnumOr(punctuation string) func(byte) bool {
	return func(b byte) bool { return isAlnum(b) || strings.IndexByte(punctuation, b) >= 0 }
}

// skip returns the index of the first byte of s, from at on, that fails the test.
func skip(s string, at int, test func(byte) bool) int {
	for at < len(s) && test(s[at]) {
		at++
	}
	return at
}

func all(s string, test func(byte) bool) bool { return skip(s, 0, test) == len(s) }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func startsWord(s string, at int) bool { return at == 0 || !isAlnum(s[at-1]) }
func endsWord(s string, at int) bool   { return at == len(s) || !isAlnum(s[at]) }

// indexFrom is strings.Index that starts looking at from.
func indexFrom(s, part string, from int) int {
	if i := strings.Index(s[from:], part); i >= 0 {
		return from + i
	}
	return -1
}
