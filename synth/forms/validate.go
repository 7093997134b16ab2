package forms

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/encoding/htmlindex"

	"webmcpd/safety/secrets"
	"webmcpd/synth/result"
)

var (
	emailAddress = regexp.MustCompile(`^[^\s@,]+@[\pL\pN]([\pL\pN-]*[\pL\pN])?(\.[\pL\pN]([\pL\pN-]*[\pL\pN])?)*$`)
	isoWeek      = regexp.MustCompile(`^\d{4}-W(0[1-9]|[1-4]\d|5[0-3])$`)
	hexColour    = regexp.MustCompile(shapes["color"].pattern)
	momentLayout = map[string][]string{
		"date": {time.DateOnly}, "month": {"2006-01"}, "time": {"15:04", time.TimeOnly},
		"datetime-local": {"2006-01-02T15:04", "2006-01-02T15:04:05"},
	}
)

func isMoment(kind, text string) bool {
	return kind == "week" && isoWeek.MatchString(text) || slices.ContainsFunc(momentLayout[kind], func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil && len(text) == len(layout)
	})
}

func hasShape(kind, text string, multiple bool) bool {
	switch kind {
	case "email":
		if multiple {
			return !slices.ContainsFunc(strings.Split(text, ","), func(one string) bool { return !hasShape(kind, one, false) })
		}
		return emailAddress.MatchString(strings.TrimSpace(text))
	case "url":
		address, err := url.Parse(strings.TrimSpace(text))
		return err == nil && address.IsAbs()
	case "color":
		return hexColour.MatchString(text)
	}
	return isMoment(kind, text)
}

// checkText applies the rules that a browser applies to a person's typing. It skips some for scripts.
func (f *Field) checkText(text string) error {
	e := f.Element
	if strings.Contains(text, secrets.Mask) {
		return errors.New("holds " + secrets.Mask + ", which would overwrite the real value. Change only a passage, with replace or append")
	}
	if text == "" {
		return nil
	}
	if !f.IsLongText() && e.IsNative() && strings.ContainsAny(text, "\r\n") {
		return errors.New("takes one line")
	}
	if limit, ok := f.limit("maxlength"); ok && result.Length(text) > limit {
		return fmt.Errorf("takes at most %d characters, not %d", limit, result.Length(text))
	}
	if limit, ok := f.limit("minlength"); ok && result.Length(text) < limit {
		return fmt.Errorf("needs at least %d characters", limit)
	}
	if syntax, ok := shapes[e.Type()]; ok && !hasShape(e.Type(), text, e.Has("multiple")) {
		return fmt.Errorf("must be a valid %s, such as %s", e.Type(), syntax.example)
	}
	low, high := f.momentBound("min"), f.momentBound("max")
	early, late := text < low, high != "" && text > high
	isOutside := early || late
	if high != "" && low > high {
		isOutside = early && late // the range wraps past midnight
	}
	if isOutside {
		return fmt.Errorf("must be from %s to %s", cmp.Or(low, "any"), cmp.Or(high, "any"))
	}
	return errors.Join(f.checkPattern(text), f.checkCharset(text))
}

// checkPattern lets by what it cannot decide, since the browser checks again after filling.
func (f *Field) checkPattern(text string) error {
	if f.pattern() == "" {
		return nil
	}
	pattern, err := regexp2.Compile(f.pattern(), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil //nolint:nilerr // browsers ignore a malformed pattern too
	}
	pattern.MatchTimeout = 200 * time.Millisecond
	if matches, err := pattern.MatchString(text); err == nil && !matches {
		return fmt.Errorf("must match the pattern %s", f.index.Label(f.Element.Attr("pattern"), 150))
	}
	return nil
}

// checkCharset refuses what a legacy page would send as a numeric reference such as &#1046;.
func (f *Field) checkCharset(text string) error {
	if f.Element.Form == nil {
		return nil
	}
	labels := strings.Fields(strings.ReplaceAll(f.Element.Form.Attr("accept-charset"), ",", " "))
	for _, label := range append(labels, f.Element.Charset()) {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			continue
		}
		if _, err := encoding.NewEncoder().String(text); err == nil {
			return nil
		}
		for _, r := range text {
			if _, err := encoding.NewEncoder().String(string(r)); err != nil {
				return fmt.Errorf("is sent as %s, which cannot represent the character %q. Leave it out or spell it otherwise", label, r)
			}
		}
	}
	return nil
}

func (f *Field) checkNumber(value float64) error {
	switch r := f.numberRange(); {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return errors.New("must be a number")
	case value < r.low:
		return fmt.Errorf("must be at least %s", formatNumber(r.low))
	case value > r.high:
		return fmt.Errorf("must be at most %s", formatNumber(r.high))
	case r.step != 0 && !isMultiple(value-r.base, r.step):
		return fmt.Errorf("must go in steps of %s", formatNumber(r.step))
	}
	return nil
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
