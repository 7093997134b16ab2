package values

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"webmcpd/safety/words"
)

var months = words.Load("months")

var (
	clock       = regexp.MustCompile(`(\d{1,2}):(\d\d)(?::(\d\d))?(?:\.\d+)? ?(?:([ap])\.?m\b|z|([+-]\d\d):?(\d\d))?`)
	numericDate = regexp.MustCompile(`(?:^|[^\d.,])(\d{1,4}) ?([-/.年년]) ?(\d{1,2}) ?[-/.月월] ?(\d{1,4})(?:$|[^\d.]|\.$|\. )`)
	relative    = regexp.MustCompile(`\b(\d+|an?) (sec|min|hour|day|week|month|year)[a-z]* ago\b`)
	secondsIn   = map[string]int{"sec": 1, "min": 60, "hour": 3600, "day": 86400, "week": 604800, "month": 2629800, "year": 31557600}
)

// date is a date as it is written.
type date struct {
	year, month, day, seconds int
	// mayBeSwapped is set for 01/02/2003, which is held as day and month.
	mayBeSwapped bool
}

// IsDate reports whether text holds a date.
func IsDate(text string) bool { return readDate(text) != nil }

func whole(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func readDate(text string) *date {
	text = strings.Map(asciiDigits, strings.ToLower(text))
	if len(text) < 5 || !strings.ContainsFunc(text, isDigit) && !strings.HasSuffix(text, " ago") {
		return nil
	}
	if strings.Contains(text, " ago") {
		if ago := relative.FindStringSubmatch(text); ago != nil {
			today := time.Now().UTC()
			return &date{year: today.Year(), month: int(today.Month()), day: today.Day(), seconds: -max(1, whole(ago[1])) * secondsIn[ago[2]]}
		}
	}
	d := &date{}
	if at := clock.FindStringSubmatch(text); at != nil {
		hour := whole(at[1])
		if at[4] != "" {
			hour = hour%12 + 12*strings.Count(at[4], "p")
		}
		d.seconds = (hour-whole(at[5]))*3600 + whole(at[2])*60 + whole(at[3])
		if at[5] != "" {
			d.seconds -= whole(at[5][:1]+at[6]) * 60
		}
		text = strings.Replace(text, at[0], " ", 1)
	}
	if parts := numericDate.FindStringSubmatch(text); parts != nil {
		first := whole(parts[1])
		second := whole(parts[3])
		third := whole(parts[4])
		switch {
		case len(parts[1]) == 4:
			d.year = first
			d.month = second
			d.day = third
		case len(parts[4]) == 4 || len(parts[4]) == 2 && (parts[2] != "." || len(parts[3]) == 2):
			d.year = fullYear(third)
			d.month = second
			d.day = first
			d.mayBeSwapped = parts[2] != "."
		}
		if min(d.month, d.day) < 1 || min(d.month, d.day) > 12 || max(d.month, d.day) > 31 {
			return nil
		}
		return d
	}
	return d.withNamedMonth(words.Split(text))
}

// withNamedMonth fills d in from words such as "2 March 2020". It returns nil if they are no date.
func (d *date) withNamedMonth(split []string) *date {
	found := months().Find(split)
	if len(found) == 0 || len(split) > 9 {
		return nil
	}
	d.month = whole(found[len(found)-1].Class) // Tuesday comes first, and is "mar" in Spanish, French and Italian
	for _, word := range split {
		if n := whole(word); len(word) == 4 && n > 999 {
			d.year = n
		} else if n > 0 && n < 32 && d.day == 0 {
			d.day = n
		}
	}
	if d.year == 0 && (d.day == 0 || len(split) > 3) {
		return nil
	}
	return d
}

func fullYear(year int) int {
	switch {
	case year < 69:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

func dateKeys(texts []string, locale language.Tag) []float64 {
	region, _ := locale.Region()
	isMonthFirst := slices.Contains([]string{"US", "PH"}, region.String())
	dates := make([]*date, len(texts))
	for i, text := range texts {
		dates[i] = readDate(text)
		if dates[i] != nil && dates[i].mayBeSwapped && max(dates[i].day, dates[i].month) > 12 {
			isMonthFirst = dates[i].month > 12
		}
	}
	keys := make([]float64, len(texts))
	for i, d := range dates {
		if d == nil {
			keys[i] = math.NaN()
			continue
		}
		if d.mayBeSwapped && isMonthFirst {
			d.day, d.month = d.month, d.day
		}
		if d.year == 0 {
			d.year = time.Now().Year()
		}
		keys[i] = float64(time.Date(d.year, time.Month(d.month), max(d.day, 1), 0, 0, d.seconds, 0, time.UTC).Unix())
	}
	return keys
}
