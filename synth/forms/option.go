package forms

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy/spelling"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// Option is one thing that a field offers.
type Option struct {
	Element *page.Element
	// Label is clean, short and unique within its field.
	Label, Value     string
	Chosen, Disabled bool
}

// Options returns what a Choice or Choices field offers, disabled options included.
func (f *Field) Options() []Option {
	if f.options != nil || f.Kind < Choice {
		return f.options
	}
	elements, chosen := f.Controls, []*page.Element(nil)
	if f.Element.Tag == "select" {
		elements, chosen = selectOptions(f.Element), chosenOptions(f.Element)
	} else if f.Element.Role == "listbox" || f.Element.Role == "combobox" {
		elements = ariaOptions(f.Element)
	}
	labels, before := make([]string, len(elements)), labelsBefore(f.Controls)
	f.options = make([]Option, len(elements))
	for i, e := range elements {
		option := Option{Element: e, Value: e.Value(), Chosen: e.IsChosen(), Disabled: e.IsDisabled() || e.Visibility == page.Withheld}
		switch {
		case e.Tag == "option":
			labels[i] = cmp.Or(e.Attr("label"), e.RawText())
			option.Chosen = option.Chosen && len(chosen) > 1 || len(chosen) > 0 && chosen[0] == e
			option.Disabled = option.Disabled || e.Has("hidden")
		case e.Role == "option":
			labels[i] = e.Name()
			option.Value = cmp.Or(e.Attr("data-value"), labels[i])
		case before != nil:
			labels[i] = before[i]
		default:
			labels[i] = labelOf(e)
		}
		if e.Visibility == page.Withheld {
			labels[i], option.Value = "(hidden)", ""
		}
		labels[i] = f.index.Label(labels[i], 60)
		if labels[i] == "" {
			labels[i] = cmp.Or(f.index.Label(option.Value, 60), "(none)")
		}
		f.options[i] = option
	}
	for i, label := range distinguish(labels, func(i int) string {
		return f.index.Label(cmp.Or(elements[i].Parent.Attr("label"), f.options[i].Value), 30)
	}) {
		f.options[i].Label = label
	}
	return f.options
}

// OptionOf returns the option that one box or radio of the field stands for.
func (f *Field) OptionOf(control *page.Element) Option {
	at, _ := slices.BinarySearchFunc(f.Controls, control, func(a, b *page.Element) int { return a.Index() - b.Index() })
	return f.Options()[at]
}

// distinguish makes labels unique, by a detail in brackets and then by a number.
func distinguish(labels []string, detail func(int) string) []string {
	counts := make(map[string]int, len(labels))
	for _, label := range labels {
		counts[label]++
	}
	if len(counts) == len(labels) {
		return labels
	}
	unique, seen := slices.Clone(labels), map[string]int{}
	for i, label := range labels {
		if counts[label] > 1 {
			if extra := detail(i); extra != "" && extra != label {
				unique[i] += " (" + extra + ")"
			}
		}
		seen[unique[i]]++
		if seen[unique[i]] > 1 {
			unique[i] += " #" + strconv.Itoa(seen[unique[i]])
		}
	}
	return unique
}

// Offered returns the labels that an agent may choose.
func (f *Field) Offered() []string {
	labels := []string{}
	for _, option := range f.Options() {
		if !option.Disabled && (option.Value != "" || !f.Required()) {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

func selectOptions(e *page.Element) []*page.Element {
	return slices.DeleteFunc(slices.Clone(e.Descendants()), func(d *page.Element) bool { return d.Tag != "option" })
}

func chosenOptions(e *page.Element) []*page.Element {
	if option := defaultOption(e); !e.Page.Live && !e.Has("multiple") && option != nil {
		return []*page.Element{option}
	}
	return slices.DeleteFunc(selectOptions(e), func(option *page.Element) bool { return !option.Is(page.Checked) })
}

func defaultOption(e *page.Element) *page.Element {
	return cmp.Or(e.Find(func(d *page.Element) bool { return d.Has("selected") }), e.Find(page.Tagged("option")))
}

// listOf returns the listbox that a combobox controls, or nil.
func listOf(e *page.Element) *page.Element {
	for id := range strings.FieldsSeq(e.Attrs("aria-controls", "aria-owns")) {
		if list := e.ByID(id); list != nil && list.Role == "listbox" {
			return list
		}
	}
	return nil
}

func ariaOptions(e *page.Element) []*page.Element {
	return slices.DeleteFunc(slices.Clone(cmp.Or(listOf(e), e).Descendants()), func(d *page.Element) bool { return d.Role != "option" })
}

// findOption returns the index of the one option that the text names, or -1.
func (f *Field) findOption(text string) int {
	options, folded := f.Options(), loosely(text)
	for _, matches := range []func(Option) bool{
		func(o Option) bool { return o.Label == text },
		func(o Option) bool { return o.Value == text && f.index.Redactor.Text(text) == text },
		func(o Option) bool { return loosely(o.Label) == folded },
		func(o Option) bool {
			return strings.EqualFold(o.Value, text) && f.index.Redactor.Text(o.Value) == o.Value
		},
		func(o Option) bool { return loosely(path.Base(o.Label)) == folded }, // "Berlin" for "Europe/Berlin"
	} {
		if first := slices.IndexFunc(options, matches); first >= 0 {
			if slices.ContainsFunc(options[first+1:], func(o Option) bool { return matches(o) && o.Value != options[first].Value }) {
				return -1
			}
			return first
		}
	}
	return -1
}

func loosely(text string) string { return page.Squeeze(words.Fold(text)) }

// Nearest returns the few candidates most like the text, best first.
func Nearest(text string, candidates []string) []string {
	const count = 8
	if len(candidates) <= count {
		return candidates
	}
	return spelling.Nearest(text, candidates, count, loosely)
}
