package records

import (
	"net/mail"
	"regexp"
	"strings"
	"time"
)

// Only forms with one meaning are read: 01/02/2030 is not among them.
var (
	timeLayouts = []string{
		"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700",
		"2006-01-02T15:04:05", "2006-01-02T15:04",
	}
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2.1.2006", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006",
	}
	monthLayouts = []string{"2006-01", "January 2006", "Jan 2006"}

	decoration = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(\d)(?:st|nd|rd|th)\b|,`)
)

// parseDate returns when a date begins and ends: a whole day is not past until it is over.
// A date without an offset is taken to be in zone.
func parseDate(text string, zone *time.Location) (start, end time.Time, ok bool) {
	parse := func(layouts []string, text string) bool {
		for _, layout := range layouts {
			var err error
			if start, err = time.ParseInLocation(layout, text, zone); err == nil {
				return true
			}
		}
		return false
	}
	if parse(timeLayouts, strings.Replace(text, " ", "T", 1)) {
		return start, start, true
	}
	if moment, err := mail.ParseDate(text); err == nil {
		return moment, moment, true
	}
	bare := decoration.ReplaceAllString(text, "$1")
	if parse(dayLayouts, bare) {
		return start, start.AddDate(0, 0, 1).Add(-time.Nanosecond), true
	}
	if parse(monthLayouts, bare) {
		return start, start.AddDate(0, 1, 0).Add(-time.Nanosecond), true
	}
	return start, end, false
}
