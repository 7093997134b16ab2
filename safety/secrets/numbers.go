package secrets

import (
	"slices"
	"strings"
)

const longestCard = 19

// findNumbers finds card numbers, IBANs, national ids, and the known numbers
// however their digits are grouped.
func findNumbers(spans []span, s string, known map[string]bool) []span {
	for at := 0; at < len(s); at++ {
		if !isAlnum(s[at]) {
			continue
		}
		wordEnd := skip(s, at, isAlnum)
		var length int
		if isDigit(s[at]) {
			length = groupedNumberLength(s, at, known)
		} else {
			length = ibanLength(s[at:])
		}
		if length == 0 && !isLower(s[at]) {
			length = nationalIDLength(s, at)
		}
		if length > 0 {
			spans = append(spans, span{at, at + length})
		}
		at = max(wordEnd, at+length)
	}
	return spans
}

// groupedNumberLength returns the length of the card or known number at s[start].
func groupedNumberLength(s string, start int, known map[string]bool) int {
	var buffer [longestCard]byte
	digits, length := buffer[:0], 0
	// Cards are written whole, or in groups of which the first has four digits.
	isCardLike := start == 0 || s[start-1] != '+'
	for at, groups := start, 0; at < len(s) && isDigit(s[at]) && (isCardLike || len(known) > 0); groups++ {
		end := skip(s, at, isDigit)
		if len(digits)+end-at > longestCard || !endsWord(s, end) {
			break
		}
		fitsCard := groups == 0 || end-at >= 3 && (groups > 1 || len(digits) == 4)
		isCardLike = isCardLike && fitsCard
		digits = append(digits, s[at:end]...)
		if known[string(digits)] || isCardLike && isCard(digits) {
			length = end - start
		}
		at = end + groupSeparatorLength(s[end:])
	}
	return length
}

func groupSeparatorLength(s string) int {
	for _, separator := range [...]string{" - ", "  ", "\u00a0", "\u2009", "\u202f", "\u3000", "–", "‑", "·"} {
		if strings.HasPrefix(s, separator) {
			return len(separator)
		}
	}
	if s != "" && strings.IndexByte(" -./_+\t\n", s[0]) >= 0 {
		return 1
	}
	return 0
}

// issuers lists the ranges of first digits that card schemes use, and their
// lengths. Visa's old 13 digits are left out: German barcodes look the same.
var issuers = []struct {
	from, to string
	lengths  []int
}{
	{"4", "4", []int{16, 19}},
	{"51", "55", []int{16}},
	{"2221", "2720", []int{16}},
	{"2200", "2204", []int{16}},
	{"34", "34", []int{15}},
	{"37", "37", []int{15}},
	{"300", "305", []int{14, 16}},
	{"36", "36", []int{14, 16}},
	{"38", "39", []int{14, 16}},
	{"3528", "3589", []int{16, 19}},
	{"50", "50", []int{16, 19}},
	{"56", "58", []int{16, 18, 19}},
	{"60", "67", []int{16, 17, 18, 19}},
	{"9792", "9792", []int{16}},
}

func isCard(digits []byte) bool {
	const shortestCard = 14
	if len(digits) < shortestCard {
		return false
	}
	for _, issuer := range issuers {
		first := string(digits[:len(issuer.from)])
		if issuer.from <= first && first <= issuer.to && slices.Contains(issuer.lengths, len(digits)) {
			return passesLuhn(string(digits))
		}
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// ibanLengths gives each country's length of IBAN.
var ibanLengths = func() map[string]int {
	lengths := map[string]int{}
	for length, countries := range map[int]string{
		15: "NO", 16: "BE", 18: "DK FI FO GL NL SD FK", 19: "MK SI", 20: "AT BA EE KZ LT LU XK MN", 21: "CH HR LI LV",
		22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ TL OM SO", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "PT ST LY",
		26: "IS TR", 27: "FR GR IT MC MR SM BI DJ", 28: "AL AZ BY CY DO GT HU LB PL SV NI", 29: "BR EG PS QA UA",
		30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
	} {
		for country := range strings.FieldsSeq(countries) {
			lengths[country] = length
		}
	}
	return lengths
}()

// ibanLength returns the length of the IBAN that s starts with.
func ibanLength(s string) int {
	if len(s) < 4 || !isDigit(s[2]) || !isDigit(s[3]) {
		return 0
	}
	want := ibanLengths[strings.ToUpper(s[:2])]
	iban, at := "", 0
	for len(iban) < want {
		if iban != "" {
			at += groupSeparatorLength(s[at:])
		}
		end := skip(s, at, isAlnum)
		if end == at || len(iban)+end-at > want {
			return 0
		}
		iban, at = iban+s[at:end], end
	}
	if want == 0 || mod97(iban[4:]+iban[:4]) != 1 {
		return 0
	}
	return at
}

// mod97 reads letters as the numbers 10 to 35.
func mod97(s string) int {
	rest := 0
	for i := range len(s) {
		if isDigit(s[i]) {
			rest = (rest*10 + int(s[i]-'0')) % 97
		} else {
			rest = (rest*100 + int(s[i]|0x20-'a') + 10) % 97
		}
	}
	return rest
}
