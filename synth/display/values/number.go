package values

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"webmcpd/safety/words"
)

var (
	currencyWords = strings.Fields("kr zł zl kč ft lei лв руб р грн fr rs rp rm tl euro euros 円 元 원 ر د تومان")
	freeWords     = strings.Fields("free gratis gratuit kostenlos 無料 免费")
	multipliers   = map[string]float64{"k": 1e3, "kb": 1e3, "kib": 1 << 10, "mb": 1e6, "mib": 1 << 20, "gb": 1e9, "gib": 1 << 30, "tb": 1e12, "万": 1e4}
)

// figure is a number as it is written, with the words that touch it.
type figure struct {
	// digits keeps its points and commas, and nothing else that separates.
	digits        string
	before, after string
	isNegative    bool
}

// asciiDigits turns other scripts' digits and separators into ASCII ones.
func asciiDigits(r rune) rune {
	for _, zero := range []rune{'０', '٠', '۰', '०'} {
		if r >= zero && r <= zero+9 {
			return '0' + r - zero
		}
	}
	switch r {
	case '٫', '．':
		return '.'
	case '٬', '，':
		return ','
	case '−':
		return '-'
	}
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func figures(text string) []figure {
	var found []figure
	runes := []rune(strings.Map(asciiDigits, text))
	digitsAt := func(i int) (count int) {
		for ; i+count < len(runes) && isDigit(runes[i+count]); count++ {
		}
		return count
	}
	for i, last := 0, 0; i < len(runes); i++ {
		if !isDigit(runes[i]) {
			continue
		}
		if i > 0 && runes[i-1] == '.' && (i == 1 || unicode.Is(unicode.Sc, runes[i-2])) {
			i-- // as in $.99
		}
		start, digits := i, []rune{}
		for ; i < len(runes); i++ {
			if r := runes[i]; isDigit(r) || (r == '.' || r == ',') && digitsAt(i+1) > 0 {
				digits = append(digits, r)
			} else if !unicode.IsSpace(r) && r != '\'' && r != '’' || digitsAt(i+1) != 3 {
				break
			}
		}
		lead := string(runes[last:start])
		found = append(found, figure{
			digits: string(digits), before: wordAt(lead, true), after: wordAt(string(runes[i:min(i+12, len(runes))]), false),
			isNegative: last == 0 && strings.HasSuffix(strings.TrimRightFunc(lead, isCurrencySign), "-"),
		})
		last = i
	}
	return found
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// wordAt returns the word or sign at one end of a text.
func wordAt(text string, atEnd bool) string {
	runes := []rune(strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,:-–", r) }))
	if atEnd {
		slices.Reverse(runes)
	}
	length := min(1, len(runes))
	for ; length < len(runes) && unicode.IsLetter(runes[0]) && unicode.IsLetter(runes[length]) && !words.IsUnspaced(runes[0]); length++ {
	}
	runes = runes[:length]
	if atEnd {
		slices.Reverse(runes)
	}
	return string(runes)
}

func isCurrency(word string) bool {
	isEnglishWord := word == "ALL" || word == "TOP" || word == "CUP" || word == "PEN"
	if len(word) == 3 && word == strings.ToUpper(word) && !isEnglishWord {
		if _, err := currency.ParseISO(word); err == nil {
			return true
		}
	}
	return strings.ContainsFunc(word, isCurrencySign) || slices.Contains(currencyWords, strings.ToLower(word))
}

func (f figure) isMoney() bool {
	return isCurrency(f.before) || isCurrency(f.after) || f.after == "万" || f.before == "R"
}

// HasPrice reports whether text holds an amount of money.
func HasPrice(text string) bool { return slices.ContainsFunc(figures(text), figure.isMoney) }

// decimalMark returns the mark that the digits show to be the decimal one, or 0 if they do not tell.
func decimalMark(digits string) byte {
	at := strings.LastIndexAny(digits, ".,")
	switch {
	case at < 0:
		return 0
	case strings.IndexByte(digits, digits[at]) < at:
		return '.' + ',' - digits[at]
	case len(digits)-at != 4 || at == 0 || at > 3 || digits[0] == '0':
		return digits[at]
	}
	return 0
}

func numberKeys(texts []string, locale language.Tag) []float64 {
	chosen, columnMark := make([]*figure, len(texts)), byte(0)
	for i, text := range texts {
		all := figures(text)
		if at := slices.IndexFunc(all, figure.isMoney); at >= 0 {
			chosen[i] = &all[at]
		} else if len(all) > 0 && !strings.ContainsFunc(all[0].before, unicode.IsLetter) {
			chosen[i] = &all[0]
		}
		if chosen[i] != nil && columnMark == 0 {
			columnMark = decimalMark(chosen[i].digits)
		}
	}
	localMark := decimalMark(strings.Map(asciiDigits, message.NewPrinter(locale).Sprintf("%.1f", 1.5)))
	keys := make([]float64, len(texts))
	for i, f := range chosen {
		switch {
		case f == nil && slices.Contains(freeWords, words.Fold(texts[i])):
		case f == nil:
			keys[i] = math.NaN()
		case decimalMark(f.digits) != 0:
			keys[i] = f.value(decimalMark(f.digits))
		case columnMark != 0 || f.isMoney(): // a lone $1.299 has no decimals, whatever the page says its language is
			keys[i] = f.value(columnMark)
		default:
			keys[i] = f.value(localMark)
		}
	}
	return keys
}

func (f figure) value(mark byte) float64 {
	value, err := strconv.ParseFloat(strings.Map(func(r rune) rune {
		if r == rune(mark) {
			return '.'
		} else if isDigit(r) {
			return r
		}
		return -1
	}, f.digits), 64)
	if err != nil {
		return math.NaN()
	}
	if f.isNegative {
		value = -value
	}
	return value * max(1, multipliers[strings.ToLower(f.after)])
}
