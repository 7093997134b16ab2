package forms

import (
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/result"
)

// Edit changes part of a text without the agent sending, or ever seeing, all of it.
type Edit struct {
	// Replace is the passage that Value takes the place of. When it is empty, Value is appended.
	Replace string
	Value   string
}

// Edit returns the step that applies an edit to the field's present text.
func (f *Field) Edit(key string, edit Edit) (Step, error) {
	if err := f.CheckSettable(key); err != nil {
		return Step{}, err
	}
	if f.Kind == Choices && edit.Replace == "" {
		return f.addOptions(key, edit.Value)
	}
	if f.Kind != Text {
		return Step{}, f.Fail(key, result.Invalid, "only text can be changed in part. Pass the whole value")
	}
	whole, redact := f.Element.Value(), f.index.Redactor.Text
	if strings.Contains(whole, secrets.Mask) {
		return Step{}, f.Fail(key, result.Refused, "it holds a secret that was withheld, so only the person can change it")
	}
	edit.Value = strings.ReplaceAll(edit.Value, "\r\n", "\n")
	edited := whole + edit.Value
	// Passages are looked up in what the agent was shown, or they would be a way to guess at secrets.
	shown := redact(whole)
	if edit.Replace != "" {
		if count := strings.Count(shown, edit.Replace); count != 1 {
			problem := "the passage to replace is not in the text. Copy it from read_target"
			if count > 1 {
				problem = "the passage to replace occurs more than once. Include more of the text around it"
			}
			return Step{}, f.Fail(key, result.Invalid, problem)
		}
		at := locate(whole, edit.Replace, strings.Index(shown, edit.Replace), redact)
		if at < 0 {
			return Step{}, f.Fail(key, result.Invalid, "the passage holds "+secrets.Mask+". Replace the text before or after it")
		}
		edited = whole[:at] + edit.Value + whole[at+len(edit.Replace):]
	}
	if strings.Count(redact(edited), secrets.Mask) < strings.Count(shown, secrets.Mask) {
		return Step{}, f.Fail(key, result.Refused, "that change runs into a secret in the text. Keep a space or a line break between them")
	}
	return f.Set(key, edited, true)
}

// addOptions chooses more options, and keeps those that are chosen.
func (f *Field) addOptions(key, labels string) (Step, error) {
	var all []any
	for _, option := range f.Options() {
		if option.Chosen {
			all = append(all, option.Label)
		}
	}
	return f.Set(key, append(all, f.splitLabels(labels)...), false)
}

// locate returns the offset in whole of the passage that stands at shownAt once redacted, or -1.
func locate(whole, passage string, shownAt int, redact func(string) string) int {
	for from, tries := 0, 0; tries < 100; tries++ {
		next := strings.Index(whole[from:], passage)
		if next < 0 {
			break
		}
		from += next
		if len(redact(whole[:from])) == shownAt {
			return from
		}
		from++
	}
	return -1
}
