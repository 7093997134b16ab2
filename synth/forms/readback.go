package forms

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

var (
	markup     = regexp.MustCompile(`</?[a-zA-Z][^>]*>`)
	notNumeric = regexp.MustCompile(`[^0-9.\-]`)
	digitRuns  = regexp.MustCompile(`[1-9]\d*`)
	isoDate    = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
)

// Param is the field's parameter name, before clashes are resolved.
func (f *Field) Param() string {
	return naming.Param(f.index.Label(f.Name(), 100), f.index.Label(f.rawLabel, 80))
}

// Took reports whether a control holds what a step gave it. The step has been through JSON.
func Took(e *page.Element, step Step) bool {
	switch wanted := step.Value.(type) {
	case bool:
		return e.IsChosen() == wanted
	case []any:
		var chosen []any
		for i, option := range selectOptions(e) {
			if option.Is(page.Checked) {
				chosen = append(chosen, float64(i))
			}
		}
		return slices.EqualFunc(chosen, wanted, func(a, b any) bool { number, _ := b.(float64); return a == number })
	case string:
		return sameText(e, wanted) || slices.ContainsFunc(ariaOptions(e), func(option *page.Element) bool {
			return option.IsChosen() && option.Name() == wanted
		})
	}
	return false
}

// sameText allows for a mask, a date picker or an editor writing the same thing in its own way.
func sameText(e *page.Element, wanted string) bool {
	got := e.Value()
	if strings.TrimSpace(got) == strings.TrimSpace(wanted) {
		return true
	}
	if number, err := strconv.ParseFloat(wanted, 64); err == nil && strings.ContainsAny(wanted+got, ".") || number < 0 {
		read, err := strconv.ParseFloat(notNumeric.ReplaceAllString(got, ""), 64)
		if err == nil || strings.ContainsAny(wanted, ".-") {
			return read == number || strings.Replace(got, ",", ".", 1) == wanted
		}
	}
	// The shim fails the step itself unless a date picker holds exactly the date that was asked for.
	if classes := e.Attr("class"); got != "" && (strings.Contains(classes, "hasDatepicker") || strings.Contains(classes, "flatpickr")) {
		return true
	}
	if isoDate.MatchString(wanted) {
		return slices.Equal(slices.Sorted(slices.Values(digitRuns.FindAllString(got, -1))),
			slices.Sorted(slices.Values(digitRuns.FindAllString(wanted, -1))))
	}
	if e.StandIn != nil || e.Is(page.Editable) {
		if got = plainText(got); skeleton(got) == skeleton(plainText(wanted)) {
			return true
		}
	} else if e.Tag == "textarea" {
		return page.Squeeze(got) == page.Squeeze(wanted)
	}
	have, want := skeleton(got), skeleton(wanted)
	const countryCode = 3
	return want != "" && (have == want || len(want) >= 7 && strings.HasPrefix(got, "+") && strings.HasSuffix(have, want) && len(have)-len(want) <= countryCode)
}

func plainText(text string) string { return html.UnescapeString(markup.ReplaceAllString(text, " ")) }

func skeleton(text string) string { return strings.Join(words.Split(text), "") }
