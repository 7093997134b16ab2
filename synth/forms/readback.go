package forms

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/synth/page"
)

var (
	markup      = regexp.MustCompile(`</?[a-zA-Z][\w:-]*(\s[^>]*)?/?>`)
	digitRun    = regexp.MustCompile(`\d+`)
	markedDigit = regexp.MustCompile(`\d[.,:]\d|^\d{1,4}[/-]\d\d?[/-]\d{1,4}\b`)

	startOfDetail = regexp.MustCompile(`^(, | ?[(<\[（，]| [-–—|·] )`)
)

// Holds reports whether the field has what a step gave it.
func (f *Field) Holds(step Step) bool {
	if step.Option != "" {
		option := f.optionOfStep(step)
		return option != nil && option.Chosen == step.Value
	}
	if f.Kind == Files {
		return slices.Equal(f.Element.Widget().Files, step.Files)
	}
	text, isText := step.Value.(string)
	if isText && f.Kind < Choice && sameText(f.Element, text) {
		return true
	}
	if isText && f.wasCompleted(step, text) {
		return true
	}
	wanted, isList := step.Value.([]any)
	if f.list() != nil && isText {
		return f.holdsItems([]any{text})
	}
	if f.list() != nil {
		return f.holdsItems(wanted)
	}
	if !isList {
		return f.Kind != Choices && f.Value() == step.Value
	}
	isWanted := func(option Option) bool { return slices.Contains(wanted, any(option.Label)) }
	// A disabled box stays as it is.
	chosen := slices.DeleteFunc(slices.Clone(f.Options()), func(o Option) bool { return !o.Chosen || o.Disabled && !isWanted(o) })
	return len(chosen) == len(wanted) && !slices.ContainsFunc(chosen, func(o Option) bool { return !isWanted(o) })
}

// wasCompleted reports whether the site has written out in full what was typed into a one-line box.
func (f *Field) wasCompleted(step Step, typed string) bool {
	// A plain box that is as it was may have refused the text.
	mayHaveRefused := f.list() == nil && f.IsAsBefore(step)
	isLine := f.Kind == Text && f.Element.Tag == "input"
	_, rest, isList := strings.Cut(f.Element.Value(), typed+", ")
	keepsOldText := isList && valueDigest(rest) == step.Before
	return isLine && !mayHaveRefused && !keepsOldText && completes(f.Element.Value(), typed)
}

// completes reports whether full only adds details to a whole name or code: "Eureka, NV (EUE)" to "Eureka" or "EUE".
// "New York" for "York" and "Ann Lee" for "Ann" are other names.
func completes(full, typed string) bool {
	full, typed = loosely(full), loosely(typed)
	if typed == "" || letters(full) == letters(typed) {
		return false
	}
	if strings.Contains(full, "("+typed+")") || strings.Contains(full, "<"+typed+">") || strings.Contains(full, "["+typed+"]") {
		return true
	}
	rest, startsSo := strings.CutPrefix(full, typed)
	return startsSo && startOfDetail.MatchString(rest)
}

// sameText allows for a mask, a date picker or an editor writing the same thing in its own way.
func sameText(e *page.Element, wanted string) bool {
	got := strings.TrimSpace(e.Value())
	wanted = strings.TrimSpace(wanted)
	switch {
	case got == wanted:
		return true
	case len(e.Widget().Aliases) > 0:
		spaced := strings.NewReplacer("T", " ").Replace
		return slices.ContainsFunc(append(e.Widget().Aliases, got), func(alias string) bool { return sameWords(spaced(alias), spaced(wanted)) })
	case e.Tag == "textarea" && e.StandIn == nil:
		return page.Squeeze(got) == page.Squeeze(wanted)
	case e.Tag == "textarea" || e.Is(page.Editable):
		return sameWords(plainText(got), wanted) || sameWords(plainText(got), plainText(wanted))
	}
	return sameLine(got, wanted, dayOrderOf(e))
}

// sameLine reports whether a one-line field shows what was wanted, give or take its formatting.
func sameLine(got, wanted string, order dayOrder) bool {
	if same, areDates := sameDate(got, wanted, order); areDates {
		return same
	}
	if same, areAmounts := sameAmount(got, wanted); areAmounts {
		return same
	}
	// Moving a mark between digits makes another time, date or version.
	if markedDigit.MatchString(wanted) {
		return sameWords(got, wanted)
	}
	have := withoutSeparators(got, wanted)
	want := withoutSeparators(wanted, wanted)
	const shortestPhone, longestCountryCode = 7, 3
	gainedCountryCode := strings.HasPrefix(got, "+") && len(want) >= shortestPhone && len(have)-len(want) <= longestCountryCode
	return want != "" && (have == want || gainedCountryCode && strings.HasSuffix(have, want))
}

// withoutSeparators drops spaces, hyphens and brackets, and the punctuation that a mask added to what was typed.
func withoutSeparators(text, typed string) string {
	return strings.Map(func(r rune) rune {
		isAdded := !page.IsAlphanumeric(r) && !strings.ContainsRune(typed, r)
		if isAdded || unicode.IsSpace(r) || strings.ContainsRune("-()/", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// sameWords compares letters and numbers, and ignores what stands between them.
func sameWords(a, b string) bool {
	return letters(a) == letters(b) && slices.Equal(numbersIn(a), numbersIn(b))
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !page.IsAlphanumeric(r) || '0' <= r && r <= '9' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// numbersIn returns each run of digits, without the zero that pads an hour, a day or a month.
func numbersIn(text string) []string {
	var numbers []string
	for _, span := range digitRun.FindAllStringIndex(text, -1) {
		number := text[span[0]:span[1]]
		// In "1.05 kg" the zero counts, and in "1.05.2027" it does not.
		isFraction := span[0] > 0 && strings.ContainsRune(".,", rune(text[span[0]-1])) && !strings.HasPrefix(text[span[1]:], ".")
		if len(number) == 2 && !isFraction {
			number = strings.TrimPrefix(number, "0")
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func plainText(text string) string { return html.UnescapeString(markup.ReplaceAllString(text, " ")) }
