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
	}
	for e := form.Element; e != nil; e = e.Parent {
		// The parser opens a table's body only at its first row, after the first form.
		if e.Tag != "tbody" {
			parts = append(parts, e.Tag)
		}
	}
	if form.Element.Row() == nil {
		parts = append(parts, page.WithoutDigits(form.Element.Attr("action")))
	}
	return digest(parts...)
}

// keyOf identifies a form twice over: loosely, in a way that survives what scripts
// usually do to it, and exactly, to tell it from forms that are loosely the same.
func keyOf(form *forms.Form, shared bool) string {
	e := form.Element
	identity := cmp.Or(declaredName(form), page.WithoutDigits(cmp.Or(e.Attr("id"), e.Attr("name"))))
	action := e.Attr("action")
	action = action[:strings.IndexAny(action+"?", "?;#")] // a session's id may follow
	// The same form has the same key for every record, so that their pages can share a manifest.
	segments := slices.DeleteFunc(strings.Split(action, "/"), func(segment string) bool { return strings.ContainsAny(segment, "0123456789") })
	action = strings.Join(segments, "/")
	if shared {
		identity, action = declaredName(form), ""
	}
	var names []string
	for _, control := range form.Controls {
		if name := control.Attr("name"); name != "" && control.Type() != "hidden" {
			names = append(names, page.WithoutDigits(name))
		}
	}
	buttons := strings.Join(form.ButtonLabels(), "|")
	firstName := cmp.Or(append(slices.Clone(names), buttons)...)
	return digest(identity, action, firstName) + "." + digest(append(names, buttons)...)
}

func looseKey(key string) string {
	loose, _, _ := strings.Cut(key, ".")
	return loose
}
