package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"webmcpd/safety/words"
)

const (
	// shortestKnown is the length from which any secret is looked for by value.
	shortestKnown = 6
	// pieceLength is the size of the pieces in which a long secret is kept. It
	// bounds the work at each byte of a text, and catches echoes that were cut short.
	pieceLength = 32
	// longestEncoded keeps the encodings of a huge view state out of memory.
	longestEncoded = 512
	// headLength is how many of a piece's first bytes choose its bucket.
	headLength = 4
	bucketBits = 11
)

// knownSecrets finds any number of learned secrets in one pass over a text.
type knownSecrets struct {
	learned map[string]bool
	pieces  map[string]bool
	// lengths has, for each bucket of first bytes, a bit for each length of piece.
	lengths *[1 << bucketBits]uint32
	// numbers holds the digits of long numeric secrets, which are echoed with any separators.
	numbers map[string]bool
	// shortNumbers and shortWords have a bit for each length of secret too short to look for.
	shortNumbers, shortWords uint64
}

func (k *knownSecrets) add(value string) {
	value = strings.TrimSpace(value)
	if value == "" || k.learned[value] || strings.Contains(Mask, value) {
		return
	}
	if k.learned == nil {
		*k = knownSecrets{learned: map[string]bool{}, pieces: map[string]bool{}, numbers: map[string]bool{}, lengths: new([1 << bucketBits]uint32)}
	}
	k.learned[value] = true
	digits, isNumber := digitsOf(value)
	switch {
	case isNumber && len(digits) < shortestKnown:
		k.shortNumbers |= 1 << len(digits)
	case len(value) < headLength || len(value) < shortestKnown && all(value, isLetter):
		k.shortWords |= 1 << len(value)
	case isNumber && len(digits) <= longestCard:
		k.numbers[digits] = true
		k.addForms(value)
		k.addForms(digits)
	default:
		k.addForms(value)
	}
}

// digitsOf returns the digits of a value that has nothing else but separators.
func digitsOf(value string) (digits string, isNumber bool) {
	digits = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -./\u00a0", r) {
			return -1
		}
		return r
	}, value)
	return digits, digits != "" && all(digits, isDigit)
}

// addForms adds the forms of value that undoing a text's escapes does not bring back.
func (k *knownSecrets) addForms(value string) {
	k.addPieces(value)
	k.addPieces(unescape(value).text)
	k.addPieces(strings.ReplaceAll(value, " ", "+"))
	k.addPieces(strings.Join(strings.Fields(value), " "))
	if len(value) < shortestKnown || len(value) > longestEncoded {
		return
	}
	hexadecimal := hex.EncodeToString([]byte(value))
	k.addPieces(hexadecimal)
	k.addPieces(strings.ToUpper(hexadecimal))
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		k.addPieces(encoding.EncodeToString([]byte(value)))
		// Inside longer data it starts at one of three offsets, and its ends mix with its neighbours.
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			k.addPieces(encoded[(offset*8+5)/6 : (offset+len(value))*8/6])
		}
	}
}

func (k *knownSecrets) addPieces(form string) {
	if len(form) < headLength {
		return
	}
	length := min(len(form), pieceLength)
	for at := 0; at < len(form); at += length {
		piece := form[min(at, len(form)-length):][:length]
		k.pieces[piece] = true
		k.lengths[bucketOf(piece)] |= 1 << (length - 1)
	}
}

func bucketOf(s string) uint32 {
	const goldenRatio = 0x9e3779b1
	head := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return head * goldenRatio >> (32 - bucketBits)
}

func (k *knownSecrets) find(s string) []span {
	spans := k.findShort(s)
	if len(k.pieces) == 0 {
		return spans
	}
	for at := 0; at+headLength <= len(s); at++ {
		for lengths := k.lengths[bucketOf(s[at:])]; lengths != 0; {
			length := bits.Len32(lengths)
			lengths &^= 1 << (length - 1)
			if at+length <= len(s) && k.pieces[s[at:at+length]] && !isChance(s, span{at, at + length}) {
				spans = append(spans, span{at, at + length})
				break
			}
		}
	}
	return spans
}

// isChance reports a short secret that is merely part of a longer number or word.
func isChance(s string, found span) bool {
	const longestChance = 8
	match := s[found.start:found.end]
	continues := func(test func(byte) bool) bool {
		return found.start > 0 && test(s[found.start-1]) || found.end < len(s) && test(s[found.end])
	}
	isShortNumber := len(match) <= longestChance && all(match, isDigit)
	return len(match) < shortestKnown && continues(isAlnum) || isShortNumber && continues(isDigit)
}

// findShort finds the words that could be a short secret, whatever their value.
func (k *knownSecrets) findShort(s string) []span {
	if k.shortNumbers|k.shortWords == 0 {
		return nil
	}
	var spans []span
	for at := 0; at < len(s); at++ {
		end := skip(s, at, isAlnum)
		if end == at {
			continue
		}
		bit := uint64(1) << min(end-at, pieceLength)
		isCode := k.shortNumbers&bit != 0 && all(s[at:end], isDigit) && followsSecretName(s[:at], 2)
		isPassword := k.shortWords&bit != 0 && isAssigned(s[:at]) && followsSecretName(s[:at], 1)
		if isCode || isPassword {
			spans = append(spans, span{at, end})
		}
		at = end
	}
	return spans
}

func isAssigned(before string) bool {
	before = strings.TrimRight(before[max(0, len(before)-8):], ` "'`)
	return strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=") || strings.HasSuffix(before, " is")
}

// followsSecretName reports whether before ends in the name of a secret and at
// most gap other words.
func followsSecretName(before string, gap int) bool {
	const lookBehind = 48
	start := max(0, len(before)-lookBehind)
	for start < len(before) && !utf8.RuneStart(before[start]) {
		start++
	}
	label := words.Split(before[start:])
	return slices.ContainsFunc(secretWords().Find(label), func(match words.Match) bool {
		return secretOfClass[match.Class] != "" && len(label)-1-match.Last <= gap
	})
}
