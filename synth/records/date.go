package records

import (
	"cmp"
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

// zoneOffsets holds the zone names of RFC 822, and others that have one meaning. Go takes any name that it does not know for UTC.
var zoneOffsets = map[string]string{
	"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	"AKST": "-0900", "AKDT": "-0800", "HST": "-1000", "ADT": "-0300", "NST": "-0330", "NDT": "-0230", "BRT": "-0300",
	"WET": "+0000", "WEST": "+0100", "BST": "+0100", "CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300", "MSK": "+0300",
	"SAST": "+0200", "SGT": "+0800", "HKT": "+0800", "JST": "+0900", "KST": "+0900",
	"AWST": "+0800", "ACST": "+0930", "ACDT": "+1030", "AEST": "+1000", "AEDT": "+1100", "NZST": "+1200", "NZDT": "+1300",
}

var zoneAfterTime = regexp.MustCompile(`(?i)^(.*\d:\d\d) *([a-z]+)(?:([+-]\d\d):?(\d\d))?(?: *\(.*\))?$`)

// withOffset puts a number in place of a date's zone name, as in PST or GMT+0200.
// An unknown name is left out, so that the date is not read as a time that it may not mean.
func withOffset(date string) string {
	match := zoneAfterTime.FindStringSubmatch(date)
	if match == nil {
		return date
	}
	return match[1] + " " + cmp.Or(match[3]+match[4], zoneOffsets[strings.ToUpper(match[2])])
}

// parseDate returns when a date begins and ends: a whole day is not past until it is over.
// A date without an offset is taken to be in zone.
func parseDate(text string, zone *time.Location) (start, end time.Time, ok bool) {
	parse := func(layouts []string, text string) bool {
		for _, layout := range layouts {
			var err error
			start, err = time.ParseInLocation(layout, text, zone)
			if err == nil {
				return true
			}
		}
		return false
	}
	if parse(timeLayouts, strings.Replace(text, " ", "T", 1)) {
		return start, start, true
	}
	if moment, err := mail.ParseDate(withOffset(text)); err == nil {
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
