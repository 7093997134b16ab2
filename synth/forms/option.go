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
	// text is what the page calls it, by which the shim finds it.
	text string
}

// Options returns what a Choice or Choices field offers, disabled options included.
func (f *Field) Options() []Option {
	if f.Kind < Choice {
		return nil
	}
	return f.allOptions()
}

// allOptions also gives what a text box has taken from its suggestions.
func (f *Field) allOptions() []Option {
	if f.options != nil {
		return f.options
	}
	if f.hasItems() {
		f.options = f.itemOptions()
	} else {
		f.options = f.controlOptions()
	}
	labels := make([]string, len(f.options))
	for i := range f.options {
		option := &f.options[i]
		if option.Element.Visibility == page.Withheld {
			*option = Option{Element: option.Element, Label: "(hidden)", Chosen: option.Chosen, Disabled: true, text: option.text}
		}
		labels[i] = f.index.Label(option.Label, 60)
		if labels[i] == "" {
			labels[i] = cmp.Or(f.index.Label(option.Value, 60), "(none)")
		}
	}
	for i, label := range distinguish(labels, func(i int) string {
		if e := f.options[i].Element; e.IsTickable() && e.Row() != nil {
			return f.index.Label(nameOfRow(e), 40)
		}
		return f.index.Label(cmp.Or(f.options[i].Element.Parent.Attr("label"), f.options[i].Value), 30)
	}) {
		f.options[i].Label = label
	}
	return f.options
}

// controlOptions returns the options of a select, a group or an ARIA list, with their labels as the page has them.
func (f *Field) controlOptions() []Option {
	elements, chosen := f.Controls, []*page.Element(nil)
	if f.Element.Tag == "select" {
		elements, chosen = selectOptions(f.Element), chosenOptions(f.Element)
	} else if f.Element.Role == "listbox" || f.Element.Role == "combobox" {
		elements = ariaOptions(f.Element)
	}
	options, before := make([]Option, len(elements)), labelsBefore(f.Controls)
	for i, e := range elements {
		option := Option{Element: e, Value: e.Value(), Chosen: e.IsChosen(), Disabled: e.IsDisabled()}
		switch {
		case e.Tag == "option":
			option.Label = page.Squeeze(cmp.Or(e.Attr("label"), e.RawText()))
			option.Chosen = option.Chosen && len(chosen) > 1 || len(chosen) > 0 && chosen[0] == e
			option.Disabled = option.Disabled || e.Has("hidden")
		case e.Role == "option":
			option.Label = e.Name()
			option.Value = cmp.Or(e.Attr("data-value"), option.Label)
		case before != nil:
			option.Label = before[i]
		default:
			option.Label = labelOf(e)
		}
		option.text = option.Label
		options[i] = option
	}
	return options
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
