package naming

import (
	"slices"

	"webmcpd/safety/words"
)

// Purpose is what a button's words say that it does with its form.
type Purpose int

// The purposes of a button.
const (
	Unknown   Purpose = iota
	Finishes          // Save, OK, Send, Search
	Acts              // any other verb: Add, Invite, Preview
	Destroys          // Delete, Cancel order
	Dismisses         // Cancel, Close
	Assists           // serves one field: Browse, Generate
)

var (
	buttonWords    = words.Load("name-buttons")
	finishingVerbs = []string{"save", "update", "send", "apply", "confirm", "publish", "search", "filter"}
)

// PurposeOf reads a button's label.
func PurposeOf(label string) Purpose {
	const mostWords = 6 // a longer text is a sentence or a record's name
	if len(words.Split(label)) > mostWords {
		return Unknown
	}
	switch buttonWords().Whole(label) {
	case "dismiss":
		return Dismisses
	case "assist":
		return Assists
	case "plain":
		return Finishes
	case "onward":
		return Acts
	}
	switch verb := termsIn(label).first(harshVerb, wholeName, plainVerb, asideVerb); {
	case verb.role == harshVerb || buttonWords().Has(label, "destroy"):
		return Destroys
	case verb.word == "log_out":
		return Dismisses
	case verb.role == wholeName || slices.Contains(finishingVerbs, verb.word) || buttonWords().Has(label, "submit"):
		return Finishes
	case verb.word != "" || buttonWords().Has(label, "act"):
		return Acts
	}
	return Unknown
}

// SaysSearch reports whether a field's label or placeholder is that of a search or filter box.
func SaysSearch(label string) bool {
	said := termsIn(label)
	return said.has("search") || said.has("filter")
}

// SaysGo reports the button of a jump menu.
func SaysGo(label string) bool { return buttonWords().Whole(label) == "plain" }

// ChoosesView reports a field that sets how the site is shown, such as its language or the size of a page.
func ChoosesView(label string) bool { return buttonWords().Has(label, "view") }

// MainButton returns the label of the first ordinary button. One that destroys names a form only if nothing else is done there.
func MainButton(labels []string) string {
	rank := func(label string) int {
		switch purpose := PurposeOf(label); {
		case purpose == Dismisses || purpose == Assists:
			return 4
		case purpose == Destroys:
			return 3
		case termsIn(label).first(asideVerb).word != "":
			return 2
		case purpose == Unknown:
			return 1
		}
		return 0
	}
	if len(labels) == 0 {
		return ""
	}
	return slices.MinFunc(labels, func(a, b string) int { return rank(a) - rank(b) })
}
