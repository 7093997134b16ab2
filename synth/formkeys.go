package synth

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// groupKey is the same for the forms of a list's rows, which differ only in numbers and values.
func groupKey(form *forms.Form) string {
	parts := []string{form.Element.Keyword("method"), declaredName(form), strings.Join(form.ButtonLabels(), "|")}
	for _, e := range form.Controls {
		parts = append(parts, e.Type(), page.WithoutDigits(e.Attr("name")))
	}
	for _, field := range form.Fields {
		parts = append(parts, page.WithoutDigits(field.Name()))
		if field.Name() == "" && form.Element.Row() == nil {
			parts = append(parts, field.Label())
		}
	}
	parts = append(parts, tagsAround(form)...)
	if form.Element.Row() == nil {
		parts = append(parts, page.WithoutDigits(form.Element.Attr("action")))
	}
	if form.IsPanel() && form.Element.Row() == nil {
		parts = append(parts, form.Title())
	}
	return page.Digest(parts...)
}

func tagsAround(form *forms.Form) []string {
	var tags []string
	for e := form.Element; e != nil; e = e.Parent {
		// The parser opens a table's body only at its first row, after the first form.
		if e.Tag != "tbody" {
			tags = append(tags, e.Tag)
		}
	}
	return tags
}

// keyOf identifies a form three times over, in parts that dots divide: loosely, in a way that survives what
// scripts usually do to it; by its fields and buttons; and by its place, which tells it from a twin.
func keyOf(form *forms.Form, shared bool) string {
	var names []string
	for _, control := range form.Controls {
		if name := control.Attr("name"); name != "" && control.Type() != "hidden" {
			names = append(names, page.WithoutDigits(name))
		}
	}
	buttons := strings.Join(form.ButtonLabels(), "|")
	firstName := cmp.Or(append(slices.Clone(names), buttons)...)
	if form.IsPanel() {
		// An application shows one dialog after another in the same element, and their fields have no names.
		var params []string
		for _, field := range first(form.Fields, 4) {
			params = append(params, field.Param())
		}
		firstName += strings.Join(params, "")
	}
	identity := declaredName(form)
	if !shared {
		identity = cmp.Or(identity, page.WithoutDigits(cmp.Or(form.Element.Attr("id"), form.Element.Attr("name")))) + " " + steadyAction(form)
	}
	return page.Digest(identity, firstName) + "." + page.Digest(append(names, buttons)...) + "." + page.Digest(tagsAround(form)...)
}

// steadyAction is the same for every record, so that their pages can share a manifest.
func steadyAction(form *forms.Form) string {
	action := form.Element.Attr("action")
	action = action[:strings.IndexAny(action+"?", "?;#")] // a session's id may follow
	hasDigit := func(segment string) bool { return strings.ContainsAny(segment, "0123456789") }
	return strings.Join(slices.DeleteFunc(strings.Split(action, "/"), hasDigit), "/")
}

// keyParts is the number of parts in a key.
const keyParts = 3

// keyPrefix returns the first parts of a key.
func keyPrefix(key string, parts int) string {
	return strings.Join(first(strings.Split(key, "."), parts), ".")
}

func looseKey(key string) string { return keyPrefix(key, 1) }

// formKey finds a form again on another page. It is "" for nil.
func formKey(form *forms.Form) string {
	if form == nil {
		return ""
	}
	return looseKey(keyOf(form, false))
}
