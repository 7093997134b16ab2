package subject

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// A total's line is small: a name and a sum.
const (
	largestLine = 12
	longestLine = 120
)

const (
	currency = `(?:[A-Z]{0,2}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|SEK|NOK|DKK|PLN|CZK|RUB|TRY|BRL|MXN|INR|TL|kr)\b|zł|Kč|руб|円|元|원)`
	number   = `\d+(?:[.,'\x{a0}\x{202f} ]\d{3})*(?:[.,]\d{1,2})?`
)

var (
	money      = regexp.MustCompile(currency + `\s?` + number + `|` + number + `[\s\x{a0}]?` + currency)
	totalWords = words.Load("totals")
)

// RowWithoutAmounts returns a row's text without its sums of money, but for those in its name: "Gift card $10".
func RowWithoutAmounts(row *page.Element) string {
	pieces := textPieces(row)
	if name := slices.IndexFunc(pieces, hasWordsBesideAmounts); name >= 0 {
		pieces = slices.Delete(pieces, name, name+1)
	}
	text := row.RowText()
	for _, piece := range slices.Backward(pieces) {
		for _, amount := range slices.Backward(money.FindAllString(piece, -1)) {
			if at := strings.LastIndex(text, amount); at >= 0 {
				text = text[:at] + text[at+len(amount):]
			}
		}
	}
	return text
}

func hasWordsBesideAmounts(text string) bool {
	return strings.ContainsFunc(money.ReplaceAllString(text, ""), unicode.IsLetter)
}

// textPieces keeps the texts of elements apart, since "1001 $" in the cells "Invoice 1001" and "$10" is no sum.
// An element that is one sum is one piece.
func textPieces(e *page.Element) []string {
	if whole := e.Text(); whole == "" || money.FindString(whole) == whole {
		return []string{whole}
	}
	var pieces []string
	for text, child := range e.Content() {
		switch {
		case child == nil:
			pieces = append(pieces, page.Squeeze(text))
		case !child.HoldsNoText() && child.Tag != "button":
			pieces = append(pieces, textPieces(child)...)
		}
	}
	return pieces
}

// totalIn returns the last sum that the page calls a total: totals grow as shipping and tax are added.
func totalIn(elements []*page.Element) Text {
	for _, line := range slices.Backward(elements) {
		if line.Visibility != page.Visible || line.Size() > largestLine {
			continue
		}
		text := currentText(line)
		if line.Tag == "dt" && line.Next() != nil {
			text += " " + currentText(line.Next())
		}
		if len(text) > longestLine || !money.MatchString(text) {
			continue
		}
		classes := totalWords().Classes(text)
		if len(classes) > 0 && classes[len(classes)-1] == "total" {
			return Text{text, line}
		}
	}
	return Text{}
}

func currentText(e *page.Element) string {
	return e.TextWithout(func(d *page.Element) bool { return d.Is(page.Struck) || d.Visibility != page.Visible })
}
