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
	}
	switch verb := termsIn(label).first(harshVerb, wholeName, plainVerb, asideVerb); {
	case verb.role == harshVerb:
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
