package forms

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"webmcpd/synth/page"
)

// dayOrder says how a field writes a date whose year comes last.
type dayOrder int

const (
	eitherFirst dayOrder = iota
	dayFirst
	monthFirst
)

var (
	dayThenMonth = regexp.MustCompile(`(?i)\b(dd?|tt|jj)\W?mm?\b`)
	monthThenDay = regexp.MustCompile(`(?i)^\W*mm?\W?dd?\b|\(mm?\W?dd?\b`)
	amountParts  = regexp.MustCompile(`^([-−]?)([^\d.,(+−-]{0,5})([-−]?)(\d[\d.,'’\pZ]*\d|\d|[.,]\d+)(\D{0,6})$`)
	groupedWhole = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})$`)
)

// dayOrderOf goes by the format that the field shows, and then by the page's language.
func dayOrderOf(e *page.Element) dayOrder {
	for _, hint := range []string{e.Attr("placeholder"), e.Attr("data-date-format"), e.Attr("title"), e.DeclaredName()} {
		if dayThenMonth.MatchString(hint) {
			return dayFirst
		}
		if monthThenDay.MatchString(hint) {
			return monthFirst
		}
	}
	// Sites all over the world leave their language at English.
	language := e.Page.Elements[0].Keyword("lang")
	if language != "" && !strings.HasPrefix(language, "en") {
		return dayFirst
	}
	return eitherFirst
}

// sameDate compares a text with an ISO date. areDates is false if wanted is none.
func sameDate(got, wanted string, order dayOrder) (same, areDates bool) {
	date, err := time.Parse(time.DateOnly, wanted)
	if err != nil {
		return false, false
	}
	layouts := []string{"2006 1 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"}
	if order != monthFirst {
		layouts = append(layouts, "2 1 2006")
	}
	if order == monthFirst || order == eitherFirst && !strings.Contains(got, ".") {
		layouts = append(layouts, "1 2 2006")
	}
	got = strings.NewReplacer("年", " ", "月", " ", "日", " ", "년", " ", "월", " ", "일", " ").Replace(got)
	return slices.ContainsFunc(layouts, func(layout string) bool { return sameWords(got, date.Format(layout)) }), true
}

// amount is a number as it is written, with its currency or unit.
type amount struct {
	isNegative   bool
	digits, unit string
}

func parseAmount(text string) (amount, bool) {
	parts := amountParts.FindStringSubmatch(text)
	if parts == nil {
		return amount{}, false
	}
	parsed := amount{isNegative: parts[1]+parts[3] != "", digits: parts[4], unit: strings.TrimSpace(parts[2] + parts[5])}
	return parsed, parsed.reading(".") != "" || parsed.reading(",") != ""
}

// reading returns the number in plain digits, given its decimal mark, or "" if it cannot be read that way.
func (a amount) reading(mark string) string {
	whole, fraction, _ := strings.Cut(a.digits, mark)
	if !groupedWhole.MatchString(whole) || strings.Trim(fraction, "0123456789") != "" {
		return ""
	}
	whole = strings.Join(digitRun.FindAllString(whole, -1), "")
	return strings.TrimLeft(whole, "0") + "." + strings.TrimRight(fraction, "0")
}

// sameAmount compares two numbers, however they are grouped. areAmounts is false unless both are numbers.
func sameAmount(got, wanted string) (same, areAmounts bool) {
	have, isAmount := parseAmount(got)
	want, wantsAmount := parseAmount(wanted)
	// A postcode or an account number needs its leading zeros.
	isCode := len(want.digits) > 2 && want.digits[0] == '0' && !strings.ContainsAny(want.digits, ".,")
	if !isAmount || !wantsAmount || isCode {
		return false, false
	}
	lostUnit := want.unit != "" && !strings.EqualFold(have.unit, want.unit) && (have.unit != "" || letters(want.unit) != "")
	if lostUnit || have.isNegative != want.isNegative {
		return false, true
	}
	// An agent's point is a decimal point wherever it can be one.
	number := want.reading(".")
	if number == "" {
		number = want.reading(",")
	}
	// "1,234" for "1.234" is more often a dropped point than a decimal comma.
	commaGroups := have.reading(".") != "" && strings.Contains(have.digits, ",")
	return have.reading(".") == number || have.reading(",") == number && !commaGroups, true
}
