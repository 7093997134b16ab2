package secrets

import (
	"bytes"
	"iter"
	"strings"
)

// commonPairs lists, for each letter from a to z, those that often follow it in words of Latin script.
var commonPairs = func() (follows [26]uint32) {
	for first, seconds := range [26]string{
		"bcdfgiklmnprstuvwxyz", "aeilorsuy", "acehiklortuz", "adeiorsuy", "abcdefgilmnprstuvwxy", "aefilortu", "aeghilnorsu",
		"aeilortu", "abcdefgklmnoprstvz", "aeou", "aeiost", "adeilostuy", "abeimopsuy", "acdefgiknostuvy", "abcdfgiklmnoprstuvw",
		"aehiloprstu", "u", "acdegiklmnorstuvyz", "acehiklopstuwyz", "acehilorstuwy", "abcdegilmnprst", "aeio", "aehinos",
		"pt", "eops", "aeiouy",
	} {
		for _, second := range seconds {
			follows[first] |= 1 << (second - 'a')
		}
	}
	return follows
}()

// LooksRandom reports whether a value looks like a token or a generated id, and not
// like words, a slug or a file's name. A value's start is enough for it.
func LooksRandom(value string) bool {
	const sample = 96
	value = value[:min(len(value), sample)]
	if value == "" || value[0] == '/' || !all(value, isTokenByte) || strings.Contains(value, "://") {
		return false
	}
	// An address within an address is escaped twice.
	return isRandom(Unescape(Unescape(value)))
}

func isRandom(value string) bool {
	const longHex = 16
	if all(value, isHex) && !all(value, isDigit) {
		return hasDigit(value) || len(value) >= longHex
	}
	odd := 0
	for at := 1; at < len(value); at++ {
		if isOddPair(value, at) {
			odd++
		}
	}
	// Random strings of any alphabet have five or more odd pairs in ten, and words hardly one.
	return odd >= 3 && odd*10 >= (len(value)-1)*3 || isUUID(value)
}

// isOddPair reports whether words seldom have the byte at this index after the one before it.
func isOddPair(s string, at int) bool {
	a, b := s[at-1], s[at]
	switch {
	case !isAlnum(a) || !isAlnum(b):
		return strings.IndexByte(symbols, b) >= 0
	case isDigit(a) || isDigit(b):
		return isDigit(a) != isDigit(b)
	case isLower(a) && isUpper(b):
		startsCamelWord := skip(s[:min(len(s), at+3)], at+1, isLower) == at+3
		return !startsCamelWord
	}
	return commonPairs[(a|0x20)-'a']&(1<<((b|0x20)-'a')) == 0
}

// IsToken reports a word of markup that is likely to differ on each view of its page, as a nonce does.
// It is LooksRandom for words that have a digit, and so passes over ordinary ones without allocating.
func IsToken(word []byte) bool {
	// A short hexadecimal nonce now and then has only digits, or none.
	const shortestNonce = 10
	if len(word) >= shortestNonce && len(bytes.TrimLeft(word, "0123456789abcdef")) == 0 {
		return true
	}
	return len(word) >= shortestNamedToken && bytes.ContainsAny(word, "0123456789") && LooksRandom(string(word))
}

// IsID reports a value that can be nothing but a record's id: a number, a hash or a UUID.
// Others that look random may be ids too, or tokens, so they do not count.
func IsID(value string) bool {
	const shortestHash = 8
	isNumber := value != "" && all(value, isDigit)
	isHash := len(value) >= shortestHash && all(value, isHex) && hasDigit(value)
	return isNumber || isHash || isUUID(value)
}

func isUUID(s string) bool {
	const shape = "ffffffff-ffff-ffff-ffff-ffffffffffff"
	return len(s) == len(shape) && hasShape(s, shape)
}

// inWord marks the bytes that a printed secret may hold.
var inWord = func() (table [256]bool) {
	for b := byte('!'); b <= '~'; b++ {
		table[b] = strings.IndexByte("\"'`<>()[]{},;|\\", b) < 0
	}
	return table
}()

// randomStrings yields the random-looking strings in a text, in order.
func randomStrings(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := 0; at < len(text); at++ {
			end := at
			for end < len(text) && inWord[text[end]] {
				end++
			}
			if groups := endOfGroups(text, at, end); groups > 0 {
				if !yield(span{at, groups}) {
					return
				}
				end = groups
			} else if end-at >= shortestNamedToken && !yieldRandomParts(text, span{at, end}, yield) {
				return
			}
			at = end
		}
	}
}

// yieldRandomParts yields a word that is random as a whole or, of an address or an assignment, the parts that are.
func yieldRandomParts(text string, word span, yield func(span) bool) bool {
	whole := strings.TrimRight(text[word.start:word.end], ".:?")
	if len(whole) < shortestNamedToken {
		return true
	}
	if !hasParts(whole) && isRandom(whole) {
		return yield(span{word.start, word.start + len(whole)})
	}
	if all(whole, isSlugByte) {
		return true
	}
	// An assignment's value is kept whole, for it may be Base64.
	if at := strings.IndexAny(whole, "=:"); at > 0 && at <= longestName && all(whole[:at], isNameByte) {
		if value := whole[at+1:]; len(value) >= shortestNamedToken && !hasParts(value) && isRandom(value) {
			return yield(span{word.start + at + 1, word.start + len(whole)})
		}
	}
	for at := word.start; at < word.end; at++ {
		end := skip(text[:word.end], at, isSlugByte)
		if end-at >= shortestNamedToken && isRandom(text[at:end]) && !yield(span{at, end}) {
			return false
		}
		at = end
	}
	return true
}

// hasParts reports an address, a path or an assignment.
func hasParts(word string) bool {
	isAddress := strings.Contains(word, ".") && strings.ContainsAny(word, "/@") && !strings.ContainsAny(word, "!$^*")
	isPath := word[0] == '/' && strings.Count(word, "/") > 1
	return isAddress || isPath || strings.ContainsAny(strings.TrimRight(word, "="), "=:")
}

// endOfGroups returns the end of a random string that is printed in groups, as in
// "JBSW Y3DP EHPK 3PXP", if the given word is its first group. Otherwise it returns 0.
func endOfGroups(text string, start, end int) int {
	const fewest, most = 4, 32
	size := end - start
	if size < 4 || size > 6 {
		return 0
	}
	count := 0
	for at := start; count < most && skip(text[:min(len(text), at+size+1)], at, isAlnum) == at+size; at += size + 1 {
		count++
		end = at + size
		if end == len(text) || text[end] != ' ' {
			break
		}
	}
	if count < fewest {
		return 0
	}
	// The joints between words are odd pairs too, so the groups must be random with their spaces.
	if groups := text[start:end]; !isRandom(groups) && (!hasDigit(groups) || !isRandom(strings.ReplaceAll(groups, " ", ""))) {
		return 0
	}
	return end
}
